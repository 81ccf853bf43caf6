"""Work out which documents a text names, by their name, title, party or year."""

import itertools
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePath

from stillroom.core.naming import DocumentName, Mention
from stillroom.core.papers import AUTHOR_AND_YEAR
from stillroom.core.structure import Span
from stillroom.knowledge.index.labels import label_words
from stillroom.knowledge.index.parts import Column
from stillroom.knowledge.index.selection import Selection
from stillroom.knowledge.search.aim import DocumentKey, weights_in_labels
from stillroom.knowledge.store import Store
from stillroom.knowledge.terms import stems, stop_words, words

_MOST_WORDS = 250
_CANDIDATES, _MOST_MENTIONS = 30, 6
_ALIKE = 0.95
"""A document fits as well as the best one if it has this share of its weight."""
_LEAST_WEIGHT = 0.1
"""Where 1 is a word that only one document has in its name."""
_REMARK = re.compile(r"\(.*?\)")
_SENTENCE_END = (".", "?", "!", ":")


@dataclass(frozen=True)
class _Word:
    """A run of the text between spaces that has something besides common words."""

    start: int
    end: int
    spellings: Sequence[str]
    is_proper: bool
    """It has a capital that no sentence's start explains, or a digit."""
    in_names: Counter[DocumentKey]
    """Its weight for each document that has it in its name, title, author, folder or date."""
    in_labels: Counter[DocumentKey]
    """The same, with the documents that have it as a proper name on their first page."""
    follows_the: bool

    @property
    def is_figure(self) -> bool:
        """A year tells documents apart once they are named. By itself it is what the question is about."""
        return all(map(str.isdigit, self.spellings))

    def fits(self, by_name: bool) -> Counter[DocumentKey]:
        return self.in_names if by_name else self.in_labels


def mentions_in(text: str, scope: Mapping[Store, Selection]) -> list[Mention]:
    """The clearest first. Parties count only if no document is named outright, since many documents share them."""
    cited = list(itertools.islice(AUTHOR_AND_YEAR.finditer(text), _MOST_MENTIONS))
    papers = [mention for each in cited if (mention := _paper_cited(each, scope))]
    # A paper that is not there must not be taken for one that has an author of that name.
    spans = [*(each.span() for each in cited if " et al" in each[0]), *(each.spans[0] for each in papers)]
    said = [word for word in _weighed_words(text, scope) if not any(a < word.end and word.start < b for a, b in spans)]
    if papers:
        return papers
    text_stems = stems([text])[0]
    return _mentions(said, text_stems, by_name=True) or _mentions(said, text_stems, by_name=False)


def _paper_cited(citing: re.Match[str], scope: Mapping[Store, Selection]) -> Mention | None:
    """By its first author. Its year may be one off, as a preprint's often is, if no other fits."""
    family, year = words(citing["name"]), int(citing["year"] or citing["year_alone"] or 0)
    off_by = {}
    for store, id in weights_in_labels(family[-1:], "about", scope)[family[-1]] if family else ():
        name = store.index.name_of(id)
        record = document.record if (document := store.document(name.id)) else None
        if record and record.authors and words(record.families[0])[-len(family) :] == family:
            off_by[name] = abs(record.year - year) if year and record.year else bool(year)
    nearest = min([*off_by.values(), 1])
    names = tuple(name for name, years in off_by.items() if years == nearest)
    return Mention(names, (citing.span(),), True, True, True, False) if names else None


def _mentions(said: Sequence[_Word], text_stems: Sequence[str], *, by_name: bool) -> list[Mention]:
    """Each takes the words that fit its documents, so the next must have words of its own."""
    mentions, free = list[Mention](), list(said)
    while len(mentions) < _MOST_MENTIONS and (found := _best_fitting(said, free, text_stems, by_name=by_name)):
        best = next(iter(found))
        own = [word for word in said if best in word.fits(by_name)]
        taken = {each for mention in mentions for each in mention.documents}
        documents = tuple(name for name in found.values() if name not in taken)
        # Once a document is named, "the Company" or "the Group" is that one's own term.
        is_a_term = mentions and len(own) == 1 and own[0].follows_the and not _is_spelt_out(found[best], text_stems)
        if documents and not is_a_term:
            spans = tuple((word.start, word.end) for word in own)
            is_whole_name, is_proper = _is_spelt_out(documents[0], text_stems), any(word.is_proper for word in own)
            in_name = set(words(documents[0].name))
            is_plural = any(
                f"{each}s" in word.spellings and f"{each}s" not in in_name for each in in_name for word in own
            )
            mentions.append(Mention(documents, spans, by_name, is_whole_name, is_proper, is_plural))
        free = [word for word in free if word not in own]
    return mentions


def _best_fitting(
    said: Sequence[_Word], free: Sequence[_Word], text_stems: Sequence[str], *, by_name: bool
) -> dict[DocumentKey, DocumentName]:
    """The document that the free words name best, and any others that the same words fit as well."""
    fits = sum((word.fits(by_name) for word in free), Counter())
    likely = {key: key[0].index.name_of(key[1]) for key, fit in fits.most_common(_CANDIDATES) if fit >= _LEAST_WEIGHT}
    whole = [key for key, name in likely.items() if _is_spelt_out(name, text_stems)]
    if not (named := [key for key in likely if key in whole or _is_named(key, free, said, by_name=by_name)]):
        return {}
    own = [word for word in free if named[0] in word.fits(by_name)]
    alike = [key for key in named if sum(word.fits(by_name)[key] for word in own) >= _ALIKE * fits[named[0]]]
    alike = [key for key in alike if key in whole] or alike
    alike = [key for key in alike if _is_spelt_out(likely[key], text_stems, in_order=True)] or alike
    in_all_labels = {key: sum(word.in_labels[key] for word in said) for key in alike}
    return {key: likely[key] for key in alike if in_all_labels[key] >= _ALIKE * max(in_all_labels.values())}


def _is_named(key: DocumentKey, free: Sequence[_Word], said: Sequence[_Word], *, by_name: bool) -> bool:
    """One ordinary word that is also in a file's name is a topic. A proper name, or two words in a row, is more."""
    runs = (list(run) for is_proper, run in itertools.groupby(said, lambda word: word.is_proper) if is_proper)
    for run in runs:
        has_own_word = any(word in free and key in word.fits(by_name) and not word.is_figure for word in run)
        if has_own_word and 2 * sum(key in word.in_labels for word in run) > len(run):
            return True
    pairs = itertools.pairwise(said)
    return by_name and any(all(word in free and key in word.in_names for word in pair) for pair in pairs)


def _is_spelt_out(document: DocumentName, text_stems: Sequence[str], *, in_order: bool = False) -> bool:
    """Whether the text has all words of its name together. A remark in brackets does not count."""
    (own,) = stems([_REMARK.sub("", PurePath(document.name).stem)])
    runs = (list(text_stems[at : at + len(own)]) for at in range(len(text_stems) - len(own) + 1))
    return bool(own) and any(run == own if in_order else set(run) == set(own) for run in runs)


def _weighed_words(text: str, scope: Mapping[Store, Selection]) -> list[_Word]:
    parts = list(itertools.islice(re.finditer(r"\S+", text), _MOST_WORDS))
    spellings = [_spellings(part[0]) for part in parts]
    joined: list[list[str]] = [[] for _ in parts]
    for at, (left, right) in enumerate(itertools.pairwise(parts)):  # "Best Buy" for BESTBUY.
        if len(pair := [*words(left[0])[-1:], *words(right[0])[:1]]) == 2:
            joined[at].append("".join(pair))
            joined[at + 1].append("".join(pair))
    proper = set(proper_spans(text))
    is_proper = [part.span() in proper for part in parts]
    wanted: dict[Column, list[list[str]]] = {
        "name": [[*own, *pairs] for own, pairs in zip(spellings, joined, strict=True)],
        "about": spellings,
        "opening": [own if counts else [] for own, counts in zip(spellings, is_proper, strict=True)],
    }
    found = {column: _weights(each, column, scope) for column, each in wanted.items()}
    in_names = [name | about for name, about in zip(found["name"], found["about"], strict=True)]
    in_labels = [name | opening for name, opening in zip(in_names, found["opening"], strict=True)]
    follows_the = [False, *(part[0].lower() == "the" for part in parts)]
    said = [
        _Word(*part.span(), spellings[at], is_proper[at], in_names[at], in_labels[at], follows_the[at])
        for at, part in enumerate(parts)
        if spellings[at]
    ]
    return [_by_its_neighbours(word, said[max(0, at - 1) : at + 2]) for at, word in enumerate(said)]


def _by_its_neighbours(word: _Word, around: Sequence[_Word]) -> _Word:
    """Of two years in a question, the one that stands by a document's name is the document's."""
    if not word.is_figure:
        return word
    beside = {key for each in around if not each.is_figure for key in each.in_labels}
    in_names, in_labels = (
        Counter({key: weight if key in beside else weight / 2 for key, weight in weights.items()})
        for weights in (word.in_names, word.in_labels)
    )
    return replace(word, in_names=in_names, in_labels=in_labels)


def _spellings(part: str) -> list[str]:
    """Without the scraps that splitting leaves, such as the "rd" of "53rd"."""
    whole = words(part)
    return [word for word in label_words(part) if word not in stop_words() and (word in whole or len(word) > 2)]


def _weights(
    spellings: Sequence[Sequence[str]], column: Column, scope: Mapping[Store, Selection]
) -> list[Counter[DocumentKey]]:
    weights = weights_in_labels(list(dict.fromkeys(itertools.chain(*spellings))), column, scope)
    return [_highest([weights[word] for word in own]) for own in spellings]


def _highest(weights: Sequence[Counter[DocumentKey]]) -> Counter[DocumentKey]:
    highest = Counter[DocumentKey]()
    for each in weights:
        highest |= each
    return highest


def proper_spans(text: str) -> list[Span]:
    """Of the words that are written as proper names."""
    parts = list(itertools.islice(re.finditer(r"\S+", text), _MOST_WORDS))
    befores = [".", *(part[0] for part in parts)]
    pairs = zip(parts, befores, strict=False)
    return [part.span() for part, before in pairs if _is_proper(part[0], before) and _spellings(part[0])]


def _is_proper(word: str, before: str) -> bool:
    letters = word.lstrip("\"'“‘([")
    own = letters[1:] if before.endswith(_SENTENCE_END) else letters
    return any(each.isupper() for each in own) or any(each.isdigit() for each in letters)
