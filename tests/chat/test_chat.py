"""A turn, from the question to what is saved."""

import threading

import pytest

from stillroom.agent.events import Finished, Outcome, Text
from stillroom.chat.export.answers import memo_of
from stillroom.core.errors import InvalidInput, NotFound, StillroomError
from stillroom.llm.model import Ending
from stillroom.workspace import Workspace
from tests.support.documents import LEASE, pdf
from tests.support.scripted import ScriptedModel

RENT = "How much is the rent?"


@pytest.fixture
def library(library):
    library.put("lease.md", LEASE, source="Home")
    library.put("agreement.pdf", pdf(), source="Work")
    return library


def saved(library, chat):
    return library.workspace.conversations.turns(library.owner, chat)


def test_a_cited_answer_outlasts_a_restart_and_an_update_of_its_document(library, workspace, owner, folders):
    chat, answer = library.ask(
        "How much notice ends the agreement?", model=ScriptedModel("120 days of written notice.")
    )
    (citation,) = answer.citations
    assert answer.text == "120 days of written notice [1]."
    assert (citation.passage.place, citation.passage.heading) == ("agreement.pdf, page 3", "5. Term and termination")
    library.put("agreement.pdf", pdf([[("Term", "It has no end.")]]))
    with Workspace(folders) as again:
        assert [turn.answer for turn in again.conversations.turns(owner, chat)] == [answer]


def test_without_a_model_the_best_passages_are_the_answer(library):
    _, answer = library.ask(RENT)
    assert answer.outcome is Outcome.PASSAGES_ONLY
    assert answer.text.startswith("> The rent is EUR 1,275 a month, due on the first working day. [1]")


def test_an_unrelated_question_never_reaches_the_model(library):
    _, answer = library.ask("Who won the 1998 World Cup?", model=ScriptedModel())
    assert (answer.outcome, answer.citations) == (Outcome.NOT_FOUND, ())
    assert "could not find" in answer.text


def test_an_invented_answer_is_flagged(library):
    _, answer = library.ask(RENT, model=ScriptedModel("The rent is EUR 900."))
    assert answer.flagged_text == "The rent is EUR 900 [1]. (contradicted)"
    assert answer.marks[0].reason == "The document says “EUR 1,275”, not “EUR 900”."
    _, answer = library.ask(RENT, model=ScriptedModel("It is paid in gold."))
    assert (answer.citations, "No passage supports" in answer.notice) == ((), True)


def test_a_follow_up_finds_what_the_earlier_question_was_about(library):
    model = ScriptedModel("The deposit is EUR 2,550.", "Within 21 days.")
    chat, _ = library.ask("How much is the deposit?", model=model)
    _, answer = library.ask("And when do I get it back?", chat=chat, model=model)
    assert answer.citations[0].passage.heading == "Flat lease > Deposit"
    assert [message.content for message in model.prompts[1][1:3]] == [
        "How much is the deposit?",
        "The deposit is EUR 2,550.",
    ]


def test_the_model_is_not_reminded_of_a_false_draft(library):
    chat, checked = library.ask("The rent is EUR 900.", is_draft=True)
    library.ask(RENT, chat=chat, model=(model := ScriptedModel("The rent is EUR 1,275.")))
    assert "0 supported, 1 contradicted, 0 not confirmed" in checked.text
    assert not any("900" in message.content for message in model.prompts[-1])


def test_a_chat_keeps_its_sources_and_a_deleted_one_does_not_widen_it(library, workspace, owner):
    chat, _ = library.ask("What is paid monthly?", sources=["Work"])
    assert {passage.source for passage in library.ask("What is due monthly?", chat=chat)[1].passages} == {"Work"}
    workspace.sources.delete(owner, "Work")
    assert library.ask(RENT, chat=chat)[1].outcome is Outcome.NOT_FOUND


def test_a_long_chat_stays_within_the_context(library):
    model, chat = ScriptedModel(*["The rent is EUR 1,275. " * 12] * 6, context=260), None
    for _ in range(6):
        chat, answer = library.ask(RENT, chat=chat, model=model)
    assert answer.citations
    assert max(model.count(prompt, None) for prompt in model.prompts) <= 195
    assert "too long" in library.ask("rent " * 300, model=model)[1].notice


@pytest.mark.parametrize("question", [" \n", "x" * 20_001])
def test_a_bad_question_is_refused_before_anything_is_saved(workspace, owner, question):
    with pytest.raises(InvalidInput):
        list(workspace.chat.ask(owner, question))
    assert workspace.conversations.all(owner) == []


@pytest.mark.parametrize("how", ["stop", "walk away"])
def test_an_interrupted_answer_is_kept_as_far_as_it_came(library, workspace, owner, how):
    stop = threading.Event()
    events = workspace.chat.ask(owner, RENT, model=ScriptedModel(["The rent is EUR 1,275.", " More."]), stop=stop)
    chat = next(events).chat
    next(event for event in events if isinstance(event, Text))
    if how == "stop":
        stop.set()
        assert [type(event) for event in events] == [Finished]
    events.close()
    (turn,) = saved(library, chat)
    assert (turn.answer.text, turn.answer.outcome) == ("The rent is EUR 1,275 [1].", Outcome.STOPPED)


@pytest.mark.parametrize(
    ("ending", "outcome", "notice"),
    [
        (StillroomError("It crashed."), Outcome.FAILED, "It crashed."),
        (Ending(cut_off=True), Outcome.ANSWERED, "cut off"),
    ],
)
def test_a_bad_ending_is_told(library, ending, outcome, notice):
    _, answer = library.ask(RENT, model=ScriptedModel(["The rent is EUR 1,275", ending]))
    assert answer.outcome is outcome
    assert notice in answer.notice


def test_regenerating_varies_and_editing_drops_what_followed(library):
    model = ScriptedModel("One.", "Two.", "Three.", "Four.")
    chat, _ = library.ask(RENT, model=model)
    library.ask("And the deposit?", chat=chat, model=model)
    library.ask("And the deposit?", chat=chat, model=model, replacing=saved(library, chat)[1].id)
    assert [turn.answer.text for turn in saved(library, chat)] == ["One.", "Three."]
    library.ask("Are cats allowed?", chat=chat, model=model, replacing=saved(library, chat)[0].id)
    assert [turn.question for turn in saved(library, chat)] == ["Are cats allowed?"]
    assert [bool(sampling.temperature) for sampling in model.samplings] == [False, False, True, False]


def test_chats_are_titled_renamed_searched_and_deleted(library, workspace, owner):
    chats = workspace.conversations
    rent, _ = library.ask(RENT, model=ScriptedModel("Ask the Straße office."))
    cats, _ = library.ask("Are cats allowed?", model=ScriptedModel("Yes."))
    chats.rename(owner, cats, "100% pets")
    assert [chat.title for chat in chats.all(owner)] == ["100% pets", RENT]
    assert [[chat.id for chat in chats.all(owner, words)] for words in ("STRASSE rent", "%", "cats rent")] == [
        [rent],
        [cats],
        [],
    ]
    chats.delete(owner, rent)
    with pytest.raises(NotFound):
        chats.turns(owner, rent)


def test_an_export_has_the_quotes_and_loads_nothing(library):
    reply = "The rent is EUR 1,275.\n\n![x](http://127.0.0.1/a.png) <img src=b>\n\n```\nList<String>\n```"
    chat, _ = library.ask(RENT, model=ScriptedModel(reply))
    markdown = memo_of("Rent", saved(library, chat), appendix=True).as_markdown()
    assert "[^1]: lease.md, Rent: “The rent is EUR 1,275 a month" in markdown
    assert ("![" in markdown, "<img" in markdown, "List<String>" in markdown) == (False, False, True)
