"""What a search page shows: every match counted, and the best by document, each in the sentence that has its words."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from stillroom.core.citation import Citation, Passage
from stillroom.core.naming import DocumentName
from stillroom.core.sentences import sentence_spans
from stillroom.core.structure import Span
from stillroom.knowledge.index.expression import AllOf, AnyOf, Expression, Near, Phrase
from stillroom.knowledge.search.candidates import Scope
from stillroom.knowledge.search.operators import with_operators
from stillroom.knowledge.search.query import MAX_QUERY_TERMS, phrase, wholes
from stillroom.knowledge.terms import indexed, is_lone_character, telling_words, tokens, words

_HITS_OF_A_DOCUMENT = 3
_BEFORE, _LONGEST = 70, 240
_LEAST_PREFIX = 3
_WORD = re.compile(r"[\u3040-\u9fff\uac00-\ud7a3]|[^\W_\u3040-\u9fff\uac00-\ud7a3]+")


@dataclass(frozen=True)
class Hit:
    citation: Citation
    """Of the sentence."""
    snippet: str
    matches: tuple[Span, ...]
    """In the snippet."""


@dataclass(frozen=True)
class Group:
    document: DocumentName
    count: int
    """Of its passages that match."""
    hits: tuple[Hit, ...] = ()


@dataclass(frozen=True)
class Overview:
    groups: tuple[Group, ...] = ()
    """One for every document that matches, the best first. Only the first have their hits."""
    is_by_meaning: bool = False
    """No passage has all of the words, and these are the nearest."""
    notices: tuple[str, ...] = ()

    @property
    def count(self) -> int:
        return sum(each.count for each in self.groups)


def all_words(query: str) -> Expression | None:
    """As its operators say, or else with every word. The last may be unfinished."""
    if strict := with_operators(query):
        return strict
    said = list(dict.fromkeys(telling_words(query) or words(query)))[:MAX_QUERY_TERMS]
    parts: list[Expression] = [Phrase((word,), is_lone_character(word)) for word in said]
    if said and query[-1].isalpha() and words(query)[-1] == said[-1] and len(said[-1]) >= _LEAST_PREFIX:
        parts[-1] = AnyOf((parts[-1], Phrase((said[-1],), prefix=True)))
    return AllOf((*parts, *filter(None, map(phrase, wholes(query))))) if parts else None


def grouped(scope: Scope, expression: Expression, with_hits: int) -> Overview:
    """A file that is in scope twice counts once."""
    found = []
    for store, selection in scope.items():
        scores, chunks = store.index.words.best(expression, selection, None), dict[int, list[int]]()
        for id in sorted(scores, key=scores.__getitem__, reverse=True):
            chunks.setdefault(selection.document_of(id), []).append(id)
        files = store.index.files_of(list(chunks))
        found += [(scores[ids[0]], store, *files[published], ids) for published, ids in chunks.items()]
    groups: dict[str, Group] = {}
    for _, store, name, sha256, ids in sorted(found, key=lambda each: -each[0]):
        if sha256 not in groups:
            best = store.index.passages(ids[:_HITS_OF_A_DOCUMENT]).values() if len(groups) < with_hits else ()
            groups[sha256] = Group(name, len(ids), tuple(hit_in(each, expression) for each in best))
    return Overview(tuple(groups.values()))


def by_meaning(passages: Sequence[Passage], expression: Expression) -> Overview:
    hits: dict[DocumentName, list[Hit]] = {}
    for each in passages:
        hits.setdefault(DocumentName(each.document_id, each.document, each.source_id), []).append(
            hit_in(each, expression)
        )
    return Overview(tuple(Group(name, len(own), tuple(own)) for name, own in hits.items()), is_by_meaning=bool(hits))


def hit_in(passage: Passage, expression: Expression) -> Hit:
    """The sentence with the most of the wanted words. One that only repeats the passage before comes last."""
    text, matches = passage.text, _matches(passage.text, list(_phrases(expression)))

    def merit(span: Span) -> tuple[int, bool, int]:
        own = {text[start:end].lower() for start, end in matches if span[0] <= start < span[1]}
        return len(own), span[1] > passage.lead, min(span[1] - span[0], _BEFORE)

    start, end = max(sentence_spans(text), key=merit, default=(0, len(text)))
    own = [each for each in matches if start <= each[0] and each[1] <= end]
    first = (
        start
        if not own or own[0][0] - start <= _BEFORE
        else text.find(" ", own[0][0] - _BEFORE, own[0][0]) + 1 or own[0][0]
    )
    last, lead = min(end, first + _LONGEST), "… " * (first > start)
    snippet = lead + text[first:last].replace("\n", " ") + " …" * (last < end)
    shifted = tuple((a - first + len(lead), b - first + len(lead)) for a, b in own if b <= last)
    return Hit(Citation(0, passage, ((start, end),)), snippet, shifted)


def _matches(text: str, phrases: Sequence[Phrase]) -> list[Span]:
    found = list(_WORD.finditer(text))
    own = ["".join(each) for each in tokens(indexed(word[0]) for word in found)]
    spans = set[Span]()
    for wanted in phrases:
        # The index has Chinese in pairs of characters, and here each is a word.
        letters = [word[0] if is_lone_character(word[0]) else word for word in wanted.words[:-1]]
        *before, last = ["".join(each) for each in tokens([*letters, *_WORD.findall(wanted.words[-1])])]
        for at in range(len(before), len(own)):
            if (own[at] == last or (wanted.prefix and own[at].startswith(last))) and own[
                at - len(before) : at
            ] == before:
                spans.update(word.span() for word in found[at - len(before) : at + 1])
    return sorted(spans)


def _phrases(expression: Expression) -> Iterator[Phrase]:
    """Without those that must not be there."""
    match expression:
        case Phrase():
            yield expression
        case Near(parts) | AllOf(parts) | AnyOf(parts):
            yield from (each for part in parts for each in _phrases(part))
