"""Find the sentences that bear on a question, the most useful first. No chat model has a part in this."""

import itertools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from stillroom.core.citation import Passage
from stillroom.core.naming import DocumentName
from stillroom.core.papers import reports_on_others
from stillroom.evidence.excerpts import Sentence, context_of, rank_sentences, within
from stillroom.solvers.findings import Missing
from stillroom.solvers.library import Clause, Searched
from stillroom.solvers.means import SearchMeans
from stillroom.solvers.question import Question
from stillroom.solvers.steps import Stage, Steps
from stillroom.solvers.tuning import TUNING

_CLAUSES_LOOKED_UP = 16
_LINKS_FROM = 3
"""Of each document, so many of the best sentences may lead to another."""


@dataclass(frozen=True)
class Reading:
    best: tuple[Sentence, ...]
    """The candidates alone, in order."""
    clauses: dict[Sentence, Clause]
    """Of the first of them."""
    in_context: tuple[Sentence, ...]
    """The same, each followed by what it needs in order to make sense."""
    least_tokens: float
    """How much of that a model has to read."""
    question: Question
    searched: tuple[Searched, ...] = ()
    """The documents that the question is about."""
    named: tuple[Clause, ...] = ()
    """The clauses that it names by their number, or the abstract of a paper that it asks about as a whole."""
    is_a_chain: bool = False
    """It goes on in documents that those name, so the answer may stand in no one sentence."""

    @property
    def topic(self) -> str:
        return self.searched[0].topic if self.searched else self.question.topic

    @property
    def gap(self) -> str:
        """What was not read of its documents."""
        return next((f"{each.document.name}: {each.gap}" for each in self.searched if each.gap), "")

    def first(self, means: SearchMeans) -> tuple[Sentence, ...]:
        return tuple(within(self.in_context, means.budget.characters(self.least_tokens)))

    def after(self, shown: Sequence[Sentence], means: SearchMeans) -> tuple[Sentence, ...]:
        """What to read next, if those did not hold the answer."""
        rest = with_context((each for each in self.best if each not in shown), self.clauses, with_neighbours=False)
        return tuple(within(rest, means.budget.characters(TUNING.clause_tokens)))

    def clause_of(self, sentence: Sentence) -> Clause:
        return self.clauses.get(sentence) or Clause(tuple(sentence.paragraph))

    def missing(self, read: Sequence[Sentence]) -> Missing:
        searched = tuple((each.document, each.pages) for each in self.searched)
        nearest = self.clause_of(self.best[0]) if self.best else None
        return Missing(tuple(dict.fromkeys(read)), searched, nearest, self.question.likelier_document, self.gap)


def read_for(question: Question, means: SearchMeans) -> Steps[Reading]:
    """Each of its documents is searched apart, so that none crowds out another. Then those that they lead to."""
    yield Stage("Choosing sentences")
    apart = question.documents if len(question.documents) <= TUNING.documents_searched_apart else ()
    searched = []
    for document in apart:
        searched.append((yield from _search(document, question.topic, means)))
    own = [_best_in(each, question, means) for each in searched]
    others = [each for each in question.found if all(each.document_id != document.id for document in apart)]
    rest = _ranked(question.wordings, others, means, passage_weight=1, keyword_weight=0.5)
    linked = [] if question.is_confined else (yield from _linked(question, [*own, rest], means))
    groups = [*own, *linked, *_by_document(rest)] if own or linked else [rest]
    best = interleaved(groups)
    clauses = means.library.clauses_around(best[:_CLAUSES_LOOKED_UP])
    likeliest = [each.id for each in apart] or [each.passage.document_id for each in best[:1] if each.passage.source_id]
    named = tuple(each for id in likeliest for each in means.library.clauses_named_in(question.typed, id))
    named = named or tuple(filter(None, (_abstract(each, means) for each in own)))
    asked_for = [each for clause in named for each in clause.sentences]
    in_context = with_context(best, clauses, with_neighbours=len(groups) == 1)
    least = TUNING.several_tokens if len(groups) > 1 else TUNING.clause_tokens if own else _by_sureness(rest)
    best, in_context = (list(dict.fromkeys([*asked_for, *each])) for each in (best, in_context))
    return Reading(tuple(best), clauses, tuple(in_context), least, question, tuple(searched), named, bool(linked))


def best_of(wordings: Sequence[str], passages: Sequence[Passage], means: SearchMeans) -> tuple[Sentence, ...]:
    """What to read of passages that a tool has returned, and that need not be the library's."""
    ranked = rank_sentences(wordings, passages, means.embedder_for(passages), means.stop) if passages else []
    return tuple(within(ranked, means.budget.characters(_by_sureness(ranked))))


def with_context(best: Iterable[Sentence], clauses: dict[Sentence, Clause], *, with_neighbours: bool) -> list[Sentence]:
    found: list[Sentence] = []
    for rank, sentence in enumerate(best):
        lead_in = clauses[sentence].lead_in[-1:] if sentence in clauses else ()
        found += [sentence, *(replace(each, serves=True) for each in lead_in)]
        found += context_of(sentence, with_neighbours=with_neighbours and rank < TUNING.with_neighbours)
    return list(dict.fromkeys(found))


def interleaved(groups: Iterable[Sequence[Sentence]]) -> list[Sentence]:
    """The best of each group, then the second best, and so on; each sentence once."""
    return list(dict.fromkeys(filter(None, itertools.chain.from_iterable(itertools.zip_longest(*groups)))))


def _search(document: DocumentName, topic: str, means: SearchMeans) -> Steps[Searched]:
    count = TUNING.passages_of_a_document * (TUNING.further if means.budget.looks_further else 1)
    return (yield from means.library.search_document(document, topic, count))


def _best_in(searched: Searched, question: Question, means: SearchMeans) -> list[Sentence]:
    """What a paper reports of other work comes last."""
    ranked = _ranked([searched.topic, *question.wordings[1:]], searched.passages, means)
    return sorted(ranked, key=lambda each: bool(each.passage.record) and not each.row and reports_on_others(each.text))


def _abstract(best: Sequence[Sentence], means: SearchMeans) -> Clause | None:
    if not (best and best[0].passage.record) or max(each.similarity for each in best) >= TUNING.whole_paper_similarity:
        return None
    abstract = means.library.abstract(best[0].passage.document_id)
    return abstract if abstract.sentences else None


def _ranked(
    wordings: Sequence[str],
    passages: Sequence[Passage],
    means: SearchMeans,
    passage_weight: float = TUNING.passage_weight,
    keyword_weight: float = TUNING.keyword_weight,
) -> list[Sentence]:
    if not passages:
        return []
    weights = passage_weight, keyword_weight
    return rank_sentences(
        wordings, passages, means.embedder_for(passages), means.stop, with_context=False, weights=weights
    )


def _linked(
    question: Question, groups: Sequence[Sequence[Sentence]], means: SearchMeans
) -> Steps[list[list[Sentence]]]:
    """The best sentences of the documents whose names stand in the best sentences so far."""
    leading = [each for group in groups for each in group[:_LINKS_FROM] if each.passage.source_id]
    known = {*(each.id for each in question.documents), *(each.passage.document_id for each in leading[:1])}
    targets: dict[DocumentName, None] = {}
    for sentence in leading[: 2 * _LINKS_FROM]:
        for mention in means.library.mentions(sentence.text, in_source=sentence.passage.source_id):
            is_clear = mention.is_whole_name and mention.is_proper and len(mention.documents) == 1
            if is_clear and mention.documents[0].id not in {*known, sentence.passage.document_id}:
                targets[mention.documents[0]] = None
    found = []
    for document in list(targets)[: 2 * TUNING.linked_documents]:
        searched = yield from _search(document, question.topic, means)
        if best := _best_in(searched, question, means):
            found.append(best)
    return sorted(found, key=lambda best: -max(each.similarity for each in best))[: TUNING.linked_documents]


def _by_document(ranked: Sequence[Sentence]) -> list[list[Sentence]]:
    ids = dict.fromkeys(each.passage.document_id for each in ranked)
    return [[each for each in ranked if each.passage.document_id == id] for id in ids]


def _by_sureness(ranked: Sequence[Sentence]) -> float:
    best = max((each.similarity for each in ranked), default=0)
    doubt = (TUNING.sure_similarity - best) / (TUNING.sure_similarity - TUNING.unsure_similarity)
    return TUNING.sure_tokens + min(1, max(0, doubt)) * (TUNING.clause_tokens - TUNING.sure_tokens)
