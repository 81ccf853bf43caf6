"""Text, markup and tables, saved in the ways that people save them."""

import csv
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stillroom.extract.block import Kind
from tests.support.reading import read, tables, texts

TABLE = [["Name", "City", "Amount"], ["Müller, Jörg", "Köln", "1,5"], ['The "Café"', "Besançon; Doubs", "20"]]
FRENCH = "Le café coûte 3 € à Besançon.\n\nC'est déjà trop cher pour un élève."
AS_READ = "\n".join(" | ".join(row) for row in TABLE)


def delimited(rows, separator=",", **options):
    csv.writer(output := io.StringIO(), delimiter=separator, lineterminator="\n", **options).writerows(rows)
    return output.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-16-le", "utf-32", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_text_and_tables_read_the_same_however_they_were_saved(encoding, line_end):
    rent = "Le locataire paie son loyer le premier jour de chaque mois, par virement sur le compte du bailleur."
    text = f"{FRENCH}\n\n{rent}"
    assert read("a.txt", text.replace("\n", line_end).encode(encoding)).text == text
    assert read("a.csv", delimited(TABLE).replace("\n", line_end).encode(encoding)).text == AS_READ


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Арендатор вносит плату ежемесячно, не позднее пятого числа.", "cp1251"),
        ("Najemca płaci czynsz co miesiąc, nie później niż piątego dnia, a właściciel wystawia fakturę.", "cp1250"),
        ("賃借人は毎月五日までに賃料を支払うものとする。", "cp932"),
        ("賃借人は毎月五日までに賃料を支払うものとする。", "iso2022_jp"),
        ("承租人应当在每月五日以前支付租金，出租人应当开具发票。", "gb18030"),
        ("임차인은 매월 오일까지 임대료를 지급하여야 한다.", "cp949"),
    ],
)
def test_an_old_code_page_is_recognised(text, encoding):
    assert read("a.txt", text.encode(encoding)).text == text
    assert read("a.log", ("12:00 ok 200\n" * 3000 + text).encode()).text.endswith(text)


@pytest.mark.parametrize("opening", ["BMW", "MZ", "OTTO", "ID3", "RIFF", "BZh"])
def test_a_text_may_open_as_a_binary_format_does(opening):
    assert read("a.txt", text := f"{opening} Ltd has agreed to pay the rent.").text == text


def test_a_western_accent_is_recognised_deep_in_a_plain_file():
    assert read("a.csv", ("id,name\n" + "1,Smith\n" * 40_000 + "2,Müller\n").encode("cp1252")).text.endswith("Müller")


@pytest.mark.xfail(strict=True, reason="chardet has too little to go on, which docs/documents.md says")
@pytest.mark.parametrize(
    ("text", "encoding"),
    [(FRENCH, "cp1252"), ("12:00 ok 200\n" * 3000 + "Арендатор вносит плату.", "cp1251")],
    ids=["short", "late"],
)
def test_an_old_code_page_is_recognised_from_a_few_words(text, encoding):
    assert read("a.log", text.encode(encoding)).text == text


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
@pytest.mark.parametrize("above", [[], [["Fees, by client"], []], [["Fees, by client", "", ""], ["", "", ""]]])
def test_a_table_with_any_separator_a_title_or_empty_rows(separator, quoting, above):
    extraction = read(
        "a.CSV", delimited([*above, *TABLE[:2], [], *TABLE[2:], ["", "", ""]], separator, quoting=quoting)
    )
    assert texts(extraction) == ["Fees, by client"] * bool(above) + [AS_READ]
    assert tables(extraction)[0].header == [["Name", "City", "Amount"]]


def test_excels_own_ways_of_saving_a_table():
    assert read("a.csv", "sep=;\n" + delimited(TABLE, ";")).text == AS_READ
    assert read("a.txt", delimited(TABLE, "\t").encode("utf-16")).text == AS_READ
    assert read("a.xls", delimited(TABLE, "\t")).text == AS_READ


def test_padding_and_colour_codes_are_not_text():
    assert read("a.csv", "city,fee\nKöln\0,12\n" + "Bonn,9\n" * 20).text.startswith("city | fee\nKöln | 12")
    assert read("a.log", "\x1b[31mERROR\x1b[0m disk full").text == "ERROR disk full"


def test_a_stray_quote_costs_no_other_row():
    assert read("a.csv", 'a,b\n"5 inch,1\npipe,2\n').text == 'a | b\n"5 inch | 1\npipe | 2'


@given(st.lists(st.lists(st.text('ab ,;"\n', max_size=4).map("x{}x".format), min_size=3, max_size=3), min_size=2))
def test_any_cells_come_back_as_they_were_written(rows):
    expected = "\n".join(" | ".join(" ".join(cell.split()) for cell in row) for row in rows)
    assert read("a.csv", delimited(rows, quoting=csv.QUOTE_ALL)).text == expected


def test_json_reads_the_same_compact_indented_or_as_lines():
    records = [{"name": "Café", "price": 1.5, "tags": ["a", "b"], "maker": {"city": "Köln"}}, {"name": None}]
    expected = ["name: Café\nprice: 1.5\ntags: a, b\nmaker.city: Köln", "name: null"]
    for text in (json.dumps(records), json.dumps(records, indent=2, ensure_ascii=False)):
        assert texts(read("a.json", text)) == expected
    assert texts(read("a.jsonl", "\n".join([*map(json.dumps, records), '{"cut": ']))) == [*expected, '{"cut":']


@pytest.mark.parametrize("name", ["a.py", "a.C", "a.h", "a.sh", "a.php", "a.yaml", "a.LOG"])
def test_code_keeps_its_indents(name):
    source = "def f():\n    x = '<b>'\n\n    return x"
    assert read(name, source).text == source


def test_markdown_keeps_code_numbers_and_what_looks_like_a_tag():
    source = "# A\n## B\nUse List<String>.\n\n3. three\n4. four\n\n```\n# not a heading\n```\n# C\nx | y\n-|-\n1 | 2"
    assert [(block.text, block.headings) for block in read("a.md", source).blocks if block.kind != Kind.HEADING] == [
        ("Use List<String>.", ("A", "B")),
        ("3. three", ("A", "B")),
        ("4. four", ("A", "B")),
        ("# not a heading", ("A", "B")),
        ("x | y\n1 | 2", ("C",)),
    ]


def test_restructured_text_keeps_unknown_directives_and_includes_nothing(tmp_path):
    (secret := tmp_path / "secret.txt").write_text("hush")
    source = "Fees\n====\n\nDue *monthly*.\n\n==== ====\nRole Rate\n==== ====\nAide 90\n==== ====\n\n"
    extraction = read("a.rst", f"{source}.. versionadded:: 2\n   Late fees.\n\n.. include:: {secret}\n")
    assert texts(extraction)[:3] == ["Fees", "Due monthly.", "Role | Rate\nAide | 90"]
    assert ("Late fees." in extraction.text, "hush" in extraction.text) == (True, False)


def test_html_is_what_a_browser_shows():
    page = """<?xml version="1.0" encoding="iso-8859-1"?><title>t</title><style>p{}</style><h1>Caf\xe9</h1>
    <div>one <b>t</b>wo<!-- c --><script>no()</script> \x93three\x94<p hidden>no</p></div>
    <table><tr><td rowspan=2><p>a</p><p>b</p><td>c<tr><td>d</table><footer>small print</footer>"""
    extraction = read("a.html", page.encode("latin-1"))
    assert texts(extraction) == ["Café", "one two “three”", "a b | c\na b | d", "small print"]
    assert extraction.about.title == "t"


_TAGS = ["p", "div", "li", "ol", "table", "tr", "td", "h2", "pre", "b", "br", "caption"]


@given(st.lists(st.sampled_from([None, None, *(f"<{t}>" for t in _TAGS), *(f"</{t}>" for t in _TAGS)]), max_size=40))
def test_no_word_of_broken_html_is_lost(parts):
    markup = "w " + "".join(part or f" word{number}. " for number, part in enumerate(parts))
    extraction = read("a.html", markup)
    assert all(f"word{number}." in extraction.text for number, part in enumerate(parts) if part is None)
    assert all(extraction.text[block.start :].startswith(block.text) for block in extraction.blocks)
