"""What a mark may be trusted to mean, with the real entailment model."""

import threading

import pytest

from stillroom.agent.assessment import Standing, assess
from stillroom.chat.records import as_record
from stillroom.core.citation import Passage
from stillroom.encoders.entailment import Odds
from stillroom.evidence.checking.claims import Judge
from tests.support.documents import LEASE
from tests.support.scripted import ScriptedModel

pytestmark = pytest.mark.model
FOUND, CONTRADICTED, UNCERTAIN = "evidence_found", "contradicted", "uncertain"
RESULTS = """# Results

In millions of dollars

| Item | 2023 | 2022 |
|---|---|---|
| Net sales | 4,213 | 3,830 |
| Staff costs | 660 | 600 |
"""


@pytest.fixture
def library(checking_library):
    return checking_library


@pytest.fixture
def judge(library):
    return library.workspace.checker.judge(threading.Event())


def passage(text, name="notes.md", day=None):
    return Passage(name, name, "s", "s", None, "", text, 0, 1, None, document_date=day)


def test_the_same_thing_in_other_words_is_supported(judge):
    """Scenarios 41, 61 and 62."""
    for claim, text in [
        ("No, the tenant may not sublet.", "The tenant may not sublet."),
        ("Invoice 4471 is overdue.", "Invoice No. 4471 is overdue."),
        ("The report must be filed by 5 May.", "The report must be filed no later than 5 May."),
        ("The town has about 52,000 inhabitants.", "The town has 52,247 inhabitants."),
        (
            "On 3 March 2021, Ann Lee said that the launch moves to 9 June.",
            "Meeting of 3 March 2021\nTom Okoye: The budget is agreed.\nAnn Lee: The launch moves to 9 June.",
        ),
        (r"Clay soils hold more water than sand \citep{lee2019soil}.", "Clay soils hold more water than sand does."),
        ("Clay soils hold more water than sand (Lee, 2019).", "Clay soils hold more water than sand does."),
    ]:
        assert judge.check(claim, [passage(text)]).verdict == FOUND, claim


def test_a_figure_is_held_against_its_cell_and_a_calculation_is_done_again(library, judge):
    """Scenario 61."""
    library.put("results.md", RESULTS)
    for claim, holds in [
        ("Net sales were $4,213 million in 2023.", True),
        ("Net sales were $4.2 billion in 2023.", True),
        ("Net sales were about $4 billion in 2023.", True),
        ("Staff costs rose by 10%, from 600 to 660.", True),
        ("Staff costs rose by 15%, from 600 to 660.", False),
        ("Staff costs fell by 9.1%, from 660 to 600.", False),
        ("Net sales were $4,213 billion in 2023.", False),
        ("Net sales were $4.3 billion in 2023.", False),
        ("Net sales were $3,830 million in 2023.", False),
    ]:
        assert (judge.check(claim, library.search(claim)).verdict == FOUND) == holds, claim


def test_a_contradiction_names_the_difference(judge):
    for claim, text, named in [
        ("The tenant may sublet.", "The tenant may not sublet.", "denies"),
        ("Sales fell in the spring.", "Sales rose in the spring.", "“rose”, not “fell”"),
        ("The notice period is 60 days.", "The notice period is 30 days.", "“30 days”, not “60 days”"),
    ]:
        check = judge.check(claim, [passage(text)])
        assert (check.verdict, named in check.reason, check.deciding.quote) == (CONTRADICTED, True, text), check.reason


def test_a_documents_name_is_no_difference(library):
    opposed = Judge(library.workspace.embedder, lambda pairs, _: [Odds(0, 1)] * len(pairs), threading.Event())
    plan = passage("The board agreed to close the plant.", "Ferris accounts.md")
    assert opposed.check("In the Ferris accounts, the board agreed to close the plant.", [plan]).verdict == UNCERTAIN


def test_the_number_of_a_note_is_not_set_against_a_percentage(library):
    credulous = Judge(library.workspace.embedder, lambda pairs, _: [Odds(1, 0)] * len(pairs), threading.Event())
    library.put("profit.md", "Note 4 gives the domestic share of profit.\n\n| | Profit |\n|---|---|\n| Abroad | none |")
    claim = "The domestic share of profit is 81.5%."
    assert credulous.check(claim, library.search(claim)).verdict == UNCERTAIN


def test_what_is_only_said_to_be_implied_is_not_supported(judge):
    """Scenario 43."""
    clause = "The Distributor may add new products to Schedule A, and is liable for any claims that they give rise to."
    claim = "The cap is not explicitly stated, but it is implied that liability is limited."
    assert judge.check(claim, [passage(clause)], "What is the cap on liability?").verdict != FOUND


@pytest.mark.parametrize("question", ["Why is the deposit never returned?", "why is the deposit never returned"])
def test_an_answer_to_another_question_is_marked_on_any_turn(library, question):
    """Scenario 44."""
    library.put("lease.md", LEASE)
    chat, _ = library.ask("What is the rent?", model=ScriptedModel("The rent is EUR 1,275 a month."))
    for where in (None, chat):
        _, answer = library.ask(question, chat=where, model=ScriptedModel("The tenant pays a deposit."))
        assert (assess(answer).standing, as_record("", "", answer)["checks"][0]["verdict"]) == (
            Standing.CHECK,
            UNCERTAIN,
        )


def test_a_fact_that_an_amendment_replaces_is_never_confirmed(judge):
    old = "The notice period is 30 days."
    amendment = "Section 4 is amended as follows, and the notice period is now 60 days."
    for passages in ([passage(old, "lease.md"), passage(amendment, "letter.md")], [passage(f"{old}\n\n{amendment}")]):
        check = judge.check(old, passages)
        assert (check.verdict, check.deciding.quote, "replaced" in check.reason) == (CONTRADICTED, amendment, True)
        assert judge.check("The notice period is 60 days.", passages).verdict == FOUND


def test_where_neither_replaces_the_other_both_are_shown_with_their_dates(judge):
    one = passage("The notice period is 30 days.", "handbook.md", "2021-04-01")
    check = judge.check(one.text, [one, passage("The notice period is 60 days.", "policy.md", "2023-09-12")])
    assert (check.verdict, check.opposing.passage.document) == (UNCERTAIN, "policy.md")
    assert "handbook.md (of 2021-04-01) and policy.md (of 2023-09-12) disagree" in check.reason


def test_a_chain_of_facts_is_supported_only_by_documents_that_belong_together(judge):
    firm = passage("Norcroft was founded in 1987 by Ann Lee.", "Norcroft.txt")
    claim, birth = "The founder of Norcroft was born in Leeds.", "She was born in Leeds."
    check = judge.check(claim, [firm, passage(f"Ann Lee is an engineer. {birth}", "Ann Lee.txt")])
    assert (check.verdict, len({each.passage.document for each in check.grounds})) == (FOUND, 2)
    assert judge.check(claim, [firm, passage(birth, "Kim Okoye.txt")]).verdict == UNCERTAIN


def test_a_draft_keeps_its_own_references(library):
    """Scenario 45."""
    library.put("lease.md", LEASE)
    draft = "The rent is EUR 1,275 [1]. See [2020] UKSC 5 at [45] and [47-49] on the rent."
    _, answer = library.ask(draft, is_draft=True)
    assert answer.text.replace(" [2]", "").startswith(draft)
    assert ([each.number for each in answer.citations], answer.marks[0].verdict) == ([2], FOUND)


def test_german_needs_the_multilingual_checker_for_more_than_a_word_for_word_match(library):
    """Scenario 42."""
    text = "Der Mieter darf die Wohnung nicht untervermieten. Die Kündigungsfrist beträgt drei Monate für beide Seiten."
    checker, stop = library.workspace.checker, threading.Event()
    list(checker.multilingual.install(stop))
    english, both = Judge(library.workspace.embedder, checker.reader(), stop), checker.judge(stop)
    for claim, verdicts in [
        ("Der Mieter darf die Wohnung nicht untervermieten.", [True, True]),
        ("Der Mieter darf die Wohnung untervermieten.", [False, False]),
        ("Die Kündigungsfrist beträgt sechs Monate für beide Seiten.", [False, False]),
        ("Der Hausmeister Krause darf die Wohnung nicht betreten.", [False, False]),
        ("Beide Seiten können mit einer Frist von drei Monaten kündigen.", [False, True]),
    ]:
        assert [each.check(claim, [passage(text)]).verdict == FOUND for each in (english, both)] == verdicts, claim
