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
        ("List the emails that Kim sent to Lund in March", "from: Kim | to: Lund | date: March"),
        ("When does the audit of Lund's office begin?", "about: audit"),
        (
            "How many letters did Kim get before 3 June 2021 on parking?",
            "to: Kim | before: 3 June 2021 | about: parking",
        ),
        ("What did Okoye promise about the lift?", "from: Okoye | about: lift"),
        ("Which mails have Lund in copy?", "cc: Lund"),
        ("What is to be delivered in October?", "about: delivered"),
        ("Show Kim's messages of 2020. Next: And how many did he receive?", "to: Kim"),
        ("How many messages are there?", "any"),
        ("What did Eva Lund tell Kim between March and July?", "from: Eva Lund | to: Kim | since: March | until: July"),
        ("Which mails came from Okoye? Next: Find the mails of April 2022 by Lund", "from: Lund | date: April 2022"),
        ("Count the mails with Okoye as the sender", "from: Okoye"),
    ],
)
_PARTS = {"wrote": "from", "received": "to", "copied": "cc"}
_PART_OF = Examples(
    "Say whether the person wrote the emails that each request means, received them, or was copied on them.",
    "Request",
    "Part",
    [
        ("Which letters reached Kim? (Kim)", "received"),
        ("Everything that Okoye has posted this week (Okoye)", "wrote"),
        ("Count what went to Lund in cc (Lund)", "copied"),
        ("What did we tell Eva about the move? (Eva)", "received"),
        ("What did Eva tell us about the move? (Eva)", "wrote"),
        ("Mails addressed to the bank (the bank)", "received"),
        ("Did Lund ever answer? (Lund)", "wrote"),
    ],
)
_PREPOSITION = re.compile(r"^(?:in|on|of|during) ", re.IGNORECASE)


def wanted_by(request: str, before: str, model: ChatModel, stop: threading.Event) -> list[Condition]:
    """`before` is the question that a follow-up may build on. A condition in words that neither has is dropped."""
    asked = f"{before} Next: {request}" if before else request
    said, found = set(words(asked)), []
    for piece in _WANTED.write(model, asked, _MOST_TOKENS, stop).split("|"):
        key, _, value = (each.strip() for each in piece.partition(":"))
        if key in (*OF_PEOPLE, *OF_TIME, ABOUT) and words(value) and said.issuperset(words(value)):
            found.append((key, _PREPOSITION.sub("", value) if key in OF_TIME else value))
    if len(people := [each for each in found if each[0] in OF_PEOPLE]) == 1:  # Asked apart, it errs less often.
        part = _PART_OF.choose(model, f"{request} ({people[0][1]})", [*_PARTS, "none"], stop)
        found[found.index(people[0])] = _PARTS.get(part, people[0][0]), people[0][1]
    return list(dict.fromkeys(found))


def periods_left_out(request: str, wanted: Sequence[Condition]) -> list[Condition]:
    """Those that a request for a list names, and that the model has not copied."""
    copied = set(words(" ".join(value for _, value in wanted)))
    named = (each.text for each in facts_of(request) if each.kind in (Kind.DATE, Kind.YEAR))
    return [("date", each) for each in named if copied.isdisjoint(words(each))]


def is_usable(condition: Condition) -> bool:
    key, value = condition
    return key in OF_PEOPLE or (key in OF_TIME and period_of(value) is not None)
