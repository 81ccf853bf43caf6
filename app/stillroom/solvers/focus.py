"""Narrow a reading down for a slow model. The reranker reads a sentence in a hundredth of that model's time."""

from collections.abc import Sequence
from dataclasses import dataclass

from stillroom.evidence.excerpts import Sentence, within
from stillroom.knowledge.language import is_much_not_english
from stillroom.solvers.means import SearchMeans
from stillroom.solvers.reading import Reading, with_context
from stillroom.solvers.tuning import TUNING


@dataclass(frozen=True)
class Focus:
    reading: Reading
    fits: dict[Sentence, float]
    """The reranker's score for each candidate, the best first."""

    @property
    def fit(self) -> float:
        return next(iter(self.fits.values()))

    def first(self, means: SearchMeans) -> tuple[Sentence, ...]:
        """The best sentence and its close rivals, and as much else as the model reads in a moment."""
        best, *others = list(self.fits)[: TUNING.most_in_focus]
        rivals = [
            each for each in others if self.fit < TUNING.answers or self.fits[each] >= self.fit - TUNING.as_likely
        ]
        likely = self._in_context([best, *rivals[:1], *self.reading.best[:1], *rivals])
        needed = within(likely, means.budget.characters(TUNING.focus_tokens))
        more = within(list(dict.fromkeys([*likely, *self.reading.in_context])), means.budget.characters_of_a_moment)
        return tuple(more if len(more) > len(needed) else needed)

    def after(self, shown: Sequence[Sentence], means: SearchMeans) -> tuple[Sentence, ...]:
        """What to read next, if those did not hold the answer."""
        rest = self._in_context([each for each in self.fits if each not in shown])
        return tuple(within(rest, means.budget.characters(TUNING.clause_tokens)))

    def _in_context(self, sentences: Sequence[Sentence]) -> list[Sentence]:
        return with_context(sentences, self.reading.clauses, with_neighbours=False)


def focus_on(reading: Reading, usual: Sequence[Sentence], means: SearchMeans) -> Focus | None:
    """`usual` is what the model would read otherwise. None if it is to read all of that."""
    question = reading.question
    if not (usual and means.rank and means.budget.is_tight and _may_be_narrowed(reading)):
        return None
    if is_much_not_english([question.typed, *(each.text for each in usual)]):
        return None
    candidates = list(dict.fromkeys([*reading.best[: TUNING.reranked], *(each for each in usual if not each.serves)]))
    scores = means.rank(question.topic, list(map(_with_heading, candidates)), means.stop)
    focus = Focus(reading, dict(sorted(zip(candidates, scores, strict=True), key=lambda each: -each[1])))
    # A low score means little if the question builds on the chat, or may be about any document.
    is_plain = question.documents and not question.builds_on
    return focus if is_plain or focus.fit >= TUNING.answers else None


def _may_be_narrowed(reading: Reading) -> bool:
    """Not if the answer may need several documents, or the question names its own clause."""
    return not (reading.is_a_chain or reading.named or len(reading.question.documents) > 1)


def _with_heading(sentence: Sentence) -> str:
    heading = sentence.passage.nearest_heading
    return sentence.text if sentence.text.startswith(heading) else f"{heading}: {sentence.text}"
