"""Adding documents, and the source browser."""

from pathlib import Path

import pymupdf
from PySide6.QtCore import Qt
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QFileDialog

from stillroom.desktop.library import document_table
from tests.support.documents import LEASE, pdf
from tests.support.scripted import WAIT_FOR_STOP, ScriptedModel


def names(page):
    return [document.name for document in page.table.rows.items]


def test_a_namesake_is_kept_or_replaced_as_the_user_says(library, open_window):
    library.put("north/contract.txt", "North pays.")
    person = open_window()
    person.drop(library.write("south/CONTRACT.txt", "South pays."))
    person.click("Replace")
    person.wait(lambda: library.texts("pays") == ["South pays."])
    person.drop(library.write("west/contract.txt", "West pays."))
    person.click("Keep both")
    person.wait_until_ready(2)
    assert sorted(library.texts("pays")) == ["South pays.", "West pays."]


def test_a_source_is_created_filled_filtered_and_deleted(person, library, qtbot, monkeypatch):
    person.click("Library")
    page = person.view.show_library()
    person.click("New source")
    qtbot.keyClicks(page.form.name, "Home")
    qtbot.keyClicks(page.form.description, "Our flat")
    qtbot.keyClick(page.form.description, Qt.Key.Key_Return)
    person.wait_to_see("Our flat")

    files = [
        library.write(*file) for file in (("lease.md", LEASE), ("bad.pdf", "junk"), ("tool.bin", bytes(range(99))))
    ]
    monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_, **__: (list(map(str, files)), ""))
    person.click("Add files")
    person.wait_to_see("1 of 3 ready.\nbad.pdf: It is damaged, or is not a PDF.\ntool.bin: It is not a kind")
    person.wait_to_see("Markdown 1, PDF 1")
    person.wait_to_see("1 of 2 documents ready  ·  1 could not be read")
    assert page.table.rows.index(0, 1).data() == "Failed: It is damaged, or is not a PDF."

    page.filter.setText("failed")
    assert names(page) == ["bad.pdf"]
    page.table.selectRow(0)
    assert person.buttons("Retry")
    person.click("Delete…")
    person.click("Cancel")
    person.click("Delete…")
    person.click("Delete")
    page.filter.clear()
    person.wait(lambda: names(page) == ["lease.md"])

    person.click("Delete source")
    person.click("Delete")
    person.wait(lambda: page.source is None)
    assert library.search("rent") == []


def test_a_new_document_is_previewed_and_its_original_opened_and_saved(person, library, tmp_path, monkeypatch):
    person.drop(library.write("notes.sh", LEASE * 200))
    person.click("Preview")
    pane = person.view.show_library().pane
    person.open_tab("How it is indexed")
    person.wait(lambda: "Chunk 3" in pane.preview.toPlainText())
    assert "Chunk 4" not in pane.preview.toPlainText()
    pane.tabs.setCurrentWidget(pane.text)
    person.wait(pane.text.toPlainText)
    bar = pane.text.verticalScrollBar()
    person.wait(lambda: bar.setValue(bar.maximum()) or pane.text.toPlainText().count("Cats") == 200)

    opened = []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: opened.append(Path(url.toLocalFile())) or True)
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "copy"), ""))
    person.click("Open the original")
    person.click("Save the original")
    person.wait(lambda: opened and (tmp_path / "copy").exists())
    assert (opened[0].name, opened[0].read_text()) == ("notes.sh.txt", LEASE * 200)
    person.window.close()
    assert ((tmp_path / "copy").read_text(), opened[0].exists()) == (LEASE * 200, False)


def test_a_password_is_asked_for_in_place(person, library, qtbot):
    person.drop(library.write("locked.pdf", pdf(encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="sesame")))
    person.click("Enter the password")
    field = person.view.show_library().pane.password
    person.wait(field.isVisible)
    qtbot.keyClicks(field, "sesame")
    person.click("Unlock")
    person.wait_until_ready(1)
    person.wait(field.parent().isHidden)


def test_new_settings_show_progress_that_can_be_paused_and_resumed(library, open_window):
    library.put("lease.md", LEASE)
    library.workspace.ingestion.close()  # So that only the window works the queue.
    person = open_window()
    person.workspace.indexing.set_paused(library.owner, True)
    page = person.view.show_library()
    person.click("Source settings")
    page.form.method.setCurrentIndex(1)
    page.form.method.activated.emit(1)
    person.click("Save")
    person.wait(lambda: person.workspace.sources.all(person.workspace.user)[0].chunking.method == "fixed")
    person.wait_to_see("Paused. Reading 1 of 1")
    person.click("Resume indexing")
    person.wait(lambda: page.table.rows.items[0].chunks == 1 and not person.buttons("Pause indexing"))


def test_indexing_says_that_it_waits_for_the_model(person, library):
    person.script(ScriptedModel(["It is ", WAIT_FOR_STOP]))
    person.view.add([library.write("lease.md", LEASE)])
    person.wait_until_ready(1)
    person.chat.composer.submitted.emit(LEASE)
    person.wait(lambda: person.chat.transcript.views[-1].text.toPlainText())
    person.view.add([library.write("note.txt", "The keys are with the porter.")])
    person.wait_to_see("Waiting while the model is at work")
    person.click("Stop")
    person.wait_until_ready(2)


def test_a_folder_is_followed_and_a_mass_deletion_is_asked_about(person, library, monkeypatch):
    files = [library.write(f"{number}.txt", f"Text {number}.") for number in range(4)]
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(library.folder))
    page = person.view.show_library()
    person.click("Follow folder")
    person.wait_until_ready(4)
    person.wait_to_see(f"Following {library.folder}")
    for file in files[1:]:
        file.unlink()
    person.click("Move them to the trash")
    person.wait(lambda: names(page) == ["0.txt"])
    person.click("Stop following")
    person.wait(lambda: not person.sees("Following"))


def test_the_retrieval_test_shows_hits_that_expand_and_follows_its_settings(library, open_window, qtbot):
    library.put("agreement.pdf", pdf())
    library.put("lease.md", LEASE)
    person = open_window()
    page = person.view.show_library()
    person.wait(lambda: page.source)
    person.open_tab("Advanced")
    qtbot.keyClicks(page.retrieval.question, "notice AND terminate\r")
    person.wait_to_see("5 passages in Documents")
    page.retrieval.mode.setCurrentText("Full text")
    person.wait_to_see("1 passage in Documents")
    person.wait_to_see("agreement.pdf, page 3")
    assert (person.sees("5. Term and termination"), person.sees("termination This")) == (True, False)
    assert not person.sees("erases its copies")
    person.click("The whole chunk")
    assert person.sees("erases its copies")
    assert person.buttons("Export every match")
    page.retrieval.kind.setCurrentText("Markdown")
    person.wait_to_see("0 passages")
    qtbot.keyClicks(page.retrieval.since, "May\r")
    person.wait_to_see("“May” is not a date")


def test_a_web_page_is_added(person, web, qtbot):
    web.pages["/terms"] = ("text/html", b"<p>Notice is 60 days.</p>")
    page = person.view.show_library()
    person.click("Web page")
    qtbot.keyClicks(page.address, f"{web.url}/terms")
    person.click("Add page")
    person.wait_to_see("1 of 1 ready.")
    person.wait(lambda: names(page) == ["127.0.0.1_terms.html"])


def test_ten_thousand_documents_cost_only_the_rows_in_view(workspace, owner, open_window, monkeypatch):
    """Scenario 24. The `window` benchmark times it."""
    source, store = workspace.sources.create(owner, "Many"), workspace.sources.stores[0]
    with store.database.transaction():
        for number in range(10_000):
            store.insert_document(source.id, f"file-{number:05}.txt", None, b"", "", None)
        store.database.run("UPDATE documents SET status = 'ready'")
    drawn = set()
    monkeypatch.setattr(document_table, "_title_or_status", lambda document: drawn.add(document) or "")
    person = open_window()
    page = person.view.show_library()
    person.wait(lambda: len(names(page)) == 10_000 and drawn)
    page.filter.setText("0999")
    assert len(names(page)) == 11
    assert len(drawn) < 100


def test_files_added_by_another_process_appear(person, library):
    page = person.view.show_library()
    library.put("lease.md", LEASE)
    person.wait(lambda: names(page))
    assert names(page) == ["lease.md"]
