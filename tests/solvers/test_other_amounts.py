"""A question for a yes or a no whose amount is not the document's, with the real claim checker."""

import pytest

from stillroom.agent.events import Outcome
from stillroom.core.column import parsed_column
from stillroom.solvers.findings import NO_VERDICT
from tests.support.reviews import fill, lease
from tests.support.scripted import ScriptedModel

pytestmark = pytest.mark.model


def undecided(statement):
    return ScriptedModel(statement, kinds=["yes or no"], odds=lambda _: [0.05, 0.3, 0.65])


@pytest.fixture
def library(checking_library):
    checking_library.put("alder.txt", lease("EUR 900"))
    return checking_library


def test_the_difference_is_named_and_quoted(library):
    _, answer = library.ask("Is the rent EUR 700 a month?", model=undecided("The rent is EUR 700 a month."))
    said, quote = answer.text.split("\n\n")
    assert said == "The document says “EUR 900”, not “EUR 700”."
    assert "The rent is EUR 900 a month." in quote
    assert answer.marks[0].reason == NO_VERDICT


def test_an_amount_of_something_else_is_no_difference(library):
    _, answer = library.ask("Is the deposit EUR 700?", model=undecided("The deposit is EUR 700."))
    assert answer.outcome is Outcome.NOT_FOUND


def test_a_review_gets_a_marked_no(library):
    workspace, owner = library.workspace, library.owner
    workspace.reviews.create(owner, "Leases", ["Documents"], [parsed_column("yes-no:Is the rent EUR 700 a month?")])
    fill(workspace, undecided("The rent is EUR 700 a month."))
    (record,) = workspace.review_exports.records(owner, "Leases")
    assert (record["value"], record["state"]) == ("No", "to check")
    assert record["reason"] == "The document says “EUR 900”, not “EUR 700”."
    assert "EUR 900" in record["quote"]
