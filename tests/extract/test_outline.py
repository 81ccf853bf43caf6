"""Headings, numbered clauses and defined terms, also where no type marks them."""

import pymupdf
import pytest
from hypothesis import given
from hypothesis import strategies as st

from stillroom.extract.numerals import numeral
from stillroom.knowledge.references import references_in
from tests.support.reading import placed, read, texts

CONTRACT = """SUPPLY AGREEMENT

This agreement is made between Harbour Ltd (the "Seller") and Millrace plc (the "Buyer").

11. DEFINITIONS

11.1 "Goods" means the pumps that are listed in Schedule A, with their spare parts.

12. TERMINATION

12.1 Notice. Either party may end this agreement on 90 days' notice, subject to Section 12.3(b).
12.2 Breach. A breach of Section 5 of the Companies Act ends it at once. 12.3 Effects. When it ends:
(a) the Buyer pays for the Goods;
(b) the Seller collects:
(i) its tools; and
(ii) its drawings.

2.5 million pounds remain payable in any case.

Schedule A

1. Pumps of type 7, which are delivered in crates and are painted in the colour of the Buyer.
"""


def outline(extraction):
    return [(each.level, each.name) for each in extraction.sections]


def words_of(extraction, number):
    section = next(each for each in extraction.sections if each.number == number)
    return extraction.text[section.start : section.end]


@pytest.mark.parametrize(
    ("next_line", "numbers"), [("(b) The Buyer", ["4", "4(a)", "4(b)"]), ("(b) and (c)", ["4", "4(a)"])]
)
def test_an_item_begins_after_a_stray_comma_but_not_where_it_is_mentioned(next_line, numbers):
    text = f"4. Term. (a) This agreement runs for a year, whichever party has signed it first,\n{next_line} may end it."
    assert [each.number for each in read("a.txt", text).sections] == numbers


def test_a_text_file_has_clauses_with_levels_and_is_not_changed():
    """Scenario 52."""
    extraction = read("a.txt", CONTRACT)
    assert extraction.text == CONTRACT.strip()
    assert outline(extraction) == [
        *((1, "SUPPLY AGREEMENT"), (1, "11 DEFINITIONS"), (2, "11.1"), (1, "12 TERMINATION")),
        *((2, "12.1 Notice"), (2, "12.2 Breach"), (2, "12.3 Effects"), (3, "12.3(a)"), (3, "12.3(b)")),
        *((4, "12.3(b)(i)"), (4, "12.3(b)(ii)"), (1, "Schedule A"), (2, "Schedule A, 1")),
    ]
    assert words_of(extraction, "12.3(b)") == "(b) the Seller collects:\n(i) its tools; and\n(ii) its drawings."
    assert words_of(extraction, "12.3").endswith("in any case.")
    assert next(each for each in extraction.blocks if "tools" in each.text).headings == (
        "12. TERMINATION",
        "12.3 Effects",
    )


def test_a_pdf_without_bold_type_has_the_same_clauses():
    with pymupdf.open() as document:
        document.new_page().insert_textbox((72, 72, 540, 770), CONTRACT, fontsize=10)
        assert outline(read("a.pdf", document.tobytes())) == outline(read("a.txt", CONTRACT))


def test_numbers_stay_as_written_in_markdown_and_html():
    """Scenario 52."""
    assert texts(read("a.md", "1. Rent\n5. Repairs\n9. Notice\n\n---\n\n1) a\n1) b")) == [
        *("1. Rent", "5. Repairs", "9. Notice", "1) a", "2) b")
    ]
    page = '<ol type="a"><li>pay<li>repair</ol><ol style="list-style: none"><li>(a) go</ol><ol><li value="7">stay</ol>'
    assert texts(read("a.html", page)) == ["a. pay", "b. repair", "(a) go", "7. stay"]


def test_a_reference_and_a_term_lead_to_their_words_and_another_acts_section_does_not():
    extraction = read("a.txt", CONTRACT)

    def followed(number):
        text = words_of(extraction, number)
        found = references_in(text, extraction.text.index(text), extraction.sections, extraction.definitions)
        return {each.name: extraction.text[each.start : each.end] for each in found}

    assert followed("12.1") == {"section 12.3(b)": words_of(extraction, "12.3(b)")}
    assert followed("12.2") == {}
    assert list(followed("12.3(a)")) == ["“Buyer”", "“Goods”"]
    assert followed("12.3(a)")["“Goods”"] == words_of(extraction, "11.1")
    assert "Schedule A" in followed("11.1")


@pytest.mark.parametrize(
    ("after", "numbers"), [("(j)", ["1(h)", "1(i)", "1(j)"]), ("(ii)", ["1(h)", "1(h)(i)", "1(h)(ii)"])]
)
def test_an_i_is_a_letter_or_a_numeral_by_what_follows(after, numbers):
    marks = [*(f"({letter})" for letter in "abcdefghi"), after]
    extraction = read("a.txt", "1. Duties\n\n" + "\n\n".join(f"{mark} the tenant does so;" for mark in marks))
    assert [each.number for each in extraction.sections][-3:] == numbers


@given(
    st.lists(st.lists(st.integers(0, 7), min_size=1, max_size=4), min_size=1, max_size=5),
    st.sampled_from(["\n", "\n\n"]),
)
def test_any_regular_numbering_is_followed(articles, gap):
    lines, expected = [], []
    for article, clauses in enumerate(articles, 1):
        lines.append(f"ARTICLE {numeral(article, 'upperRoman')} GENERAL TERMS")
        expected.append(f"Article {numeral(article, 'upperRoman')}")
        for clause, items in enumerate(clauses, 1):
            lines.append(f"{article}.{clause} The tenant shall do all of the following things in good time:")
            letters = [f"({numeral(item, 'lowerLetter')})" for item in range(1, items + 1)]
            lines += [f"{letter} keep 2.5 metres clear, as in Section 1.1 above;" for letter in letters]
            expected += [f"{article}.{clause}{letter}" for letter in ("", *letters)]
    assert [each.number for each in read("a.txt", gap.join(lines)).sections] == expected


def test_a_stamp_up_the_margin_is_no_heading():
    """Scenario 51."""
    body = [(72, 100 + 12 * n, "We measured the growth of moss on forty roofs over six winters.") for n in range(6)]
    with pymupdf.open(stream=placed(*body)) as document:
        document[0].insert_text((30, 500), "repo:2401.00001v2 [q-bio] 3 Jan 2024", fontsize=20, rotate=90)
        extraction = read("a.pdf", document.tobytes())
    assert "2401.00001v2" in extraction.text
    assert extraction.sections == []


def test_running_heads_and_captions_cut_no_sentence_and_head_nothing():
    with pymupdf.open() as document:
        for number in range(1, 5):
            page = document.new_page()
            page.insert_text((72, 40), "Harbour Supply Terms", fontname="hebo", fontsize=12)
            page.insert_text((290, 800), f"Page {number} of 4", fontsize=10)
        document[0].insert_text(
            (72, 700), "Whatever the cause of the loss may have been, the carrier never pays more", fontsize=10
        )
        document[0].insert_text((72, 750), "Figure 2: Losses by year", fontname="hebo", fontsize=10)
        document[1].insert_text((72, 100), "than 4,000 pounds for it. Claims are made in writing.", fontsize=10)
        for page in (document[2], document[3]):
            page.insert_text(
                (72, 100 + 90 * page.number), f"Nothing more is said on sheet {'AB'[page.number % 2]}.", fontsize=10
            )
        extraction = read("a.pdf", document.tobytes())
    pages = {block.text: block.place.page for block in extraction.blocks}
    assert (
        pages["Whatever the cause of the loss may have been, the carrier never pays more than 4,000 pounds for it."]
        == 1
    )
    assert pages["Claims are made in writing."] == 2
    assert extraction.sections == []
