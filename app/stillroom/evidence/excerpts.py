"""Choose the sentences that a model should read. On a CPU, each token of the prompt is time that the user waits."""

import itertools
import threading
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime

from stillroom.core.citation import Passage
from stillroom.core.mail import bare_subject, moment_of, names_in
from stillroom.core.sentences import sentence_spans
from stillroom.core.structure import RowInText
from stillroom.core.text import shorten
from stillroom.encoders.base import Embedder
from stillroom.knowledge.terms import keyword_scores, stems

MIN_SIMILARITY = 0.3
MIN_SHARED_WORDS = 0.5
_WITH_NEIGHBOURS = 2
_ITEMS_OF_A_LIST = 2
"""A sentence that opens a list says little without them."""
_LONGEST_HEADING = 100


@dataclass(frozen=True)
class Sentence:
    passage: Passage = field(compare=False)
    start: int
    end: int
    similarity: float = field(default=0.0, compare=False)
    """To the nearest query, once it has been ranked."""
    serves: bool = field(default=False, compare=False)
    """It is a table's header or a part of a list, which the sentence before it in the ranking needs."""
    chunk: tuple[str, int, str] = field(init=False, repr=False)
    """Two searches give one chunk different scores, and its sentences are still the same."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "chunk", self.passage.identity)

    @property
    def text(self) -> str:
        return self.passage.text[self.start : self.end]

    @property
    def place(self) -> int:
        """In the document's text."""
        return self.passage.start + max(0, self.start - self.passage.lead)

    @property
    def paragraph(self) -> list["Sentence"]:
        """The sentences on its line, as far as its passage has them."""
        text = self.passage.text
        start, end = text.rfind("\n", 0, self.start), f"{text}\n".find("\n", self.end)
        return [each for each in sentences_of(self.passage) if start < each.end and each.start < end] or [self]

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


def sentences_between(passages: Sequence[Passage], start: int, end: int) -> list[Sentence]:
    """Those that lie in this range of their document's text, or reach into it."""
    found = []
    for passage in passages:
        first, last = (place - passage.start + passage.lead for place in (start, end))
        if last > passage.lead and first < len(passage.text):
            own = sentences_of(passage)
            within_range = [each for each in own if each.start < last and max(first, passage.lead) < each.end]
            headers = [each for each in own if each.row and each.row.is_header and each not in within_range]
            found += [*headers, *within_range] if any(each.row for each in within_range) else within_range
    return found


def rank_sentences(
    queries: Sequence[str],
    passages: Sequence[Passage],
    embedder: Embedder,
    stop: threading.Event,
    *,
    with_context: bool = True,
    weights: tuple[float, float] = (1, 0.5),
) -> list[Sentence]:
    """The most useful first. `with_context`, each of the best is followed by what it needs in order to make sense.

    `weights` are those of the passage's score and of the keywords, where that of the meaning is 1.
    """
    sentences = [sentence for passage in passages for sentence in sentences_of(passage)]
    texts = [sentence.text for sentence in sentences]
    if not texts:
        return []
    table = embedder.similarities(queries, texts, stop)
    sentences = [replace(each, similarity=max(cosines)) for each, *cosines in zip(sentences, *table, strict=True)]
    scores = {sentence: weights[0] * sentence.passage.score * len(queries) for sentence in sentences}
    for matches, cosines in zip(keyword_scores(queries, texts), table, strict=True):
        best = matches.max() or 1
        for sentence, cosine, match in zip(sentences, cosines, matches, strict=True):
            scores[sentence] += cosine + weights[1] * match / best
    sentences.sort(key=scores.__getitem__, reverse=True)
    if not with_context:
        return sentences
    ranked: dict[Sentence, None] = {}
    for rank, sentence in enumerate(sentences):
        ranked |= dict.fromkeys([sentence, *context_of(sentence, with_neighbours=rank < _WITH_NEIGHBOURS)])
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
    """Document by document, the strongest first or messages by their time, and their sentences in reading order."""
    documents: dict[str, list[str]] = {}
    for chunk in dict.fromkeys(sentence.chunk for sentence in sorted(shown, key=_when_sent)):
        sentences = sorted((each for each in shown if each.chunk == chunk), key=lambda sentence: sentence.start)
        passage, body = sentences[0].passage, sentences[0].text
        for before, sentence in itertools.pairwise(sentences):
            body += ("\n" if "\n" in passage.text[before.end : sentence.start] else " ") + sentence.text
        heading = passage.heading[-_LONGEST_HEADING:]
        is_repeated = passage.role or body.startswith(passage.nearest_heading)
        documents.setdefault(label_of(passage), []).append(body if is_repeated else f"{heading}:\n{body}")
    return "\n\n".join(f"{label}\n" + "\n\n".join(blocks) for label, blocks in documents.items())


def label_of(passage: Passage) -> str:
    """What stands above a document's excerpts in a prompt."""
    if passage.role and passage.envelope:
        sender, to = (
            shorten(names_in(each), _LONGEST_HEADING) for each in (passage.envelope.sender, passage.envelope.to)
        )
        facts = (sender and f"from {sender}", to and f"to {to}", passage.part_date and f"on {passage.part_date}")
        return f"Email {' '.join(filter(None, facts))}, “{bare_subject(passage.subject)}”:"
    return f"From {', '.join(filter(None, (passage.cited_as or passage.document, passage.member)))}:"


def _when_sent(sentence: Sentence) -> datetime:
    return moment_of(envelope.sent if (envelope := sentence.passage.envelope) else "")


def context_of(sentence: Sentence, *, with_neighbours: bool) -> list[Sentence]:
    siblings = sentences_of(sentence.passage)
    position = siblings.index(sentence)
    if sentence.row:
        return [replace(each, serves=True) for each in siblings[:position] if each.row and each.row.is_header]
    neighbours = siblings[max(0, position - 1) : position + 2] if with_neighbours else []
    items = siblings[position + 1 : position + 1 + _ITEMS_OF_A_LIST] if sentence.text.endswith(":") else []
    return [*(replace(each, serves=True) for each in items[:1]), *items[1:], *neighbours]
