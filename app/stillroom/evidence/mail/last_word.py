"""Hold an answer from a message against the rest of its thread. What a later message changes is never confirmed."""

from collections.abc import Sequence
from dataclasses import dataclass

from stillroom.core.citation import Citation, Passage
from stillroom.core.mail import MailRole
from stillroom.evidence.checking.facts import Fact, Kind, facts_of
from stillroom.evidence.excerpts import Sentence
from stillroom.evidence.mail.sentences import own_sentences, thread_of, time_of
from stillroom.knowledge.terms import stems

_MOST_EARLIER = 3


@dataclass(frozen=True)
class Course:
    """The sentences of a thread that give something else in the place of what an answer says."""

    earlier: tuple[Sentence, ...] = ()
    later: Sentence | None = None
    """The last one, unless the answer is said again after it."""


def course_of(claim: str, question: str, cited: Sequence[Citation], passages: Sequence[Passage]) -> Course:
    messages = [each.passage for each in cited if each.passage.role and each.passage.subject]
    if not messages:
        return Course()
    source = max(messages, key=time_of)
    same = [each for each in passages if each.role in (MailRole.MESSAGE, MailRole.QUOTE)]
    thread = sorted((each for each in same if thread_of(each) == thread_of(source)), key=time_of)
    people = " ".join(f"{each.envelope.sender} {each.envelope.to}" for each in thread if each.envelope)
    known = set(stems([f"{question} {people} {source.subject}"])[0])
    stated = [fact for each in own_sentences(source) for fact in _telling(each.text, known)]
    said = [fact for fact in stated if any(_agree(fact, each) for each in _telling(f"So {claim}", known))]
    said = [fact for fact in said if fact.kind is not Kind.NAME] or said
    earlier, later = list[Sentence](), None
    for sentence in (each for passage in thread for each in own_sentences(passage)):
        facts, is_later = _telling(sentence.text, known), time_of(sentence.passage) > time_of(source)
        if any(_is_another(each, said) for each in facts):
            later = sentence if is_later else later
            earlier += [sentence] if time_of(sentence.passage) < time_of(source) else []
        elif later and later.passage != sentence.passage and any(_agree(a, b) for a in said for b in facts):
            earlier, later = [*earlier, later], None
    return Course(tuple(earlier[-_MOST_EARLIER:]), later)


def _telling(text: str, known: set[str]) -> list[Fact]:
    """Without the names of the question and of the correspondents."""
    facts = (each for each in facts_of(text) if each.kind in (Kind.AMOUNT, Kind.DATE, Kind.NAME))
    return [each for each in facts if each.kind is not Kind.NAME or not each.parts <= known]


def _agree(one: Fact, other: Fact) -> bool:
    return one.kind is other.kind and (one.equals(other) or other.equals(one))


def _is_another(fact: Fact, said: Sequence[Fact]) -> bool:
    alike = [
        each for each in said if (each.kind, each.unit, ":" in each.text) == (fact.kind, fact.unit, ":" in fact.text)
    ]
    return bool(alike) and not any(_agree(fact, each) for each in alike)
