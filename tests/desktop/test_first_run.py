"""The first run: a model, a recovery key, and a library that will not open."""

import dataclasses

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from stillroom.llm import shelf


def test_a_model_that_cannot_be_had_leads_to_the_next(open_window, bare_folders, hub, monkeypatch):
    monkeypatch.setattr(shelf, "machine_memory", lambda: 16 * 2**30)
    hub.publish("granite-4.1-3b-Q4_K_M.gguf", b"GGUF" * 1000)
    person = open_window(bare_folders)
    person.wait_to_see("Qwen3.5 4B")
    person.click("Download")
    person.wait_to_see("Qwen3.5 4B cannot be downloaded")
    person.click("Download Granite")
    person.wait(lambda: person.chat.models.currentText() == "Granite 4.1 3B")
    assert not person.sees("Choose a model")


def test_the_offered_recovery_key_opens_the_library_elsewhere(open_window, folders, tmp_path, qtbot):
    person = open_window()
    person.click("Make a recovery key")
    person.click("Copy")
    person.click("I have saved it")
    person.open_settings("Account")
    person.wait_to_see("No system keyring was available")
    person.window.close()

    abroad = open_window(dataclasses.replace(folders, keys=tmp_path / "other"), wait=False)
    abroad.wait_to_see("Your library is locked")
    entry = abroad.window.opening.key
    qtbot.keyClicks(entry, "wrong")
    abroad.click("Unlock")
    abroad.wait_to_see("typing mistakes")
    entry.setText(QApplication.clipboard().text())
    qtbot.keyClick(entry, Qt.Key.Key_Return)
    abroad.wait_to_see("Add your documents")
    assert not abroad.sees("Keep a recovery key")
