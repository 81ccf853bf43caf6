"""Chunks embedded a second, beside sentence-transformers with the same model.

python -m tests.benchmarks.embedding PYTHON FILE...

PYTHON is that of another environment, which has sentence-transformers.
"""

import json
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

from stillroom.core.paths import Folders
from stillroom.encoders.catalogue import ENGLISH
from stillroom.encoders.embedder import Embedders
from stillroom.extract.job import Job
from stillroom.knowledge.ingest.chunking import embedding_text
from stillroom.knowledge.ingest.reader_process import Reader
from stillroom.knowledge.records import Chunking
from stillroom.network.gate import Network
from stillroom.network.hub import Hub

CHUNKS = 300
BASELINE = """
import json, sys, time
texts, started = json.load(sys.stdin), time.monotonic()
from sentence_transformers import SentenceTransformer
model = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2", device="cpu")
model.encode(texts[:1])
loaded = time.monotonic()
model.encode(texts)
print(loaded - started, time.monotonic() - loaded)"""


def main(python, *files):
    with closing(Embedders(Folders.from_environment().models, Hub(Network()))) as embedders:
        embedder = embedders.default
        reader = Reader(None, embedders.tokenizer, ENGLISH.max_tokens)
        items = (
            item for file in map(Path, files) for item in reader.read(file.name, file.read_bytes(), Job(), Chunking())
        )
        texts = [embedding_text(c.heading, c.text) for item in items for c in getattr(item, "chunks", ())][:CHUNKS]
        started = time.monotonic()
        embedder.embed(texts[:1])
        loaded = time.monotonic()
        embedder.embed(texts)
        times = {"Stillroom": (loaded - started, time.monotonic() - loaded)}
    output = subprocess.check_output([python, "-c", BASELINE], input=json.dumps(texts), text=True)
    times["sentence-transformers"] = tuple(map(float, output.split()))
    for name, (start, work) in times.items():
        print(f"{name}: {len(texts) / work:.1f} chunks a second, after {start:.1f} s to start")


if __name__ == "__main__":
    main(*sys.argv[1:])
