"""Changing the chunking, rebuilding, pausing and cancelling."""

import threading

import pytest

from stillroom.core.errors import InvalidInput, StillroomError
from stillroom.knowledge.ingest.pace import Pace
from stillroom.knowledge.ingest.queue import Load
from stillroom.knowledge.records import Chunking, Method, Status
from stillroom.knowledge.search.options import Mode
from tests.support.documents import LEASE
from tests.support.library import wait_until

FIXED = Chunking.usual(Method.FIXED)


@pytest.fixture
def gate(workspace, monkeypatch):
    """While it is `shut`, the embedder holds back the chunks of documents, but not queries."""
    embed, gate = workspace.embedder.embed, threading.Event()
    gate.set()

    def gated(texts, stop=None):
        if threading.current_thread().name == "stillroom-ingestion":
            gate.reached = True
            gate.wait()
        return embed(texts, stop)

    def shut():
        gate.clear()
        gate.reached = False

    gate.shut = shut
    monkeypatch.setattr(workspace.embedder, "embed", gated)
    yield gate
    gate.set()


def settle(library):
    wait_until(lambda: not library.workspace.indexing.backlog(library.owner).documents)
    database = library.workspace.data.library
    counts = (database.value(f"SELECT count(*) FROM {name}") for name in ("chunks", "vectors_1", "chunk_words_docsize"))
    assert set(counts) == {sum(document.chunks for document in library.documents())}
    return library.documents()


def test_the_old_index_serves_until_the_new_one_is_whole(library, workspace, owner, gate):
    before = library.put("lease.md", LEASE)
    gate.shut()
    workspace.indexing.set_chunking(owner, "Documents", FIXED)
    wait_until(lambda: gate.reached)
    assert [(d.status, d.rebuilding, d.chunks) for d in library.documents()] == [(Status.READY, True, 3)]
    assert ["1,275" in library.texts("cats", mode)[0] for mode in Mode] == [False] * 3
    gate.set()
    assert [(d.id, d.chunks) for d in settle(library)] == [(before.id, 1)]
    assert ["1,275" in library.texts("cats", mode)[0] for mode in Mode] == [True] * 3


@pytest.mark.parametrize("ready_before", [False, True])
def test_the_last_settings_win_when_they_change_in_mid_work(library, workspace, owner, gate, ready_before):
    if ready_before:
        library.put("lease.md", LEASE)
    gate.shut()
    library.submit(library.write("lease.md", LEASE))
    workspace.indexing.rebuild(owner, "Documents")
    wait_until(lambda: gate.reached)
    workspace.indexing.set_chunking(owner, "Documents", FIXED)
    gate.set()
    assert [document.chunks for document in settle(library)] == [1]


def test_a_failed_rebuild_keeps_the_old_index_and_says_so(library, workspace, owner, monkeypatch):
    library.put("lease.md", LEASE)
    embed = workspace.embedder.embed

    def choking(texts, stop=None):
        if "Cats" in "".join(texts):
            raise StillroomError("It choked.")
        return embed(texts, stop)

    monkeypatch.setattr(workspace.embedder, "embed", choking)
    workspace.indexing.rebuild(owner, "Documents")
    assert [(d.status, d.chunks, d.warning) for d in settle(library)] == [
        ("ready", 3, "It was not rebuilt. It choked.")
    ]


def test_cancelling_fails_what_is_new_and_leaves_what_was_ready(library, workspace, owner, gate):
    library.put("lease.md", LEASE)
    gate.shut()
    workspace.indexing.set_chunking(owner, "Documents", FIXED)
    library.submit(library.write("new.txt", "Ferrets."))
    wait_until(lambda: gate.reached)
    assert workspace.indexing.cancel(owner) == 2
    gate.set()
    assert [(d.status, d.chunks, d.error) for d in settle(library)] == [
        ("ready", 3, None),
        ("failed", 0, "It was cancelled."),
    ]
    workspace.documents.retry(owner, "new.txt")
    settle(library)
    assert library.texts("ferrets") == ["Ferrets."]


def test_nothing_is_read_while_paused(library, workspace, owner):
    workspace.indexing.set_paused(owner, True)
    library.submit(library.write("lease.md", LEASE))
    assert library.search("rent") == []
    assert (workspace.indexing.backlog(owner).paused, library.documents()[0].status) == (True, Status.QUEUED)
    workspace.indexing.set_paused(owner, False)
    assert settle(library)[0].status is Status.READY


def test_time_left_counts_reading_and_the_chunks_still_to_come():
    assert Pace().seconds_left(Load(3, 3, 3000, 0)) is None
    pace = Pace(reading_seconds=10, bytes_read=1000, chunks_made=50, embedding_seconds=4, chunks_embedded=40)
    assert pace.seconds_left(Load(3, 2, 2000, 10)) == pytest.approx(20 + (100 + 10) * 0.1)


@pytest.mark.parametrize(("size", "overlap"), [(99, 0), (8001, 0), (200, 101), (200, -1)])
def test_senseless_sizes_are_refused(size, overlap):
    with pytest.raises(InvalidInput, match="must be from"):
        Chunking(Method.FIXED, size, overlap)


def test_the_end_of_a_chunk_larger_than_the_embedders_window_still_counts(workspace):
    filler = "The committee met and discussed the usual matters. " * 30
    end = "Then the volcano erupted, and ash and lava buried the town below the crater. " * 10
    ((without, with_end),) = workspace.embedder.similarities(["volcanic eruption"], [filler * 2, filler + end])
    assert with_end > without + 0.1


def test_the_document_that_a_question_is_about_is_embedded_first(library, workspace, gate, monkeypatch):
    monkeypatch.setattr(workspace.ingestion._worker, "batch", 1)
    gate.shut()
    workspace.ingestion.paused = True  # Or the first note may reach the embedder before the last is queued.
    library.submit(*(library.write(f"{name}.txt", f"A note on {name}.") for name in ("otters", "voles", "newts")))
    workspace.ingestion.paused = False
    workspace.ingestion.wake()
    wait_until(lambda: gate.reached)
    order, embed = [], workspace.embedder.embed
    library.ask("newts")

    def noting(texts, stop=None):
        order.extend(texts)
        return embed(texts, stop)

    monkeypatch.setattr(workspace.embedder, "embed", noting)
    gate.set()
    settle(library)
    assert order == ["A note on newts.", "A note on voles."]
