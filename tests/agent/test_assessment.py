"""The verdict on a whole answer, where no entailment model is installed."""

import pytest

from stillroom.agent.assessment import Standing, assess
from stillroom.chat.records import as_record
from stillroom.evidence.checking.references import bare_claim
from tests.support.reports import NORCROFT, choosing, do
from tests.support.scripted import ScriptedModel

TERMS = "# Terms\n\nThe tenant may not sublet the flat. The lease is between Harbour Estates and Ann Lee."


@pytest.mark.parametrize(
    ("said", "standing", "verdict"),
    [
        ("The tenant may not sublet the flat.", Standing.CONFIRMED, "evidence_found"),
        ("The tenant may sublet the flat.", Standing.NOT_CHECKED, "uncertain"),
        ("The tenant may not sublet the flat. Dogs are welcome.", Standing.CHECK, "uncertain"),
    ],
)
def test_only_a_word_for_word_match_is_confirmed(library, said, standing, verdict):
    """Scenario 42."""
    library.put("terms.md", TERMS)
    chat, answer = library.ask("What are the rules on subletting?", model=ScriptedModel(said))
    assert (assess(answer).standing, as_record("", chat, answer)["checks"][0]["verdict"]) == (standing, verdict)
    assert answer.citations


def test_words_that_were_held_against_nothing_say_so(library):
    _, answer = library.ask("Hello there", model=ScriptedModel("Hello!", plans=[[]]))
    assert (assess(answer).standing, answer.flagged_text) == (Standing.NOT_CHECKED, "Hello!")


def test_not_found_is_in_doubt_while_a_document_is_unreadable(library):
    library.put("terms.md", TERMS)
    assert assess(library.ask("Who won the cup?", model=ScriptedModel())[1]).verdict == "evidence_found"
    library.add(library.write("broken.pdf", b"%PDF-1.4 and no more"))
    whole = assess(library.ask("Who won the cup?", model=ScriptedModel())[1])
    assert (whole.standing, whole.verdict, "unreadable" in whole.reason) == (Standing.NOT_FOUND, "uncertain", True)


@pytest.mark.parametrize(("odds", "standing"), [(0.9, Standing.WORKED_OUT), (0.05, Standing.CHECK)])
def test_the_model_s_own_doubt_counts(library, odds, standing):
    library.put("Norcroft results.md", NORCROFT)
    model = choosing(do("change", "Inventories | 2022", "Inventories | 2023"))
    model.odds_of_decisions = odds
    assert assess(library.ask("How did inventories change?", model=model)[1]).standing is standing


def test_an_answer_that_only_repeats_the_question_is_never_shown(library):
    library.put("Harbour Estates lease.md", TERMS)
    model = ScriptedModel("The tenant is Harbour Estates.", "Ann Lee", kinds=["name"])
    events = list(
        library.workspace.chat.ask(library.owner, "Who is the tenant in the Harbour Estates lease?", model=model)
    )
    assert "".join(each.text for each in events if type(each).__name__ == "Text") == "Ann Lee"


def test_a_reference_is_no_part_of_a_claim_and_a_date_is():
    assert bare_claim(r"It holds~\cite[p. 4]{lee} [12] (see Lee et al., 2019; Kim 2020, p. 3).") == "It holds."
    assert bare_claim("It was signed (March 2019).") == "It was signed (March 2019)."
