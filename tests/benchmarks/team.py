"""Search on a team's store, beside the same search on this computer.

python -m tests.benchmarks.team quality DATA FOLDER URL
python -m tests.benchmarks.team load DATA FOLDER URL CHUNKS

URL is a new database, made as in docs/teams.md. It and FOLDER keep what was indexed, for a later run.
"""

import json
import math
import multiprocessing
import random
import sys
import time
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np

from stillroom.access.rules import Level
from stillroom.core.paths import Folders
from stillroom.encoders.closeness import as_matrix
from stillroom.knowledge.search.options import Mode, SearchOptions
from stillroom.workspace import Workspace
from tests.benchmarks.large_library import CHUNKS_PER_DOCUMENT, LargeLibrary, read_corpus
from tests.benchmarks.search import show, timed
from tests.support.library import Library
from tests.support.postgres import run_sql

CLIENTS = 10
READERS = {"one": ["One"], "twenty": ["One", "Nineteen"], "all": ["One", "Nineteen", "Eighty"]}
"""Each is named for the percent of the rows that they may read."""


def computer(folder):
    return Workspace(replace(Folders.from_environment(), home=folder))


def publish(workspace, url, names):
    if not workspace.team.joined:
        workspace.team.found(workspace.user, url)
    for name in names:
        started = time.perf_counter()
        *_, end = workspace.publishing.publish(workspace.user, name)
        print(f"{end.description} {time.perf_counter() - started:.0f} s", flush=True)


@contextmanager
def member(admin, folder, name, sources):
    with computer(folder / name) as workspace:
        if not workspace.team.joined:
            workspace.team.join(workspace.user, admin.team_people.add(admin.user, name))
        for source in sources:
            admin.sharing.share(admin.user, f"{source} (team)", name, Level.READ)
        workspace.team.outdate()
        yield workspace


def quality(data, folder, url):
    def lines(name):
        return (data / "retrieval/scifact" / name).read_text("utf-8").splitlines()

    queries, relevant = {row["_id"]: row["text"] for row in map(json.loads, lines("queries.jsonl"))}, defaultdict(set)
    for query, document, _ in map(str.split, lines("qrels.tsv")[1:]):
        relevant[queries[query]].add(f"{document}.txt")

    def ndcg(workspace, query):
        hits = workspace.search.find(workspace.user, query, ["SciFact"], SearchOptions(top_k=30)).passages
        ranked, gains = list(dict.fromkeys(hit.document for hit in hits)), [1 / math.log2(n) for n in range(2, 12)]
        found = sum(gain for gain, name in zip(gains, ranked, strict=False) if name in relevant[query])
        return found / sum(gains[: len(relevant[query])])

    with computer(folder / "admin") as admin:
        library = Library(admin, folder / "files")
        for row in map(json.loads, lines("corpus.jsonl")):
            library.write(f"{row['_id']}.txt", f"{row['title']}\n\n{row['text']}")
        library.add(library.folder, source="SciFact")
        publish(admin, url, ["SciFact"])
        with member(admin, folder, "reader", ["SciFact"]) as reader:
            for name, workspace in {"This computer": admin, "The team's store": reader}.items():
                print(f"{name}: nDCG@10 {np.mean([ndcg(workspace, query) for query in relevant]):.3f}")


@contextmanager
def without_the_graph(url):
    """As docs/teams.md has it for a bulk load."""
    ((name, definition),) = run_sql(url, "SELECT indexname, indexdef FROM pg_indexes WHERE indexdef ~ 'USING hnsw'")
    run_sql(url, f"DROP INDEX {name}")
    try:
        yield
    finally:
        started = time.perf_counter()
        run_sql(url, f"SET maintenance_work_mem = '1GB'; {definition}; ANALYZE")
        print(f"Building the graph: {time.perf_counter() - started:.0f} s")


def source_of(document):
    return "One" if document % 100 == 0 else "Nineteen" if document % 100 < 20 else "Eighty"


def client(folder, questions, start, pause):
    with computer(folder) as workspace:
        workspace.search.find(workspace.user, "the first search")
        start.wait()
        times, draw = [], random.Random(questions[0])
        for question in questions:
            time.sleep(pause * draw.expovariate(1))
            times += timed(lambda each: workspace.search.find(workspace.user, each), [question])
        return times


def together(folders, questions, pause):
    """Each client is a process with a role of its own. `pause` is the mean of its random waits."""
    context = multiprocessing.get_context("spawn")
    with context.Manager() as manager, ProcessPoolExecutor(len(folders), context) as pool:
        start = manager.Barrier(len(folders))
        running = [pool.submit(client, each, questions[n::CLIENTS], start, pause) for n, each in enumerate(folders)]
        return [seconds for each in running for seconds in each.result()]


def recall(library, reader, sources, questions, size):
    """The share of the exact top 10, among the rows that they may read, which a search by meaning gives."""
    queries = as_matrix(library.workspace.embedder.embed_queries(questions))
    cosines = np.hstack([queries @ library.vectors(at, at + 10_000).T for at in range(0, size, 10_000)])
    cosines[:, [source_of(number // CHUNKS_PER_DOCUMENT) not in sources for number in range(size)]] = -2
    shares, options = [], SearchOptions(mode=Mode.VECTOR, top_k=10)
    for question, row in zip(questions, cosines, strict=True):
        found = {hit.start for hit in reader.search.find(reader.user, question, None, options).passages}
        shares.append(len(found & set(np.argpartition(-row, 10)[:10].tolist())) / 10)
    return np.mean(shares)


def load(data, folder, url, size):
    (sentences, questions), size, everything = read_corpus(data), int(size), READERS["all"]
    with computer(folder / "admin") as admin:
        (library := LargeLibrary(admin, sentences)).grow(size, source_of)
        publish(admin, url, everything[:1])
        if run_sql(url, "SELECT count(*) FROM vectors") != [(size,)]:
            with without_the_graph(url):
                publish(admin, url, everything[1:])
        show("This computer", timed(lambda question: admin.search.find(admin.user, question, everything), questions))
        for name, sources in READERS.items():
            with member(admin, folder, name, sources) as reader:
                times = timed(lambda question: reader.search.find(reader.user, question), questions)
                show(f"One client, who may read {name} percent", times)
                print(f"  recall {recall(library, reader, sources, questions, size):.3f}", flush=True)
        for name in (names := [f"client{number}" for number in range(CLIENTS)]):
            with member(admin, folder, name, everything):
                pass
    for pause in (5, 0):
        show(f"{CLIENTS} clients, pausing {pause} s", together([folder / name for name in names], questions, pause))


if __name__ == "__main__":
    {"quality": quality, "load": load}[sys.argv[1]](Path(sys.argv[2]), Path(sys.argv[3]).absolute(), *sys.argv[4:])
