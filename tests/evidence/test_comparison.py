"""Aligning the sections of two documents."""

from hypothesis import given
from hypothesis import strategies as st

from stillroom.evidence.comparison import compare

OLD = [
    ("1. Leave", "Staff receive 25 days of paid leave, with approval."),
    ("2. Dress", "Business dress is expected."),
    ("3. Hours", "The week has 40 hours."),
    ("4. Travel", "Journeys under five hours are made by train."),
    ("5. Notice", "Notice is given in writing."),
]
NEW = [
    ("1. Notice", "Notice is not given in writing."),
    ("2. Leave", "Staff receive 28 days of paid leave, with approval."),
    ("3. Hours", "The week has 40 hours."),
    ("4. Getting around", "Journeys under five hours are made by coach."),
    ("5. Pets", "Dogs are welcome."),
]


def test_renamed_and_moved_sections_are_paired_and_their_changes_told():
    told = [
        (p.title, bool(p.first), bool(p.second), p.moved, p.renamed, [(*p.words_of(c), c.is_figure) for c in p.changes])
        for p in compare(OLD, NEW)
    ]
    assert told == [
        ("5. Notice", True, True, True, False, [("", "not", False)]),
        ("1. Leave", True, True, False, False, [("25 days", "28 days", True)]),
        ("2. Dress", True, False, False, False, []),
        ("3. Hours", True, True, False, False, []),
        ("4. Travel", True, True, False, True, [("train", "coach", False)]),
        ("5. Pets", False, True, False, False, []),
    ]


def test_without_headings_paragraphs_are_paired():
    (same, changed) = compare(
        [("", "One fee.\n\nThe rent is 100 a month.")], [("", "One fee.\n\nThe rent is 110 a month.")]
    )
    assert (same.changes, changed.words_of(changed.changes[0])) == ((), ("100", "110"))


WORDS = st.lists(st.sampled_from(["rent", "fee", "25", "days", "28", "%", "not", "租金"]), max_size=6).map(" ".join)
DOCUMENT = st.lists(st.tuples(st.sampled_from(["A", "B", "1. A", "C > D"]), WORDS), max_size=6)


@given(DOCUMENT, DOCUMENT)
def test_every_section_is_there_once_and_no_change_is_missed(first, second):
    pairs = compare(first, second)
    assert sorted(pair.first.text for pair in pairs if pair.first) == sorted(text for _, text in first)
    assert [pair.second.text for pair in pairs if pair.second] == [text for _, text in second]
    assert all(bool(p.changes) == (p.first.text != p.second.text) for p in pairs if p.first and p.second)
