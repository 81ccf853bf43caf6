"""The window as a program: a second start, errors, the sample library, a long chat and About."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from PySide6.QtCore import QSize

from stillroom.core import faults
from stillroom.core.errors import StillroomError
from stillroom.desktop.batch import Batch
from stillroom.desktop.instance import Instance
from stillroom.desktop.settings.about import AboutCard
from stillroom.knowledge import sample
from stillroom.workers.worker import Worker
from tests.support.documents import LEASE
from tests.support.library import wait_until
from tests.support.scripted import ScriptedModel


def test_a_second_start_gives_its_file_to_the_first(library, folders, environment):
    lease = library.write("lease.md", LEASE)
    with subprocess.Popen([sys.executable, "-m", "stillroom"], env=environment) as first:
        try:
            wait_until((folders.home / "window.lock").exists)
            second = subprocess.run([sys.executable, "-m", "stillroom", lease.name], env=environment, cwd=lease.parent)
            wait_until(lambda: library.search("deposit"))
            assert (second.returncode, first.poll()) == (0, None)
        finally:
            first.terminate()
    assert (first.returncode, list(folders.home.glob("window-note-*"))) == (0, [])


def test_a_start_takes_over_from_a_window_that_ends_and_tells_of_one_that_hangs(tmp_path, monkeypatch):
    with closing(Instance(tmp_path)) as first, ThreadPoolExecutor(1) as pool:
        assert first.claim_or_hand_over([])
        with monkeypatch.context() as patch:
            patch.setattr("stillroom.desktop.instance.PATIENCE_SECONDS", 0)
            with pytest.raises(StillroomError, match="does not answer"):
                Instance(tmp_path).claim_or_hand_over([])
        waiting = pool.submit(Instance(tmp_path).claim_or_hand_over, [tmp_path])
        wait_until(lambda: list(tmp_path.glob("window-note-*")))
        first.close()
        assert (waiting.result(), list(first.notes())) == (True, [])


def test_an_unexpected_error_is_told_plainly_and_logged_without_its_text(person, folders):
    faults.keep_log(folders.home)
    person.view.backend.tasks.run(lambda: {}["the secretword"])
    person.wait_to_see("Something unexpected went wrong (KeyError)")
    with closing(Worker("It", "builtins:slice")) as worker, pytest.raises(faults.Fault):
        worker.call("secretword")
    logged = (folders.home / faults.LOG).read_text()
    assert all(each in logged for each in ("builtins.KeyError", "test_the_app.py", "builtins.AttributeError"))
    assert ("secretword" in logged, person.sees("secretword")) == (False, False)


def test_the_sample_library_suggests_questions(person):
    person.script(ScriptedModel("Total revenue in 2025 was EUR 8.4 million."))
    person.click("Try the sample library")
    person.click(sample.QUESTIONS[0])
    assert person.answer().answer.citations[0].passage.document == "annual-review-2025.md"


def test_a_finished_batch_is_let_go_and_its_notice_still_works(person, library):
    person.drop(library.write("lease.md", LEASE))
    person.wait_to_see("1 of 1 ready.")
    person.wait(lambda: not person.view.backend.findChildren(Batch))
    person.click("Preview")
    pane = person.view.show_library().pane
    person.wait(lambda: "deposit" in pane.text.toPlainText())


def test_a_long_chat_puts_its_oldest_turns_away(person, monkeypatch):
    monkeypatch.setattr("stillroom.desktop.chat.transcript._MOST_SHOWN", 2)
    for number in range(4):
        person.ask(f"Question {number}")
    assert [view.question for view in person.chat.transcript.views] == ["Question 2", "Question 3"]
    person.click("Show earlier messages")
    person.wait(lambda: len(person.chat.transcript.views) == 4)
    assert [view.question[-1] for view in person.chat.transcript.views] == list("0123")


def test_plain_news_gives_way_while_warnings_and_questions_stay(person):
    notices = person.view.backend.notices
    notices.error("It failed.")
    notices.post("removed", "Removed.", {"Undo": bool})
    for topic in ("Saved", "Exported"):
        notices.post(topic, f"{topic}.")
    assert notices.texts == ["It failed.", "Removed.", "Exported."]
    person.click("Library")
    assert notices.texts == ["It failed.", "Removed."]


def test_every_page_fits_a_full_hd_screen_at_twice_the_scale(person):
    person.click("Try the sample library")
    person.wait_until_ready(len(sample.files()))
    for page in ("Agents", "Tools", "Privacy", "Audit", "Settings", "Library"):
        person.click(page)
    person.wait_to_see("4 of 4 documents ready")
    assert QSize(960, 540).expandedTo(person.window.minimumSizeHint()) == QSize(960, 540)


def test_about_lists_each_licence_with_its_text(person):
    card = person.open_settings("About").findChild(AboutCard)
    person.wait(lambda: card.parts.rows.items)
    names = [part.name for part in card.parts.rows.items]
    assert {"Qt", "llama.cpp", "numpy"} <= set(names)
    card.parts.selectRow(names.index("numpy"))
    assert "Redistribution and use" in card.text.toPlainText()
