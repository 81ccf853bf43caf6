"""The prompt for a cell. Its examples are read once. Without them, a small model copies out the nearest sentence."""

import json
from collections.abc import Sequence

from stillroom.core.column import Column, ValueKind
from stillroom.evidence.excerpts import Sentence, as_excerpts
from stillroom.llm.model import Message
from stillroom.llm.prompts import instructions

NOT_STATED = "not stated"
_WANTED = {
    ValueKind.TEXT: "Value",
    ValueKind.DATE: "Date",
    ValueKind.AMOUNT: "Amount, with its unit",
    ValueKind.CHOICE: "One of {}",
    ValueKind.LIST: "List of values",
}


def asking_for(column: Column) -> str:
    return f"{column.asked} {_WANTED[column.kind].format(', '.join(column.options))}:"


def cell_prompt(shown: Sequence[Sentence], asked: str) -> list[Message]:
    examples = (each for said, reply in _EXAMPLES for each in (Message("user", said), Message("assistant", reply)))
    return [
        Message("system", instructions("cell")),
        *examples,
        Message("user", f"{as_excerpts(shown)}\n\n{asked}", fixed=0),
    ]


def _value(text: str, kind: ValueKind, question: str, answer: object) -> tuple[str, str]:
    return f"{text}\n\n{asking_for(Column(kind, question))}", json.dumps({"answer": answer})


_EXAMPLES = [
    _value(
        "The inspection was carried out, with the owner present, by Marlow Surveyors, who were new to the site.",
        *(ValueKind.TEXT, "Which firm made this inspection?", "Marlow Surveyors"),
    ),
    _value(
        "The samples were dried for 48 hours, and were then stored in glass jars.",
        *(ValueKind.TEXT, "How long were the samples stored?", NOT_STATED),
    ),
    ("The tenant shall not alter the garden or fell any tree.\n\nDoes this lease forbid pets? Answer Yes or No.", "No"),
    _value(
        "Parts are covered for two years. A fault must be reported no later than ten (10) days after it is found.",
        *(ValueKind.TEXT, "How soon must a fault be reported?", "ten (10) days"),
    ),
    _value(
        "The loan runs for five years. The bank may call it in on 30 days' warning if a payment is missed.",
        *(ValueKind.TEXT, "How much warning is needed to change the interest rate?", NOT_STATED),
    ),
    ("No animal may be kept on the premises.\n\nDoes this lease forbid pets? Answer Yes or No.", "Yes"),
    _value(
        "The claim was filed on the 3rd day of May, 2021, for a broken window and for the loss of two laptops.",
        *(ValueKind.TEXT, "When was this claim filed?", "3rd day of May, 2021"),
    ),
]
