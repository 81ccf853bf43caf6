"""What a file replaces, and what it leaves alone."""

import os
import sys
from types import SimpleNamespace

import pytest

from stillroom.core.errors import Ambiguous, StillroomError
from stillroom.knowledge.ingest import volumes
from stillroom.knowledge.ingest.intake import Admission, OnClash
from stillroom.knowledge.ingest.walk import why_no_document
from stillroom.knowledge.records import Status
from tests.support.library import wait_until


def test_an_unchanged_file_costs_nothing(library):
    before = library.put("a.txt", "The rent is 100.")
    (receipt,) = library.add(library.folder / "a.txt")
    assert receipt.admission is Admission.UNCHANGED
    assert library.documents() == [before]


def test_the_old_version_serves_until_the_new_one_is_ready(library, workspace, monkeypatch):
    library.put("a.txt", "The rent is 100.")
    embed, seen_meanwhile = workspace.embedder.embed, []

    def watching(texts, stop=None):
        seen_meanwhile.extend(library.texts("rent"))
        return embed(texts, stop)

    monkeypatch.setattr(workspace.embedder, "embed", watching)
    library.put("a.txt", "The rent is 200.")
    monkeypatch.undo()
    assert seen_meanwhile == ["The rent is 100."]
    assert library.texts("rent") == [hit.text for hit in library.search("rent")] == ["The rent is 200."]
    assert len(library.documents()) == 1


def test_a_bad_new_version_leaves_the_old_one_and_going_back_clears_it(library, workspace, owner):
    library.put("a.txt", "The rent is 100.")
    assert library.put("a.txt", "").status is Status.FAILED
    assert workspace.documents.text(owner, "A.TXT") == "The rent is 100."
    assert library.add(library.write("a.txt", "The rent is 100."))[0].admission is Admission.UNCHANGED
    assert [document.status for document in library.documents()] == [Status.READY]


def test_of_versions_added_in_quick_succession_the_last_remains(library):
    library.put("a.txt", "The rent is 100.")
    for rent in (200, 300, 400):
        library.submit(library.write("a.txt", f"The rent is {rent}."))
    wait_until(lambda: all(document.status.settled for document in library.documents()))
    assert library.texts("rent") == ["The rent is 400."]


def test_two_clients_contracts_are_both_kept(library, workspace, owner):
    library.put("north/contract.txt", "North pays 100.")
    library.put("south/Contract.txt", "South pays 200.")
    assert len(library.texts("pays")) == 2
    with pytest.raises(Ambiguous, match=r"(?s)north.*south|south.*north"):
        workspace.documents.find(owner, "contract.txt")


def test_a_namesake_is_asked_about_or_replaced(library):
    first = library.put("north/contract.txt", "North pays 100.")
    other = library.write("south/CONTRACT.txt", "South pays 200.")
    (receipt,) = library.add(other, on_clash=OnClash.ASK)
    assert (receipt.admission, receipt.namesakes, library.documents()) == (Admission.CLASH, (first,), [first])
    library.add(other, on_clash=OnClash.REPLACE)
    assert library.texts("pays") == ["South pays 200."]


def test_replace_never_lets_files_of_one_batch_overwrite_each_other(library):
    library.put("south/contract.txt", "South pays 200.")
    library.write("north/contract.txt", "North pays 100.")
    library.add(library.folder, on_clash=OnClash.REPLACE)
    assert len(library.texts("pays")) == 2


def test_replace_refuses_to_guess_between_namesakes(library):
    library.put("north/contract.txt", "North pays 100.")
    library.put("south/contract.txt", "South pays 200.")
    (receipt,) = library.add(library.write("west/contract.txt", "West pays 300."), on_clash=OnClash.REPLACE)
    assert receipt.admission is Admission.FAILED
    assert len(library.texts("pays")) == 2


@pytest.mark.skipif(sys.platform != "linux", reason="needs links, pipes and raw file names")
def test_everything_in_a_folder_is_accounted_for(library, monkeypatch):
    monkeypatch.setattr(volumes, "MAX_FILE_BYTES", 100)
    for name in ("deep/er/good.md", ".git/x.txt", "~$lock.docx", os.fsdecode(b"caf\xe9.txt")):
        library.write(name, "text")
    library.write("tool.bin", bytes(range(99)))
    library.write("large.txt", "x" * 101)
    (library.folder / "loop").symlink_to(library.folder)
    (library.folder / "dangling.txt").symlink_to("nowhere")
    os.mkfifo(library.folder / "pipe.txt")
    assert {receipt.name: receipt.admission for receipt in library.add(library.folder)} == {
        "good.md": "queued",
        "caf .txt": "queued",
        ".git": "skipped",
        "~$lock.docx": "skipped",
        "tool.bin": "skipped",
        "pipe.txt": "skipped",
        "large.txt": "failed",
        "dangling.txt": "failed",
    }


def test_a_deleted_document_leaves_nothing_in_any_table(library, workspace, owner):
    library.put("a.txt", "The rent is 100.")
    workspace.documents.delete(owner, "a.txt")
    database = workspace.data.library
    for table in (
        "documents",
        "originals",
        "texts",
        "chunks",
        "staged_vectors",
        "vectors_1",
        "published",
        "sketches",
        "document_words",
        "chunk_words_docsize",
    ):
        assert database.value(f"SELECT count(*) FROM {table}") == 0
    with pytest.raises(StillroomError, match="no document"):
        workspace.documents.text(owner, "a.txt")


def test_bins_snapshots_and_links_to_google_are_left_out(library):
    for folder in ("#recycle", "#snapshot/daily", "@eaDir", "$RECYCLE.BIN", "$Recycle.Bin", "#1 clients"):
        library.write(f"{folder}/fee.txt", f"The fee in {folder} is 100.")
    library.write("Plan.gdoc", '{"doc_id": "1", "email": "ann@example.org"}')
    receipts = library.add(library.folder)
    assert library.texts("fee") == ["The fee in #1 clients is 100."]
    assert len(library.documents()) == 1
    assert "Google Drive" in next(each.error for each in receipts if each.name == "Plan.gdoc")


@pytest.mark.parametrize("mark", [{"st_file_attributes": 0x400020}, {"st_flags": 0x40000000}])
def test_a_file_that_is_online_only_is_not_fetched_just_to_be_looked_at(tmp_path, mark):
    class OnlineOnly(type(tmp_path)):
        def stat(self):
            return SimpleNamespace(**mark)

    assert "online only" in why_no_document(OnlineOnly(tmp_path, "film.mov"))
    assert why_no_document(OnlineOnly(tmp_path, "lease.pdf")) is None
