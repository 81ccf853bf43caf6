"""Claims, answers and drafts, with the real entailment model."""

import pytest

from stillroom.agent.events import Written
from stillroom.tools.tool import Caller
from tests.support.documents import LEASE
from tests.support.scripted import ScriptedModel

pytestmark = pytest.mark.model


@pytest.fixture
def library(checking_library):
    checking_library.put("lease.md", LEASE)
    return checking_library


def check(library, claim):
    return library.workspace.toolbox.call(Caller(library.owner), "cite_check", {"claim": claim}).result


def test_three_verdicts_each_with_its_sentence_offline_and_without_a_chat_model(library):
    library.put("costs.csv", "Item,2023,2024\nHeating,900,1150\nWater,300,280\n")
    library.workspace.switches.set_vault_mode(library.owner, True)
    for claim, verdict, words in [
        ("The monthly rent comes to €1,275.", "evidence_found", "1,275"),
        ("The deposit comes back within three weeks of moving out.", "evidence_found", "21 days"),
        ("A tenant may keep a cat.", "evidence_found", "Cats"),
        ("Heating cost 1150 in 2024.", "evidence_found", "Heating"),
        ("The rent is EUR 1,725 a month.", "contradicted", "1,275"),
        ("The deposit is returned within 21 weeks.", "contradicted", "21 days"),
        ("Cats are not allowed.", "contradicted", "Cats"),
        ("The rent is due on the last working day.", "contradicted", "first working day"),
        ("The rent includes heating.", "uncertain", ""),
        ("The deposit is held by a solicitor.", "uncertain", "deposit"),
    ]:
        result = check(library, claim)
        assert (result["verdict"], words in result["sentence"]) == (verdict, True), claim


def test_the_number_of_a_clause_is_no_period_but_one_in_brackets_is(library):
    terms = "A late tenant has thirty (30) days to pay the arrears.\n\nThe arrears are paid as under section 3."
    library.put("arrears.txt", terms)
    found = [check(library, f"A late tenant has {days} days to pay the arrears.") for days in (30, 60)]
    assert [(each["verdict"], "(30)" in each["sentence"]) for each in found] == [
        ("evidence_found", True),
        ("contradicted", True),
    ]


def test_sources_that_disagree_are_named(library):
    library.put("letter.md", "# Letter\n\nThe rent is EUR 1,300 a month.")
    result = check(library, "The rent is EUR 1,300 a month.")
    assert (result["verdict"], result["sources_disagree"]) == ("uncertain", True)
    assert [each["document"] for each in result["evidence"]] == ["letter.md", "lease.md"]


def test_a_fact_that_the_model_adds_is_marked_after_the_answer_has_streamed(library):
    """Scenario 21."""
    said = "The rent is EUR 1,275 a month. The rent is paid to the landlord's bank [1]. Cats are not allowed."
    events = list(library.workspace.chat.ask(library.owner, "What are the terms of rent", model=ScriptedModel(said)))
    written, answer = events[-2], events[-1].answer
    assert (isinstance(written, Written), written.answer.marks, written.answer.seconds) == (True, (), answer.seconds)
    assert [mark.word for mark in answer.marks] == ["", "not confirmed", "contradicted"]
    assert answer.flagged_text.endswith("(contradicted)")
    assert library.workspace.conversations.turns(library.owner, events[0].chat)[0].answer == answer


def test_a_true_answer_to_another_question_does_not_pass(library):
    _, answer = library.ask("Why is the deposit never returned?", model=ScriptedModel("The tenant pays a deposit."))
    assert [mark.word for mark in answer.marks] == ["not confirmed"]


def test_each_claim_of_a_draft_is_checked(library):
    draft = "# Note\n\nDear Ann,\n\n- The rent is EUR 1,275.\n- The deposit is EUR 3,000.\n\nThe flat has a balcony."
    _, answer = library.ask(draft, is_draft=True)
    assert [(answer.text[mark.start : mark.end], mark.word) for mark in answer.marks] == [
        ("The rent is EUR 1,275 [1].", ""),
        ("The deposit is EUR 3,000 [2].", "contradicted"),
        ("The flat has a balcony.", "not confirmed"),
    ]
