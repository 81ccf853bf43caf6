"""The clock, the calculator, UUIDs and JSON."""

import json
import re
import uuid
from collections.abc import Callable
from datetime import datetime, timedelta, timezone, tzinfo
from typing import Any
from zoneinfo import ZoneInfo, available_timezones

from stillroom.builtin.utility import json_values
from stillroom.builtin.utility.arithmetic import calculate
from stillroom.core.citation import CitedText, Mark, Verdict
from stillroom.core.errors import NotFound
from stillroom.core.redaction import redacted
from stillroom.core.text import as_markdown, bullets, counted, fold, loosely, one_line, shorten
from stillroom.evidence.checking.facts import facts_of
from stillroom.tools.arguments import parameters, text, whole
from stillroom.tools.tool import Caller, Effect, Output, Step, Tool

_Work = Callable[[dict[str, Any], Caller], Output]
NOT_GIVEN = "None of these numbers is in your question or in the answer before. See whether they are the right ones."


def utility_tools() -> list[Tool]:
    zone = text("A time zone or a city, such as Europe/Paris, only if the user names a place")
    source = {"type": ["string", "object", "array"], "description": "The JSON text"}
    path = {"type": "string", "description": "The value that is wanted, such as orders[0].total"}
    expression = text("Numbers and signs only, such as (1200 + 75) * 12")
    count = whole("How many", 1, 100)
    return [
        _tool("get_datetime", "Tell the date and time now", parameters(None, {"timezone": zone}), _now),
        _tool("calculator", "Work out a sum that is given in numbers", parameters({"expression": expression}), _sum),
        _tool("uuid_generator", "Make random UUIDs", parameters(None, {"count": count}), _uuids),
        _tool(
            "json_parser",
            "Check JSON text, or take a value from it",
            parameters({"json": source}, {"path": path}),
            _json,
        ),
    ]


def _tool(name: str, description: str, schema: dict[str, Any], work: _Work) -> Tool:
    def prepare(caller: Caller, arguments: dict[str, Any]) -> Step:
        return Step(f"use {name}", lambda: work(arguments, caller))

    return Tool(name, description, schema, frozenset({Effect.NONE}), prepare, shows_only_passages=True, is_extra=True)


def _now(arguments: dict[str, Any], _: Caller) -> Output:
    now = datetime.now().astimezone(zone := _zone(arguments.get("timezone", "local")))
    name = str(zone or now.tzname())
    result = {"iso": now.isoformat(timespec="seconds"), "weekday": f"{now:%A}", "timezone": name}
    return Output(f"It is {now:%A}, {now.day} {now:%B %Y, %H:%M} ({name}).", result, conclusive=True)


def _zone(name: str) -> tzinfo | None:
    if (wanted := loosely(name.strip()).replace(" ", "_")) == "local":
        return None
    if offset := re.fullmatch(
        r"(?:utc|gmt)?_?([+-])(1[0-4]|0?\d)(?::?([0-5]\d))?", wanted
    ):  # Etc/GMT+2 is the reverse.
        return timezone(int(f"{offset[1]}1") * timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0)))
    for known in sorted(available_timezones(), key=lambda each: (fold(each) != wanted, each)):
        if wanted in (fold(known), fold(known.rpartition("/")[2])):
            return ZoneInfo(known)
    raise NotFound(f"There is no time zone “{shorten(name, 60)}”. Give one such as Europe/Paris, or none.")


def _sum(arguments: dict[str, Any], caller: Caller) -> Output:
    value = calculate(expression := arguments["expression"])
    summary = f"{one_line(expression).rstrip('=? ')} {'=' if value.is_exact else '≈'} {value.digits}"
    result, written = {"expression": expression, "result": value.digits, "exact": value.is_exact}, None
    given = f"{caller.typed}\n{caller.asked_before}\n{caller.last_answer.text}"
    if caller.typed and _numbers(expression).isdisjoint(_numbers(given)):  # A model that has none makes some up.
        said = as_markdown(summary)
        written = CitedText(said, marks=(Mark(0, len(said), Verdict.UNCERTAIN, NOT_GIVEN),))
    return Output(summary, result, conclusive=True, written=written)


def _numbers(text: str) -> set[str]:
    """In digits, though they may be spelled out."""
    return {*re.findall(r"\d+", text), *(str(abs(each)) for fact in facts_of(text) for each in fact.written)}


def _uuids(arguments: dict[str, Any], _: Caller) -> Output:
    made = [str(uuid.uuid4()) for _ in range(arguments.get("count", 1))]
    return Output(f"Made {counted(len(made), 'UUID')}.", {"uuids": made}, listing=bullets(made), conclusive=True)


def _json(arguments: dict[str, Any], _: Caller) -> Output:
    given, path = arguments["json"], arguments.get("path", "")
    value = json_values.pick(json_values.parse(given if isinstance(given, str) else json.dumps(given)), path)
    summary = f"The JSON is valid, and {shorten(path, 80) or 'it'} is {json_values.describe(value)}."
    return Output(summary, {"type": json_values.kind_of(value), "value": redacted(value, ())})
