"""Have the model word a request about many documents as columns, each with a question for one single document."""

import json
from functools import partial
from typing import Any

from stillroom.core.column import Column, ValueKind
from stillroom.core.text import one_line
from stillroom.evidence.whole.work import Work
from stillroom.llm.model import Message
from stillroom.llm.prompts import instructions

_MOST_COLUMNS = 15
_EXAMPLES = {
    "Add up the fees of all the invoices": [("Fee", "What is the fee?", "amount")],
    "Which of the leases have a pet clause?": [("Pets", "Does this lease have a pet clause?", "yes-no")],
    "Tabulate holder, expiry and conditions for every permit": [
        ("Holder", "Who holds this permit?", "text"),
        ("Expiry", "When does this permit expire?", "date"),
        ("Conditions", "What are the conditions of this permit?", "list"),
    ],
    "Sum these": [("Total", "What is the total amount?", "amount")],
    "Show me the studies that used mice": [("Mice", "Did this study use mice?", "yes-no")],
    "For each claim, give the policy number and whether it was paid": [
        ("Policy number", "What is the policy number?", "text"),
        ("Paid", "Was this claim paid?", "yes-no"),
    ],
}


def columns_for(request: str, work: Work, *, is_one_question: bool) -> list[Column]:
    """If the request `is_one_question` already, the model only says of what kind its answer is."""
    question: dict[str, Any] = {"type": "string", "minLength": 5, "maxLength": 200}
    properties = {
        "title": {"type": "string", "maxLength": 60},
        "question": {"type": "string", "const": request} if is_one_question else question,
        "kind": {"type": "string", "enum": [kind for kind in ValueKind if kind is not ValueKind.CHOICE]},
    }
    column = {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}
    columns = {"type": "array", "items": column, "minItems": 1, "maxItems": 1 if is_one_question else _MOST_COLUMNS}
    schema = {"type": "object", "properties": {"columns": columns}, "required": ["columns"]}
    messages = [Message("system", instructions("columns"))]
    for asked, wanted in _EXAMPLES.items():  # As turns: a small model ignores examples that stand in its instructions.
        reply = {"columns": [dict(zip(properties, each, strict=True)) for each in wanted]}
        messages += [Message("user", asked), Message("assistant", json.dumps(reply))]
    messages.append(Message("user", request, fixed=0))
    written = json.loads(work.once(repr(messages), partial(work.model.fill, messages, schema)))["columns"]
    found = (Column(ValueKind(each["kind"]), one_line(each["question"]), one_line(each["title"])) for each in written)
    return list({each.question: each for each in found}.values())
