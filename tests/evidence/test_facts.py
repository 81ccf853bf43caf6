"""What code compares in a claim."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stillroom.evidence.checking.facts import facts_of, is_negated


def holds(claim, source):
    assert facts_of(claim)
    return all(any(map(fact.fits, facts_of(source))) for fact in facts_of(claim))


@pytest.mark.parametrize(
    ("claim", "source"),
    [
        ("€4,200,000", "EUR 4.2 million"),
        ("$3bn", "3 billion dollars"),
        ("two years", "24 months"),
        ("a 14-day period", "two weeks"),
        ("twenty-five percent", "25%"),
        ("more than 70%", "71%"),
        ("about 1,000 km", "1,040 km"),
        ("$1,577 million", "Capital spending | 1,577"),
        ("on November 15", "on 15th of November 2024"),
        ("on March 9, 2021", "made this 9th day of March, 2021"),
        ("on the 2nd Day of June 2020", "on 2 June 2020"),
        ("in 2024", "2024-03-01"),
        ("in Q3", "the third quarter"),
        ("at 09:30", "9:30"),
        ("for INV4471", "for INV-4471"),
        ("by Okafor", "to Ada Okafor"),
    ],
)
def test_the_same_fact_in_other_words(claim, source):
    assert holds(claim, source)


@pytest.mark.parametrize(
    ("claim", "source"),
    [
        ("99.99%", "99.9%"),
        ("90 weeks", "90 days"),
        ("$140", "EUR 140"),
        ("EUR 3.1 billion", "EUR 3.1 million"),
        ("-5%", "5%"),
        ("over EUR 50", "over EUR 100"),
        ("no more than 100 items", "200 items"),
        ("on 15 December", "on 15 November"),
        ("on 1 May 2023", "on 1 May 2024"),
        ("on March 8, 2021", "made this 9th day of March, 2021"),
        ("for E1024", "for E1042"),
        ("version 2.1.3", "version 2.1.4"),
        ("by Okafor", "by Lee"),
    ],
)
def test_a_fact_that_differs(claim, source):
    assert not holds(claim, source)


def test_negation():
    assert list(map(is_negated, ["It can't be.", "It is.", "It is not that none came."])) == [True, False, False]
    assert not is_negated("Invoice No. 4471 is due.")


PIECES = [*"0139,.-:% €٣mQ", "May", "one", "twenty", "st", "over ", "day", "ſix", "fırst", "mıle", "thouſand", "EUR"]


@given(st.lists(st.sampled_from(PIECES), min_size=4).map("".join))
def test_any_text_holds_its_own_facts(text):
    assert all(text[fact.start : fact.end] == fact.text and fact.equals(fact) for fact in facts_of(text))
