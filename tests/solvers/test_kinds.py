"""Each kind of question, with a scripted model."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stillroom.agent.events import Outcome, Text
from stillroom.agent.markup import LabelFilter
from stillroom.agent.prose import DECLINED
from stillroom.encoders.entailment import Odds
from stillroom.llm.model import Loaded
from tests.support.contracts import ASSIGNMENT, add_contracts
from tests.support.documents import pdf
from tests.support.scripted import ScriptedModel

ALDER = "the Alder distribution agreement"
YES, NO, UNKNOWN = [0.9, 0.05, 0.05], [0.05, 0.9, 0.05], [0.05, 0.3, 0.65]
STATED, NOT_STATED = [0.8, 0.2], [0.01, 0.99]


@pytest.fixture
def library(library):
    add_contracts(library, 2)
    return library


def read(model):
    return model.prompts[-1][-1].content


def test_a_fact_is_one_sentence_and_then_the_words_with_their_clause(library):
    model = ScriptedModel("A stock of 400 units.", kinds=["number"], odds=[STATED])
    _, answer = library.ask(f"What stock must be kept under {ALDER}?", model=model)
    sentence, quote = answer.text.split("\n\n")
    assert sentence == "A stock of 400 units [1]."
    assert quote.startswith("> **Section 3.1:**")
    assert "The Distributor shall keep a stock of 400 units." in quote
    assert read(model).startswith(model.judged[0].partition("Question:")[0])


def test_not_found_comes_after_reading_further_and_shows_the_nearest(library):
    rules = [
        (f"Rule {n}", f"Visitors to hall {n} sign the book at the door, and wear their badge. " * 3) for n in range(20)
    ]
    library.put("Site rules.pdf", pdf([rules[:5], rules[5:10], rules[10:15], rules[15:]]))
    model = ScriptedModel(kinds=["number"], odds=[NOT_STATED, NOT_STATED])
    _, answer = library.ask("What do the Site rules charge visitors for a badge?", model=model)
    assert answer.outcome is Outcome.NOT_FOUND
    assert answer.text.startswith("No clause on that was found in the 4 pages of Site rules.pdf.")
    assert "came nearest:\n\n> " in answer.text
    assert len(set(model.judged)) == 2
    model = ScriptedModel("Nothing.", kinds=["number"], odds=[NOT_STATED, STATED])
    assert (
        library.ask("What do the Site rules charge visitors for a badge?", model=model)[1].outcome is Outcome.ANSWERED
    )


def test_the_clause_under_its_heading_decides(library):
    """Scenarios 29 and 34."""
    model = ScriptedModel(kinds=["yes or no"], odds=lambda _: NO)
    _, answer = library.ask(f"Can the distributor assign {ALDER}?", model=model)
    assert answer.outcome is Outcome.ANSWERED
    assert answer.text.startswith("No.\n\n> **Section 24")
    assert ASSIGNMENT in answer.text
    assert "cite_check" not in [call.tool_name for call in answer.tools]


def test_an_item_is_quoted_with_the_words_that_open_its_list(library):
    model = ScriptedModel(kinds=["yes or no"], odds=lambda _: NO)
    _, answer = library.ask(f"Is selling by auction allowed in {ALDER}?", model=model)
    assert "shall not:" in model.judged[0]
    assert "shall not: (a) alter the packaging of the products; (b) sell by auction, unless the Maker" in answer.text


@pytest.mark.parametrize("odds", [NO, UNKNOWN])
def test_silence_is_not_a_no(library, odds):
    _, answer = library.ask(
        f"Does {ALDER} give a bonus?", model=ScriptedModel(kinds=["yes or no"], odds=lambda _: odds)
    )
    assert answer.outcome is Outcome.NOT_FOUND
    assert answer.text.startswith("No clause on that was found")


@pytest.mark.parametrize(("odds", "outcome"), [([0.3, 0.4, 0.3], "answered"), ([0.01, 0.2, 0.79], "not found")])
def test_the_checker_tips_an_unsure_model_and_not_a_sure_one(library, workspace, odds, outcome):
    workspace.checker.reader = lambda: lambda pairs, _: [Odds(0.99 if "6%" in text else 0.01, 0) for text, _ in pairs]
    model = ScriptedModel("Paying late costs more.", kinds=["yes or no"], odds=lambda _: odds)
    _, answer = library.ask(f"Does paying late cost more under {ALDER}?", model=model)
    assert answer.outcome == outcome
    assert answer.text.startswith("Yes.\n\n> **Section 7.1:**") == (outcome == "answered")


def test_a_model_that_is_unsure_of_many_clauses_judges_each_by_itself(library):
    def odds(prompt):
        return [0.3, 0.7] if prompt.count("\n\n") > 1 else YES if "6%" in prompt else NO

    model = ScriptedModel(kinds=["yes or no"], odds=odds)
    _, answer = library.ask(f"Does paying late cost interest under {ALDER}?", model=model)
    assert answer.flagged_text.startswith("Yes.\n\n> **Section 7.1:**")


@pytest.mark.parametrize("is_plain_question", [True, False])
def test_only_a_stated_claim_goes_to_cite_check(library, is_plain_question):
    claim = {"claim": "Sales are reported."}
    plans = [["cite_check"], ["cite_check"], []]  # The planner asks without examples, and then with them.
    model = ScriptedModel(plans=plans, arguments=[claim], kinds=["yes or no"], odds=lambda _: YES)
    model.sure_of = ["none"] * is_plain_question
    _, answer = library.ask(f"Does {ALDER} ask for reports?", model=model)
    assert ("cite_check" in [call.tool_name for call in answer.tools]) != is_plain_question


def test_a_close_call_is_marked(library):
    model = ScriptedModel(kinds=["yes or no"], odds=lambda _: [0.55, 0.4, 0.05])
    assert library.ask(f"Does {ALDER} ask for reports?", model=model)[1].flagged_text.startswith("Yes. (not confirmed)")


def test_yes_or_no_about_two_things_quotes_each(library):
    """Scenario 34."""
    library.put("Mara Lind.txt", "Mara Lind is a singer from Bergen.")
    library.put("Tom Okoye.txt", "Tom Okoye is a singer and a drummer.")
    _, answer = library.ask(
        "Are Mara Lind and Tom Okoye both singers?", model=ScriptedModel(kinds=["yes or no"], odds=[YES])
    )
    assert answer.text.startswith("Yes.")
    assert {citation.passage.document for citation in answer.citations} == {"Mara Lind.txt", "Tom Okoye.txt"}


def test_a_list_is_written_from_whole_sections_and_each_item_is_cited(library):
    """Scenario 31."""
    duties = [
        "promote the products",
        "keep a stock of 400 units",
        "pay each invoice",
        "send a sales report each quarter",
    ]
    model = ScriptedModel("\n".join(f"- The Distributor shall {duty}." for duty in duties), kinds=["list"])
    _, answer = library.ask(f"What are the distributor's obligations in {ALDER}?", model=model)
    assert [duty for duty in duties if duty not in read(model)] == []
    assert [citation.clause for citation in answer.citations] == ["2.1", "3.1", "4.2", "5.1"]
    assert "one or two sentences" not in read(model)


@pytest.mark.parametrize("plan", [["search_knowledge"], ["create_source"]])
def test_a_draft_is_the_answer_and_follows_the_reference_of_its_clause(library, workspace, owner, plan):
    """Scenario 32."""
    letter = "Dear client,\n\nThe Distributor shall pay each invoice within 25 days.\n\nKind regards"
    model = ScriptedModel(letter, plans=[plan], kinds=["draft", "draft"])
    request = "Draft a short email to my client explaining section 4.2"
    _, answer = library.ask(request, documents=["Alder distribution agreement.txt"], model=model)
    assert answer.flagged_text == letter.replace("25 days", "25 days [1]")
    assert "interest of 6%" in read(model)
    assert "400 units" not in read(model)
    assert [source.name for source in workspace.sources.all(owner)] == ["Documents"]


@pytest.mark.parametrize(
    ("typed", "note"),
    [
        (
            "Save a note to my vault: call Ms Reyes about the $40 fee on Monday",
            "call Ms Reyes about the $40 fee on Monday",
        ),
        ("Remember that I must call Ms Reyes on Monday at 9", "I must call Ms Reyes on Monday at 9"),
    ],
)
def test_a_note_is_saved_word_for_word(library, workspace, owner, typed, note):
    """Scenario 33."""
    written = {"content": note.replace("Monday", "Sunday").removesuffix(" at 9"), "title": "Call on Sunday"}
    library.ask(typed, model=ScriptedModel(plans=[["save_to_vault"]], arguments=[written]))
    (saved,) = library.documents("My vault")
    list(workspace.documents.wait(owner, "My vault", [saved.id]))
    assert workspace.documents.text(owner, saved.id).endswith(f"\n{note}")
    assert "Sunday" not in saved.name


def test_two_claims_get_both_verdicts(library):
    """Scenario 35."""
    claims = ["The Distributor shall keep a stock of 400 units", "Overdue amounts bear interest of 9% a year"]
    model = ScriptedModel(plans=[["cite_check"] * 2], arguments=[{"claim": claim} for claim in claims])
    _, answer = library.ask(f"Check: {claims[0]}. {claims[1]}.", model=model)
    assert answer.text.startswith("Found evidence for “The Distributor")
    assert "The documents contradict “Overdue" in answer.text
    assert answer.text.endswith("6% a year. [2]")
    assert "6%" in answer.citations[1].quote


@pytest.mark.parametrize("plan", [["search_knowledge"], ["compare_documents"]])
def test_two_papers_are_compared_in_substance(library, plan):
    """Scenario 60."""
    library.put("Heron.txt", "Heron is a parser. Its data is gathered by crawling news sites.")
    library.put("Marten.txt", "We present Marten. Volunteers wrote all data during a workshop.")
    reply = "Heron's data is gathered by crawling news sites. For Marten, volunteers wrote all data during a workshop."
    model = ScriptedModel(
        reply, plans=[plan, []], arguments=[{"docId1": "Heron", "docId2": "Marten"}], kinds=["comparison"]
    )
    _, answer = library.ask("Compare how Heron and Marten get their data", model=model)
    assert [citation.passage.document for citation in answer.citations] == ["Heron.txt", "Marten.txt"]
    assert [call.tool_name for call in answer.tools].count("search_document") == 2


def test_each_part_of_a_request_has_its_own_search(library):
    model = ScriptedModel("the stock | the interest", "400 units. Interest is 6%.", kinds=["two answers"])
    _, answer = library.ask(f"What stock and what interest does {ALDER} set?", model=model)
    assert [call.result["topic"] for call in answer.tools[2:]] == ["stock", "interest"]


def test_a_chain_of_facts_follows_the_document_that_the_first_one_names(library):
    library.put("Mara Lind.txt", "Mara Lind is a singer. She grew up in Ostvik.")
    library.put("Ostvik.txt", "This fishing port has 3,200 inhabitants.")
    model = ScriptedModel("It has 3,200 inhabitants.", kinds=["number"])
    _, answer = library.ask("How large is the place where Mara Lind grew up?", model=model)
    assert [citation.passage.document for citation in answer.citations] == ["Ostvik.txt"]


def test_looking_further_reads_more_and_thinks(library, workspace, owner):
    library.put(
        "Site rules.md",
        "\n\n".join(f"# Hall {n}\n\nVisitors to hall {n} wear a badge of colour {n}." for n in range(99)),
    )
    workspace.models.change_options(owner, reasoning=False)
    model = ScriptedModel("A badge.", "A badge.", kinds=["name", "name"])
    model.load = lambda stop: Loaded(4096, can_think=True)
    for further in (False, True):
        library.ask("What do the Site rules have visitors wear?", model=model, look_further=further)
    usual, wider = (prompt[-1].content for prompt in model.prompts)
    assert len(wider) > 2 * len(usual)
    assert [sampling.think for sampling in model.samplings] == [False, True]


def test_a_skill_still_shapes_the_words_after_a_verdict(library):
    model = ScriptedModel("A sales report is sent each quarter.", kinds=["yes or no"], odds=[YES])
    _, answer = library.ask(f"Does {ALDER} ask for reports?", skills=["plain-language"], model=model)
    assert answer.text.startswith("Yes.\n\n> ")
    assert answer.text.endswith("A sales report is sent each quarter [1].")


def test_neither_a_label_nor_a_first_refusal_reaches_the_reader(library, workspace, owner):
    label = "From Alder distribution agreement.txt:"
    events = workspace.chat.ask(owner, f"What stock does {ALDER} ask for?", model=ScriptedModel(f"{label} 400 units."))
    assert "".join(event.text for event in events if isinstance(event, Text)) == "400 units."
    _, answer = library.ask(f"What bonus does {ALDER} give?", model=ScriptedModel(DECLINED, DECLINED))
    assert answer.outcome is Outcome.NOT_FOUND
    assert DECLINED not in answer.text


@given(st.lists(st.sampled_from(["From", " a", ".txt", " ", "\n", "The", " documents", "x"]), max_size=12))
def test_the_label_filter_loses_nothing_else(pieces):
    labels = LabelFilter(["From a.txt:"], DECLINED)
    assert ("".join(map(labels.feed, pieces)) + labels.flush()).strip() == "".join(pieces).strip()
