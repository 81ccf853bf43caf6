"""The queue: bad files, a failing embedder, crashes, and two processes."""

import subprocess
import sys
from pathlib import Path

import pymupdf
import pytest

from stillroom.core.errors import StillroomError
from stillroom.knowledge.ingest import index_worker
from stillroom.knowledge.records import Status
from stillroom.workers.worker import Worker
from stillroom.workspace import Workspace
from tests.support.documents import LEASE, pdf
from tests.support.library import Library, wait_until


def test_a_document_goes_through_each_stage(library, workspace, owner):
    workspace.sources.create(owner, "Documents")
    stages = {}
    workspace.changes.subscribe(lambda _: stages.update(dict.fromkeys(d.status for d in library.documents())))
    library.put("lease.md", LEASE)
    wait_until(lambda: Status.READY in stages)
    assert list(stages) == ["queued", "extracting", "chunking", "embedding", "ready"]


def test_bad_files_never_stop_the_good_ones(library, monkeypatch):
    """Scenario 1."""
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[2]))
    monkeypatch.setattr(index_worker, "PATIENCE_SECONDS", 3)
    unreliable = "tests.support.services:UnreliableReader"
    monkeypatch.setattr(index_worker, "Worker", lambda label, _, *arguments: Worker(label, unreliable, *arguments))
    bad = {
        "cut.pdf": (pdf()[:200], "damaged"),
        "locked.pdf": (pdf(encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="secret"), "password"),
        "empty.txt": (b"", "empty"),
        "hangs.txt": (b"text", "no progress"),
        "crashes.txt": (b"text", "stopped unexpectedly"),
    }
    for name, (data, _) in bad.items():
        library.write(name, data)
    for number in range(20):
        library.write(f"{'az'[number % 2]}{number}.txt", f"Good file {number}.")
    library.add(library.folder)
    documents = library.documents()
    assert sum(document.status is Status.READY for document in documents) == 20
    assert {d.name: bad[d.name][1] in d.error for d in documents if d.error} == dict.fromkeys(bad, True)


def test_an_embedder_failure_costs_one_document_and_keeps_its_old_version(library, workspace, owner, monkeypatch):
    """Scenario 6: the word is in the third chunk."""
    library.put("lease.md", LEASE)
    embed = workspace.embedder.embed

    def choking(texts, stop=None):
        if any("Ferrets" in text for text in texts):
            raise StillroomError("It choked.")
        return embed(texts, stop)

    monkeypatch.setattr(workspace.embedder, "embed", choking)
    library.write("lease.md", LEASE.replace("Cats", "Ferrets"))
    library.write("other.txt", "Another text.")
    library.add(library.folder)
    (failed,) = [document for document in library.documents() if document.status is not Status.READY]
    assert (failed.name, failed.error) == ("lease.md", "It choked.")
    assert (len(library.texts("cats")), library.texts("ferrets")) == (1, [])

    monkeypatch.undo()
    workspace.documents.retry(owner, failed.id)
    list(workspace.documents.wait(owner, "Documents", [failed.id]))
    assert (library.texts("cats"), len(library.texts("ferrets"))) == ([], 1)


def test_a_killed_process_resumes_without_embedding_anything_twice(folders, tmp_path, monkeypatch):
    """Scenario 4."""
    files = tmp_path / "files"
    files.mkdir()
    for number in range(100):
        (files / f"{number}.md").write_text(LEASE.replace("Flat", f"Flat {number}"))
    script = f"""
import os, threading
from pathlib import Path
from stillroom.core.paths import Folders
from stillroom.workspace import Workspace
workspace = Workspace(Folders(*map(Path, {[str(folders.home), str(folders.models), str(folders.keys)]!r})))
owner, wake, workspace.ingestion.wake = workspace.user, workspace.ingestion.wake, lambda: None
list(workspace.intake.add(owner, [Path({str(files)!r})]))
workspace.changes.subscribe(lambda _: next(iter(workspace.sources.counts(owner).values())).ready >= 40 and os._exit(9))
wake()
threading.Event().wait(60)"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == 9

    with Workspace(folders) as workspace:
        library, embed, embedded = Library(workspace, files), workspace.embedder.embed, []
        database = workspace.data.library
        left = database.value("SELECT count(*) FROM staged_vectors WHERE vector IS NULL")
        monkeypatch.setattr(workspace.embedder, "embed", lambda texts, stop: embedded.extend(texts) or embed(texts))
        list(workspace.documents.wait(library.owner, "Documents", [d.id for d in library.documents()]))
        assert [document.status for document in library.documents()] == [Status.READY] * 100
        assert len(embedded) == left <= 180
        assert database.value("SELECT count(*) FROM vectors_1") == len(library.texts("flat", top_k=999)) == 300


def test_a_long_manual_goes_through_in_small_steps(library, workspace, monkeypatch):
    """Scenario 7. The `ingestion` benchmark measures its memory at full size."""
    embed, batches = workspace.embedder.embed, []
    monkeypatch.setattr(workspace.embedder, "embed", lambda texts, stop: batches.append(len(texts)) or embed(texts))
    with pymupdf.open() as manual:
        for number in range(1, 601):
            manual.new_page().insert_text((72, 72), f"Valve V{number}")
        document = library.put("manual.pdf", manual.tobytes())
    assert (document.status, document.pages, document.chunks) == (Status.READY, 600, 600)
    assert library.search("V599", top_k=1)[0].page == 599
    assert max(batches) < 500


def test_a_password_is_asked_for_and_kept_only_by_the_file_that_needs_it(library, workspace, owner):
    paths = [library.write("locked.pdf", pdf(encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="sesame"))]
    paths.append(library.write("open.txt", "Words."))
    documents = workspace.documents
    ids = [receipt.document_id for receipt in workspace.intake.add(owner, paths, password="guess")]
    locked = dict(documents.wait(owner, "Documents", ids))[ids[0]]
    assert (locked.locked, locked.error) == (True, "The password is wrong.")
    documents.retry(owner, locked.id, "sesame")
    assert [(d.status, d.locked) for _, d in documents.wait(owner, "Documents", ids)] == [(Status.READY, False)] * 2
    assert [documents.password(owner, id) for id in ids] == ["sesame", None]


def test_two_workspaces_share_one_queue(library, folders):
    with Workspace(folders) as second:
        second.ingestion.wake()
        for number in range(20):
            library.write(f"{number}.md", LEASE)
        Library(second, library.folder).add(library.folder)
    assert library.workspace.data.library.value("SELECT count(*) FROM chunks") == 60


def test_without_the_embedder_files_wait_instead_of_failing(bare_folders, hub, tmp_path):
    with Workspace(bare_folders) as workspace:
        library = Library(workspace, tmp_path / "files")
        with pytest.raises(StillroomError, match=r"Indexing is paused.*403"):
            library.put("a.txt", "text")
        assert [document.status for document in library.documents()] == [Status.QUEUED]
