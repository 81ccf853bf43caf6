"""A question on messages. The model reads the thread in the order of time, with who wrote what and when."""

from collections.abc import Sequence
from dataclasses import replace

from stillroom.core.citation import Passage
from stillroom.core.mail import MailRole
from stillroom.evidence.checking.facts import Kind, facts_of
from stillroom.evidence.excerpts import Sentence, context_of, rank_sentences, within
from stillroom.evidence.mail.sentences import own_sentences, thread_of, time_of
from stillroom.evidence.mail.wanted import is_usable, wanted_by
from stillroom.knowledge.search.conditions import Condition, as_query
from stillroom.llm.examples import Examples
from stillroom.solvers.findings import Excerpts, Finding, Form, Missing
from stillroom.solvers.means import Means
from stillroom.solvers.question import Question
from stillroom.solvers.steps import Stage, Steps, Working
from stillroom.solvers.tuning import TUNING

_BEST_SENTENCES, _THREADS, _MESSAGES_OF_A_THREAD = 3, 2, 30
_OF_THE_OUTCOME = Examples(
    "Say whether each question asks how a matter stands in the end, rather than what somebody once said or did.",
    "Question",
    "Outcome",
    [
        ("What rent did we settle on?", "Yes"),
        ("What rent did Lund propose at first?", "No"),
        ("Who brought up the idea of a move?", "No"),
        ("When is the audit?", "Yes"),
        ("Why did Kim object?", "No"),
        ("Where will the training be held?", "Yes"),
        ("What date was planned before the change?", "No"),
        ("How many desks are on order?", "Yes"),
    ],
)


def is_on_mail(question: Question) -> bool:
    """Its best passage is a message's own, and it does not name other documents."""
    named = {each.id for each in question.documents} if question.topic != question.typed else set()
    return any(each.role and (not named or each.document_id in named) for each in question.found[:1])


def solve(question: Question, form: Form, means: Means) -> Steps[Finding]:
    yield Stage("Choosing sentences")
    conditions = _conditions(question, means)
    narrowed = (yield from _search(conditions, question.wordings[-1], means)) if conditions else ()
    best = _best(question, [*narrowed, *question.found], means)
    own = _best(question, narrowed, means)[:_BEST_SENTENCES]
    leading = list(dict.fromkeys([*own[:1], *best[:_BEST_SENTENCES], *own]))
    yield Working("Reading the thread")
    threads: list[Passage] = []
    subjects = {thread_of(each.passage): each.passage.subject for each in leading if each.passage.subject}
    for subject in list(subjects.values())[:_THREADS]:
        found = yield from _search([("subject", subject)], question.topic, means)
        found = [each for each in found if each.role in (MailRole.MESSAGE, MailRole.QUOTE)]
        threads += sorted(found, key=time_of, reverse=True)
    in_order = [*leading, *(each for passage in threads for each in own_sentences(passage))]
    in_order = list(
        dict.fromkeys(part for each in in_order for part in (each, *context_of(each, with_neighbours=False)))
    )
    if not (shown := tuple(within(in_order, means.budget.characters(TUNING.thread_tokens)))):
        return Missing()
    odds = _OF_THE_OUTCOME.odds_of_yes(means.model, question.typed, means.stop)
    wants_the_last = form is Form.SENTENCE and (odds is None or odds >= 1 / 2)
    further = within([each for each in best if each not in shown], means.budget.characters(TUNING.clause_tokens))
    excerpts = Excerpts(shown, form, form in (Form.SENTENCE, Form.VERDICT), tuple(further), Missing(shown))
    return replace(excerpts, form=Form.OUTCOME, thread=tuple(threads)) if wants_the_last else excerpts


def _conditions(question: Question, means: Means) -> list[Condition]:
    """The model is asked only if the question has a name or a date."""
    if not any(each.kind in (Kind.NAME, Kind.DATE, Kind.YEAR) for each in facts_of(question.typed)):
        return []
    return list(filter(is_usable, wanted_by(question.typed, "", means.model, means.stop)))


def _search(conditions: Sequence[Condition], topic: str, means: Means) -> Steps[Sequence[Passage]]:
    return (yield from means.library.search(f"{as_query(conditions)} {topic}", _MESSAGES_OF_A_THREAD)).citations


def _best(question: Question, passages: Sequence[Passage], means: Means) -> list[Sentence]:
    if not (passages := list({each.identity: each for each in passages}.values())):
        return []
    own = {each for passage in passages for each in own_sentences(passage)}
    ranked = rank_sentences(question.wordings, passages, means.embedder_for(passages), means.stop, with_context=False)
    return [each for each in ranked if each in own]
