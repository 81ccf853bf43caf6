"""An encrypted library of any size, made of real sentences.

A chunk is five sentences drawn at random. Its vector is the mean of theirs, since embedding a million would take hours.
"""

import json
import random
from hashlib import sha256

import numpy as np

from stillroom.core.sentences import sentence_spans
from stillroom.encoders.closeness import as_matrix
from stillroom.extract.block import Place
from stillroom.knowledge.index.index import as_row
from stillroom.knowledge.ingest.chunking import Chunk
from stillroom.knowledge.terms import telling_words

SENTENCES = 20_000
MOST_CHUNKS = 1_000_000
CHUNKS_PER_DOCUMENT = 50
SMALL_SOURCE = "Small"


def read_corpus(data):
    """Sentences and 200 questions, from SciFact and XQuAD."""

    def rows(name):
        return [
            json.loads(line)["text"] for line in (data / "retrieval/scifact" / name).read_text("utf-8").splitlines()
        ]

    articles = json.loads((data / "xquad/xquad.en.json").read_bytes())["data"]
    paragraphs = [paragraph for article in articles for paragraph in article["paragraphs"]]
    texts = [paragraph["context"] for paragraph in paragraphs] + rows("corpus.jsonl")
    sentences = [text[start:end] for text in texts for start, end in sentence_spans(text) if end - start > 30]
    draw = random.Random(0).sample
    questions = draw([q["question"] for p in paragraphs for q in p["qas"]], 100) + draw(rows("queries.jsonl"), 100)
    return sentences[:SENTENCES], draw(questions, len(questions))


class LargeLibrary:
    """The chunk with the id n is made of the sentences `picks[n - 1]`."""

    def __init__(self, workspace, sentences):
        self.workspace, self.owner, self.sentences = workspace, workspace.user, sentences
        self.picks = np.random.default_rng(0).integers(len(sentences), size=(MOST_CHUNKS, 5))
        saved = workspace.folders.home / "sentences.npy"
        if not saved.exists():
            batches = (workspace.embedder.embed(sentences[at : at + 500]) for at in range(0, len(sentences), 500))
            np.save(saved, as_matrix([vector for batch in batches for vector in batch]))
        self._vectors = np.load(saved)

    def text(self, number):
        return " ".join(self.sentences[pick] for pick in self.picks[number])

    def vectors(self, start, stop):
        sums = self._vectors[self.picks[start:stop]].sum(axis=1)
        return sums / np.linalg.norm(sums, axis=1, keepdims=True)

    def grow(self, size, source_of=lambda document: "Large" if document else SMALL_SOURCE):
        """`source_of` names the source for a document's number."""
        sources, store = self.workspace.sources, self.workspace.sources.stores[0]
        for batch in range(store.database.value("SELECT count(*) FROM chunks"), size, 10_000):
            with store.database.transaction():
                for start in range(batch, batch + 10_000, CHUNKS_PER_DOCUMENT):
                    source = sources.find_or_create(self.owner, source_of(start // CHUNKS_PER_DOCUMENT))
                    self._add(store, source, start, start + CHUNKS_PER_DOCUMENT)

    def _add(self, store, source, start, stop):
        texts, embedder = [self.text(number) for number in range(start, stop)], self.workspace.embedder
        name = f"{' '.join(telling_words(texts[0])[:3])} {start}.txt"
        id = store.insert_document(source.id, name, None, data := name.encode(), sha256(data).hexdigest(), None)
        store.database.run("INSERT INTO texts VALUES (?, ?, NULL)", id, " ".join(texts[:2]))
        chunks = (Chunk(text, 0, number, Place(), "", ()) for number, text in enumerate(texts, start))
        store.index.stage(id, list(map(as_row, chunks)))
        space = store.index.vectors.space_for(embedder.choice, embedder.profile())
        rows = [(space, vector.tobytes(), id) for id, vector in enumerate(self.vectors(start, stop), start + 1)]
        store.database.run_many("UPDATE staged_vectors SET space_id = ?, vector = ? WHERE chunk_id = ?", rows)
        store.index.publish_words(id)
        store.index.publish_vectors(id)
        store.database.run("UPDATE documents SET status = 'ready', chunks = ? WHERE id = ?", len(texts), id)
