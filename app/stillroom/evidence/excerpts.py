"""Choose the sentences that a model should read. On a CPU, each token of the prompt is time that the user waits."""

import itertools
import threading
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from stillroom.core.citation import Passage
from stillroom.core.sentences import sentence_spans
from stillroom.core.structure import RowInText
from stillroom.encoders.base import Embedder
from stillroom.knowledge.terms import keyword_scores, stems

MIN_SIMILARITY = 0.3
MIN_SHARED_WORDS = 0.5
_WITH_NEIGHBOURS = 2


@dataclass(frozen=True)
class Sentence:
    passage: Passage
    start: int
    end: int
    similarity: float = field(default=0.0, compare=False)
    """To the nearest query, once it has been ranked."""
    serves: bool = field(default=False, compare=False)
    """It is a table's header, without which the row before it in the ranking makes no sense."""

    @property
    def text(self) -> str:
        return self.passage.text[self.start : self.end]

    @property
    def row(self) -> RowInText | None:
        """If it is one of a table."""
        return next((row for row in self.passage.rows if row.start == self.start), None)


def bears_on(query: str, passages: Sequence[Passage]) -> bool:
    """Whether any passage is about the query at all. A search always has a best hit, however poor."""
    wanted, *found = map(set, stems([query, *(passage.with_labels for passage in passages)]))
    return any(
        (passage.similarity or 0) >= MIN_SIMILARITY
        or (wanted and len(wanted & words) / len(wanted) >= MIN_SHARED_WORDS)
        for passage, words in zip(passages, found, strict=True)
    )


def sentences_of(passage: Passage) -> list[Sentence]:
    """A row of a table counts as one. Headings, which label a passage anyway, count only if there is nothing else."""
    rows = [(row.start, row.end) for row in passage.rows]
    edges = [0, *(edge for row in rows for edge in row), len(passage.text)]
    prose = [
        (first + start, first + end)
        for first, last in zip(edges[::2], edges[1::2], strict=True)
        for start, end in sentence_spans(passage.text[first:last])
    ]
    # An overlap starts in mid-sentence, perhaps after its "not". The chunk before has the whole of it.
    own = [
        (start, end) for start, end in prose if end > passage.lead and passage.text[start:end] not in passage.headings
    ]
    return [Sentence(passage, *span) for span in sorted([*rows, *own]) or prose]


def rank_sentences(
    queries: Sequence[str],
    passages: Sequence[Passage],
    embedder: Embedder,
    stop: threading.Event,
    *,
    with_context: bool = True,
) -> list[Sentence]:
    """The most useful first. `with_context`, each of the best is followed by what it needs in order to make sense."""
    sentences = [sentence for passage in passages for sentence in sentences_of(passage)]
    texts = [sentence.text for sentence in sentences]
    if not texts:
        return []
    table = embedder.similarities(queries, texts, stop)
    sentences = [replace(each, similarity=max(cosines)) for each, *cosines in zip(sentences, *table, strict=True)]
    scores = {sentence: sentence.passage.score * len(queries) for sentence in sentences}
    for matches, cosines in zip(keyword_scores(queries, texts), table, strict=True):
        best = matches.max() or 1
        for sentence, cosine, match in zip(sentences, cosines, matches, strict=True):
            scores[sentence] += cosine + 0.5 * match / best
    sentences.sort(key=scores.__getitem__, reverse=True)
    if not with_context:
        return sentences
    ranked: dict[Sentence, None] = {}
    for rank, sentence in enumerate(sentences):
        ranked |= dict.fromkeys([sentence, *_context(sentence, with_neighbours=rank < _WITH_NEIGHBOURS)])
    return list(ranked)


def within(ranked: Sequence[Sentence], characters: int) -> list[Sentence]:
    """As many of the first as fit, and at least one. A row keeps its headers."""
    used = 0
    for count, sentence in enumerate(ranked):
        used += len(sentence.text)
        if used > characters and count and not sentence.serves:
            return list(ranked[:count])
    return list(ranked)


def as_excerpts(shown: Sequence[Sentence]) -> str:
    """The strongest passages first and last, where a model heeds them most, and their sentences in reading order."""
    blocks = []
    for passage in dict.fromkeys(sentence.passage for sentence in shown):
        sentences = sorted((s for s in shown if s.passage == passage), key=lambda sentence: sentence.start)
        body = sentences[0].text
        for before, sentence in itertools.pairwise(sentences):
            body += ("\n" if "\n" in passage.text[before.end : sentence.start] else " ") + sentence.text
        label = ", ".join(filter(None, (passage.document, passage.heading[-100:])))
        blocks.append(f"From {label}:\n{body}")
    return "\n\n".join([*blocks[::2], *reversed(blocks[1::2])])


def _context(sentence: Sentence, *, with_neighbours: bool) -> list[Sentence]:
    siblings = sentences_of(sentence.passage)
    position = siblings.index(sentence)
    if sentence.row:
        return [replace(each, serves=True) for each in siblings[:position] if each.row and each.row.is_header]
    return siblings[max(0, position - 1) : position + 2] if with_neighbours else []
