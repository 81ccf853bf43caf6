"""Earlier chats, and questions about images."""

import io

import pytest
from PIL import Image, ImageDraw

from stillroom.agent.events import Answer, Outcome
from stillroom.core.errors import InvalidInput
from stillroom.tools.tool import Caller
from tests.support.documents import LEASE
from tests.support.scripted import ScriptedModel


def picture(text):
    image = Image.new("RGB", (600, 120), "white")
    ImageDraw.Draw(image).text((20, 30), text, "black", font_size=40)
    image.save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def test_history_leaves_out_a_chat_that_used_an_unticked_source(library, workspace, owner):
    home, work = library.put("lease.md", LEASE, "Home"), library.put("desk.txt", "A desk's rent is 90.", "Work")
    library.ask("What is the rent of the flat?", sources=["Home"], model=ScriptedModel("The rent is 1,275."))
    chat, _ = library.ask("What is the rent of a desk?", sources=["Work"], model=ScriptedModel("The rent is 90."))
    library.ask("And the rent of the flat?", chat=chat, sources=["Home"], model=ScriptedModel("More rent than 90."))
    library.ask("Which sources are for rent?", model=ScriptedModel("Rent: Work.", plans=[["list_sources"]]))

    def recalled(*ticked):
        result = workspace.toolbox.call(Caller(owner, sources=lambda: ticked), "search_history", {"query": "rent"})
        return [turn["answer"] for turn in result.result["turns"]]

    assert (recalled(home.source_id), recalled(work.source_id)) == (["The rent is 1,275."], [])
    assert len(recalled(home.source_id, work.source_id)) == 4


def test_a_long_chat_is_recalled_from_its_end_or_from_the_turn_that_is_edited(library, workspace, owner):
    conversations, turns = workspace.conversations, []
    library.put("lease.md", LEASE)
    chat = conversations.create(owner, "A long chat").id
    for number in range(63):
        turns.append(conversations.begin_turn(owner, chat, f"Question {number}"))
        conversations.finish_turn(owner, turns[-1], Answer(f"Answer {number}", Outcome.ANSWERED), ())
    assert [turn.id for turn in conversations.recent_turns(owner, chat)] == turns[40:]

    def recalled(replacing):
        library.ask("What is the rent?", chat=chat, replacing=replacing, model=(model := ScriptedModel("It is 1,275.")))
        return [message.content for message in model.prompts[-1] if message.role == "assistant"]

    assert recalled(None) == ["Answer 60", "Answer 61", "Answer 62"]
    assert recalled(turns[40]) == ["Answer 36", "Answer 37", "Answer 38", "Answer 39"]
    assert recalled(turns[1]) == ["Answer 0"]


def test_a_model_that_cannot_see_gets_the_text_and_the_user_is_told(library):
    model = ScriptedModel("The total is 4471.")
    _, answer = library.ask("What is the total?", images=[picture("Total due 4471")], model=model)
    assert ("4471" in model.prompts[0][-1].content, model.prompts[0][-1].images) == (True, ())
    assert ("cannot see images" in answer.notice, answer.citations[0].passage.place) == (True, "Image 1")


def test_a_model_that_sees_gets_the_image_also_when_it_tries_again(library, workspace, owner):
    model, image = ScriptedModel("A sign.", "A white sign."), picture("Stop")
    model.sees = True
    chat, answer = library.ask("What is this?", images=[image], model=model)
    (turn,) = workspace.conversations.turns(owner, chat)
    library.ask("What is this?", chat=chat, replacing=turn.id, model=model)
    assert [prompt[-1].images for prompt in model.prompts] == [(image,)] * 2 == [turn.images] * 2
    assert answer.notice is None
    workspace.conversations.delete(owner, chat)
    assert workspace.data.personal(owner).value("SELECT count(*) FROM images") == 0
    with pytest.raises(InvalidInput, match="4 images"):
        library.ask("These?", images=[image] * 5)
