"""Have the model copy from a request the words that say which messages are meant. Code then checks and applies them."""

import re
import threading
from collections.abc import Sequence

from stillroom.core.periods import period_of
from stillroom.evidence.checking.facts import Kind, facts_of
from stillroom.knowledge.search.conditions import OF_PEOPLE, OF_TIME, Condition
from stillroom.knowledge.terms import words
from stillroom.llm.examples import Examples
from stillroom.llm.model import ChatModel

ABOUT = "about"
_MOST_TOKENS = 50
_WANTED = Examples(
    "Copy the words of each request that say which emails it means: who wrote them, who got them, when they were"
    " sent, and what they are about.",
    "Request",
    "Emails",
    [
        ("List the emails that Kim sent to Lund in March", "Kim: sender | Lund: recipient | date: March"),
        ("When does the audit of Lund's office begin?", "about: audit"),
        (
            "How many letters did Kim get before 3 June 2021 on parking?",
            "Kim: recipient | before: 3 June 2021 | about: parking",
        ),
        ("What did Okoye promise about the lift?", "Okoye: sender | about: lift"),
        ("Which mails have Lund in copy?", "Lund: cc"),
        ("What is to be delivered in October?", "about: delivered"),
        ("Show Kim's messages of 2020. Next: And how many did he receive?", "Kim: recipient"),
        ("How many messages are there?", "any"),
        ("What has Lund heard from Okoye?", "Lund: recipient | Okoye: sender"),
        (
            "What did Iris Lund tell Kim between March and July?",
            "Iris Lund: sender | Kim: recipient | since: March | until: July",
        ),
        ("Which mails came from Okoye? Next: Find the mails of April 2022 by Lund", "date: April 2022 | Lund: sender"),
        ("Count the mails with Okoye as the sender", "Okoye: sender"),
    ],
)
_KEYS = {"sender": "from", "recipient": "to"} | {each: each for each in (*OF_PEOPLE, *OF_TIME, ABOUT)}
"""In the examples a name comes before its part. With the part first, a small model drops or swaps names."""
_PREPOSITION = re.compile(r"^(?:in|on|of|during) ", re.IGNORECASE)


def wanted_by(request: str, before: str, model: ChatModel, stop: threading.Event) -> list[Condition]:
    """`before` is the question that a follow-up may build on. A condition in words that neither has is dropped."""
    asked = f"{before} Next: {request}" if before else request
    said, found = set(words(asked)), []
    for piece in _WANTED.write(model, asked, _MOST_TOKENS, stop).split("|"):
        key, _, value = (each.strip() for each in piece.partition(":"))
        key, value = (key, value) if key in _KEYS else (value, key)
        if key in _KEYS and words(value) and said.issuperset(words(value)) and not (key == ABOUT and period_of(value)):
            found.append((_KEYS[key], _whole_date(_PREPOSITION.sub("", value), request) if key in OF_TIME else value))
    return list(dict.fromkeys(found))


def _whole_date(copied: str, request: str) -> str:
    """A small model copies a month and drops its year."""
    having = [each for each in _dates_in(request) if set(words(copied)) <= set(words(each))]
    return having[0] if len(having) == 1 else copied


def periods_left_out(request: str, wanted: Sequence[Condition]) -> list[Condition]:
    """Those that a request for a list names, and that the model has not copied."""
    copied = set(words(" ".join(value for _, value in wanted)))
    return [("date", each) for each in _dates_in(request) if copied.isdisjoint(words(each))]


def _dates_in(request: str) -> list[str]:
    return [each.text for each in facts_of(request) if each.kind in (Kind.DATE, Kind.YEAR)]


def is_usable(condition: Condition) -> bool:
    key, value = condition
    return key in OF_PEOPLE or (key in OF_TIME and period_of(value) is not None)
