"""Have the model write a query, under a grammar that has only this table's columns."""

import itertools
import json
import re
import threading
from collections.abc import Sequence

from stillroom.core.text import shorten
from stillroom.evidence.checking.facts import facts_of
from stillroom.evidence.tables.columns import Column
from stillroom.knowledge.terms import stems, stop_words
from stillroom.llm.model import ChatModel, Message
from stillroom.llm.prompts import instructions

_MOST_COLUMNS = 24


def is_sql(text: str) -> bool:
    return bool(
        re.match(r"\s*(?:SELECT|WITH)\b.*\bFROM\b", text, re.DOTALL)
        or re.match(r"(?is)\s*(?:select|with)\b.*\bfrom data\b", text)
    )


def write_sql(model: ChatModel, question: str, columns: Sequence[Column], stop: threading.Event) -> str:
    asked, *names = map(set, stems([question, *(column.name for column in columns)]))
    wanted = sorted(range(len(columns)), key=lambda at: not asked & names[at])[:_MOST_COLUMNS]
    columns = [columns[at] for at in sorted(wanted)]
    request = f"Columns: {', '.join(map(_described, columns))}\nQuestion: {shorten(question, 600)}"
    schema = {
        "type": "object",
        "properties": {"sql": {"type": "string", "pattern": _pattern(columns, question)}},
        "required": ["sql"],
    }
    messages = [Message("system", instructions("sql")), Message("user", request, fixed=0)]
    return str(json.loads(model.fill(messages, schema, stop))["sql"])


def _described(column: Column) -> str:
    examples = ", ".join(f"'{example}'" for example in column.examples)
    return f"{column.name} ({column.kind}{f', such as {examples}' if examples else ''})"


def _tests(columns: Sequence[Column], question: str, numbers: str) -> str:
    """A small model invents conditions. So each can hold only what the question says, or a value of the column's."""
    years = "|".join(re.findall(r"\b(?:19|20)\d\d\b", question))
    written = [word for word in re.findall(r"\w[\w@.-]*\w", question) if word.lower() not in stop_words()]
    phrases = "|".join(_literal(text) for text in (*written, *map(" ".join, itertools.pairwise(written))))
    tests = []
    for column in columns:
        day = f"'({years})(-[0-9]{{2}}){{0,2}}"
        bound = {"number": numbers, "date": years and f"{day}'"}.get(column.kind)
        values = "|".join(_literal(value) for value in column.examples)
        ways = [
            "IS (NOT )?NULL",
            bound and f"(=|!=|<|<=|>|>=) ({bound})|BETWEEN ({bound}) AND ({bound})",
            column.kind == "date" and years and f"LIKE {day}%'",
            values and f"(=|!=) '({values})'",
            column.kind == "text" and phrases and f"(NOT )?LIKE '%({phrases})%'",
        ]
        tests.append(f"{column.name} ({'|'.join(str(way) for way in ways if way)})")
    return f"({'|'.join(tests)})"


def _literal(text: str) -> str:
    return re.sub(r"[\\.^$|?*+()\[\]{}]", r"\\\g<0>", text.replace("'", "''"))


def _pattern(columns: Sequence[Column], question: str) -> str:
    column = f"({'|'.join(each.name for each in columns)})"
    value = f"{column}( [-+*/] {column})?"
    measure = rf"(COUNT\(\*\)|COUNT\((DISTINCT )?{column}\)|(SUM|AVG|MIN|MAX)\({value}\))"
    figures = {f"{number:f}" for fact in facts_of(question) for number in fact.written}
    numbers = "|".join(map(_literal, sorted(figures | {"0"})))
    item, test = f"({measure}|{value})", _tests(columns, question, numbers)
    return (
        rf"^SELECT (\*|(DISTINCT )?{item}(, {item}){{0,4}}) FROM data( WHERE {test}( (AND|OR) {test}){{0,3}})?"
        rf"( GROUP BY {column}(, {column})?( HAVING {measure} [<=>] ({numbers}|1))?)?"
        rf"( ORDER BY {item}( ASC| DESC)?)?( LIMIT [1-9][0-9]{{0,3}})?$"
    )
