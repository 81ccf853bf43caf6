"""Citations attached by code."""

import pytest

from stillroom.core.citation import Passage
from stillroom.evidence.attribution import Attribution
from stillroom.evidence.excerpts import sentences_of
from stillroom.evidence.writer import Writer
from stillroom.extract.tables.as_text import row_in_text


def cite(answer, question, evidence):
    (writer := Writer()).write_answer(answer, question, evidence, None)
    return (written := writer.finish()).text, written.citations


def rows_in(text):
    lines = [line for line in text.split("\n") if " | " in line]
    return tuple(row_in_text(line.split(" | "), text.index(line)) for line in lines)


def shown(*texts):
    passages = [
        Passage(f"d{n}", f"doc-{'abc'[n]}.pdf", "s", "S", 1, "", text, 0, 0.5, 0.5, rows=rows_in(text))
        for n, text in enumerate(texts)
    ]
    return [sentence for passage in passages for sentence in sentences_of(passage)]


EVIDENCE = shown(
    "The rent is EUR 1,275 a month. Cats are allowed.",
    "The deposit is EUR 2,550. It is returned within three weeks.",
    "Year | 2023 | 2024\nRevenue, incl. tax. Net | 410 | 455",
)


@pytest.mark.parametrize(
    ("answer", "marked", "quotes"),
    [
        ("The deposit is EUR 2550.", "The deposit is EUR 2550 [1].", ["The deposit is EUR 2,550."]),
        ("Within 3 weeks", "Within 3 weeks [1]", ["It is returned within three weeks."]),
        (
            "According to the document, 1,275.",
            "According to the document, 1,275 [1].",
            ["The rent is EUR 1,275 a month."],
        ),
        ("Net revenue was 455.", "Net revenue was 455 [1].", ["Revenue, incl. tax. Net | 410 | 455"]),
        (
            "1. The deposit is EUR 2,550.\n2. Cats are allowed.",
            "1. The deposit is EUR 2,550 [1].\n2. Cats are allowed [2].",
            ["The deposit is EUR 2,550.", "Cats are allowed."],
        ),
        (
            "The rent is 1,275 and the deposit 2,550.",
            "The rent is 1,275 and the deposit 2,550 [1][2].",
            ["The rent is EUR 1,275 a month.", "The deposit is EUR 2,550."],
        ),
    ],
)
def test_a_sentence_cites_where_it_came_from(answer, marked, quotes):
    text, citations = cite(answer, "What is it?", EVIDENCE)
    assert (text, [citation.quote for citation in citations]) == (marked, quotes)


@pytest.mark.parametrize(
    "answer",
    [
        "The deposit is EUR 3,000.",
        "The deposit is held by Northern Trust Bank.",
        "The deposit of EUR 2,550 is returned within three weeks by Acme.",
        "The text does not mention who holds the deposit.",
        "",
    ],
)
def test_what_no_passage_holds_gets_no_citation(answer):
    assert cite(answer, "Who holds the deposit?", EVIDENCE) == (answer, ())


def test_a_figure_from_the_question_must_be_in_the_passage_too():
    assert cite("Yes, the deposit is EUR 9,000.", "Is the deposit 9,000?", EVIDENCE)[1] == ()


def test_the_models_own_markers_are_discarded_but_code_is_not():
    text, _ = cite("Cats are allowed [7]. Bring a llama [1, 2].\n```\nrent[1]\n```", "Pets?", EVIDENCE)
    assert text == "Cats are allowed [1]. Bring a llama.\n```\nrent[1]\n```"


def terms(year, days):
    text = f"Either party may end this agreement with {days} days of written notice."
    return Passage(f"d{year}", f"hosting-{year}.pdf", "s", "S", 1, "Hosting > 6. Termination", text, 0, 0.5, 0.5)


def test_a_quoted_heading_ends_no_sentence():
    answer = "Either party may end it with 60 days of notice, as stated in Hosting > 6. Termination"
    assert cite(f"{answer}.", "How does it end?", sentences_of(terms(2025, 60)))[0] == f"{answer} [1]."


@pytest.mark.parametrize(
    ("ending", "years"),
    [
        ("as stated in hosting-2025.pdf, 6. Termination", [2025]),
        ("as stated in the document", [2024, 2025]),
        ("as stated in the lease", None),
        ("as stated in hosting-2025.pdf, and a fee is due", None),
        ("on termination", None),
        ("which is not stated in the document", None),
    ],
)
def test_an_ending_that_names_the_source_says_where_to_check(ending, years):
    passages, claim = {2024: terms(2024, 90), 2025: terms(2025, 60)}, f"Notice is 60 days, {ending}."
    everything = list(passages.values())
    wanted = ("Notice is 60 days.", [passages[year] for year in years]) if years else (claim, everything)
    assert Attribution("", []).without_source(claim, everything) == wanted
