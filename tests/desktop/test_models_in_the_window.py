"""Thinking, timing, images and the model's settings, from the window."""

import pytest
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication

from stillroom.desktop.settings.model_options import ModelOptionsForm
from stillroom.llm.model import Ending, Thought
from tests.support.documents import LEASE
from tests.support.scripted import WAIT_FOR_STOP, ScriptedModel


def test_passages_show_while_the_model_reads_and_thinking_and_timing_wait_to_be_opened(library, person):
    library.put("lease.md", LEASE)
    person.wait_until_ready(1)
    thinking = [Thought("Let me see."), "The rent is EUR 1,275.", Ending(False, 40, 90, 8, 12.5)]
    model = person.script(ScriptedModel([WAIT_FOR_STOP], thinking))
    person.send("How much is the rent?")
    person.wait(lambda: model.prompts and person.chat.transcript.views[-1]._found.isVisible())
    person.click("Stop")
    person.answer()
    view = person.ask("How much is the rent?")
    assert ("Let me see" in view.answer.text, person.sees("Let me see."), person.sees("12.5")) == (False,) * 3
    person.click("Thinking")
    person.wait(lambda: view.isAncestorOf(person.buttons("Where the time went")[-1]))
    person.click("Where the time went")
    assert (person.sees("Let me see."), person.sees("wrote 8, at 12.5 a second")) == (True, True)


def test_a_pasted_or_dropped_image_goes_with_the_next_question(person, tmp_path):
    model, image = person.script(ScriptedModel("Red.")), QImage(30, 20, QImage.Format.Format_RGB32)
    model.sees = True
    image.fill("red")
    image.save(str(tmp_path / "red.png"))
    QApplication.clipboard().setImage(image)
    person.chat.composer.editor.paste()
    QApplication.clipboard().clear()
    person.drop(tmp_path / "red.png")
    person.wait(lambda: person.buttons("Add to the library instead"))
    person.ask("Which colour?")
    assert [QImage.fromData(each).width() for each in model.prompts[0][-1].images] == [30, 30]
    assert person.chat.composer.images == []


def test_the_context_size_is_a_setting(person):
    form = person.view.show_settings().findChild(ModelOptionsForm).form
    person.wait(lambda: form.controls["context"].get() == 4096)
    form.controls["context"].setValue(8192)
    person.wait(lambda: person.workspace.models.options(person.view.backend.user).context == 8192)


@pytest.mark.model
def test_the_model_is_loaded_when_the_window_opens(open_window, workspace, owner, small_model):
    workspace.models.use(owner, str(small_model))
    person = open_window()
    person.wait(lambda: any((person.workspace.folders.home / "cache").glob("*")))
    assert person.workspace.models.open(owner).loaded
