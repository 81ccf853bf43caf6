"""What a person has verified or written is never overwritten."""

from dataclasses import replace
from datetime import date
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stillroom.core.amounts import Amount
from stillroom.core.column import ValueKind
from stillroom.core.errors import InvalidInput
from stillroom.reviews.records import Action, State
from stillroom.reviews.typed import sort_key, summary, typed
from tests.support.reviews import RENT, Copyist, fill, lease, spot, state, values


def test_a_persons_cells_outlast_a_new_version_and_a_new_question(review, library, workspace, owner):
    fill(workspace)
    verifying = workspace.verifying
    verifying.verify(owner, spot(workspace, "alder.txt"))
    verifying.correct(owner, spot(workspace, "birch.txt"), "EUR 1,300")
    verifying.write_note(owner, spot(workspace, "cedar.txt"), "Ask the agent.")
    library.add(library.write("alder.txt", lease("EUR 950")), library.write("cedar.txt", lease("USD 750")))
    reworded = replace(RENT, question="What is the monthly rent?")
    workspace.reviews.change_column(owner, "Leases", spot(workspace, "alder.txt").column.id, reworded)
    fill(workspace)
    assert [row[0] for row in values(workspace).values()] == ["EUR 900", "EUR 1,300", "USD 750", "not found"]
    assert state(workspace, "alder.txt") is State.OUTDATED
    assert spot(workspace, "cedar.txt").cell.note == "Ask the agent."

    verifying.verify(owner, spot(workspace, "birch.txt"))
    verifying.reset(owner, spot(workspace, "alder.txt"))
    fill(workspace)
    assert state(workspace, "birch.txt") is State.VERIFIED
    assert values(workspace)["alder.txt"][0] == "EUR 950"
    history = verifying.evidence(owner, spot(workspace, "birch.txt"))[1]
    assert [(each.user, each.action, each.before, each.after) for each in history] == [
        ("owner", Action.CORRECTED, "EUR 1,250", "EUR 1,300"),
        ("owner", Action.VERIFIED, "EUR 1,300", "EUR 1,300"),
    ]


def test_a_value_that_is_typed_while_the_model_reads_stays(review, workspace, owner):
    first = spot(workspace, "alder.txt")
    fill(workspace, Copyist(meanwhile=lambda stop: workspace.verifying.correct(owner, first, "EUR 1")))
    assert values(workspace)["alder.txt"][0] == "EUR 1"


def test_nobody_verifies_a_value_that_they_have_not_seen(review, library, workspace, owner):
    with pytest.raises(InvalidInput, match="no value yet"):
        workspace.verifying.verify(owner, spot(workspace, "alder.txt"))
    fill(workspace)
    seen = spot(workspace, "alder.txt")
    library.add(library.write("alder.txt", lease("EUR 950")))
    fill(workspace)
    with pytest.raises(InvalidInput, match="has changed since it was shown"):
        workspace.verifying.verify(owner, seen)


def test_another_passage_takes_the_quotes_place(review, workspace, owner):
    fill(workspace)
    cell = spot(workspace, "alder.txt")
    workspace.verifying.pick(owner, cell, workspace.verifying.passages(owner, cell, "who is the landlord")[0])
    value, _ = workspace.verifying.evidence(owner, cell)
    assert (value.text, "Quay Estates" in value.quote) == ("EUR 900", True)
    assert state(workspace, "alder.txt") is State.DOUBTFUL
    with pytest.raises(InvalidInput, match="another document"):
        workspace.verifying.pick(owner, spot(workspace, "birch.txt"), value.citations[0])


@pytest.mark.parametrize(
    ("column", "text", "stored"), [(1, "2 May 2027", "2027-05-02"), (1, " ", "not found"), (2, "no", "No")]
)
def test_a_correction_is_stored_as_its_kind(review, workspace, owner, column, text, stored):
    workspace.verifying.correct(owner, spot(workspace, "alder.txt", column), text)
    assert values(workspace)["alder.txt"][column] == stored


@pytest.mark.parametrize(
    ("column", "text", "cause"), [(1, "3/4/2027", "2027-03-04 or 2027-04-03"), (2, "?", "Yes, No")]
)
def test_an_ambiguous_correction_is_refused(review, workspace, owner, column, text, cause):
    with pytest.raises(InvalidInput, match=cause):
        workspace.verifying.correct(owner, spot(workspace, "alder.txt", column), text)


def test_code_counts_and_adds_each_currency_apart(review, workspace, owner):
    fill(workspace)
    table = workspace.reviews.table(owner, "Leases")
    rent, ends, pets = (summary(table, column, table.rows).partition(". ")[0] for column in table.columns)
    assert rent == "Total 2,150 EUR from 2, and 700 USD from 1; 1 not found"
    assert ends == "From 2026-06-30 to 2027-03-01; 1 other value; 1 not found"
    assert pets == "Yes: 2; No: 2"


@pytest.mark.parametrize(
    ("text", "amount", "unit"),
    [
        ("$4,210 million", "4210000000", "USD"),
        ("($200)", "-200", "USD"),
        ("−$200", "-200", "USD"),
        ("1.250,50 €", "1250.50", "EUR"),
        ("EUR 900 a month", "900", "EUR"),
        ("thirty (30) days", "30", "days"),
        ("12.5%", "12.5", "%"),
    ],
)
def test_an_amount_keeps_its_sign_scale_and_unit(text, amount, unit):
    assert typed(ValueKind.AMOUNT, text) == Amount(Decimal(amount), unit)


def test_a_range_is_no_amount_and_a_condition_no_date():
    assert typed(ValueKind.AMOUNT, "EUR 100 to EUR 200") == "EUR 100 to EUR 200"
    assert typed(ValueKind.DATE, "on completion") == "on completion"
    assert typed(ValueKind.DATE, "the 1st day of November, 2019") == date(2019, 11, 1)


@given(st.sampled_from(ValueKind), st.lists(st.text("0123456789 $€,.-/()%May", min_size=1, max_size=12), max_size=6))
def test_any_texts_can_be_sorted(kind, texts):
    assert sorted(sorted(texts, key=lambda text: sort_key(kind, text))) == sorted(texts)
