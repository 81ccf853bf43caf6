"""Hybrid search in a large library, beside a float scan with all-words FTS5, and beside rank-bm25.

python -m tests.benchmarks.search DATA FOLDER CHUNKS

FOLDER keeps the library, which a later run can grow: a million chunks take 6 GB. CHUNKS is a multiple of 10,000.
"""

import multiprocessing
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np
from rank_bm25 import BM25Okapi

from stillroom.core.paths import Folders
from stillroom.encoders.closeness import as_matrix
from stillroom.knowledge.search.options import Mode, SearchOptions
from stillroom.knowledge.terms import words
from stillroom.storage.database import Database
from stillroom.workspace import Workspace
from tests.benchmarks.large_library import SMALL_SOURCE, LargeLibrary, read_corpus
from tests.benchmarks.memory import bytes_now

BASELINE_QUESTIONS = 20
MOST_FOR_RANK_BM25 = 100_000


def timed(work, items):
    times = []
    for item in items:
        started = time.perf_counter()
        work(item)
        times.append(time.perf_counter() - started)
    return times


def show(name, times):
    print(
        f"{name}: median {1000 * np.median(times):,.0f} ms, 95th percentile {1000 * np.percentile(times, 95):,.0f} ms"
    )


def ours(folders, questions):
    """Runs in a new process, so that its memory is that of searching alone."""
    with Workspace(folders) as workspace:
        owner, find = workspace.user, workspace.search.find
        (first,) = timed(lambda question: find(owner, question), ["the first search"])
        times = timed(lambda question: find(owner, question), questions)
        small = timed(lambda question: find(owner, question, [SMALL_SOURCE]), questions)
        by_vector = SearchOptions(mode=Mode.VECTOR, top_k=10)
        nearest = [{hit.start for hit in find(owner, question, None, by_vector).passages} for question in questions]
        return first, times, small, nearest, bytes_now()


def exact_nearest(library, questions, size):
    queries = as_matrix(library.workspace.embedder.embed_queries(questions))
    cosines = np.hstack([queries @ library.vectors(at, at + 10_000).T for at in range(0, size, 10_000)])
    return [set(np.argpartition(-row, 10)[:10].tolist()) for row in cosines]


def float_scan(library, questions, size):
    workspace = library.workspace
    with closing(Database(workspace.folders.home / "floats.db", bytes(32))) as floats:
        floats.run("CREATE VIRTUAL TABLE IF NOT EXISTS floats USING vec0 (vector float[384])")
        for at in range(floats.value("SELECT count(*) FROM floats_rowids"), size, 10_000):
            with floats.transaction():
                rows = [(vector.tobytes(),) for vector in library.vectors(at, at + 10_000)]
                floats.run_many("INSERT INTO floats (vector) VALUES (?)", rows)

        def search(question):
            floats.run(
                "SELECT rowid FROM floats WHERE vector MATCH ? AND k = 50", *workspace.embedder.embed([question])
            )
            expression = " OR ".join(f'"{word}"' for word in words(question))
            workspace.data.library.run("SELECT rowid FROM chunk_words(?) ORDER BY rank LIMIT 50", expression)

        return timed(search, questions)


def main(data, folder, size):
    sentences, questions = read_corpus(data)
    folders = replace(Folders.from_environment(), home=folder)
    with Workspace(folders) as workspace:
        library = LargeLibrary(workspace, sentences)
        library.grow(size)
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            first, times, small, nearest, memory = pool.submit(ours, folders, questions).result()
        show(f"Stillroom, {size:,} chunks", times)
        show("  in one source of 50 chunks", small)
        kept = [len(a & b) / 10 for a, b in zip(nearest, exact_nearest(library, questions, size), strict=True)]
        print(f"  first search {first:.1f} s, memory {memory / 1e6:.0f} MB, exact top 10 kept {np.mean(kept):.1%}")
        show("Float scan and all-words FTS5", slow := float_scan(library, questions[:BASELINE_QUESTIONS], size))
        print(f"  {np.percentile(slow, 95) / np.percentile(times, 95):.1f} times as long at the 95th percentile")
        if size <= MOST_FOR_RANK_BM25:
            index = BM25Okapi(words(library.text(number)) for number in range(size))
            show("rank-bm25 alone", timed(lambda q: index.get_scores(words(q)), questions[:BASELINE_QUESTIONS]))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]).absolute(), int(sys.argv[3]))
