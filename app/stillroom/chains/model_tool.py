"""The tool behind a chain's model step."""

import json
from contextlib import closing
from typing import Any

from stillroom.agent.specs.skills import Skills
from stillroom.connectors.mcp.schemas import tamed
from stillroom.core.errors import InvalidInput
from stillroom.core.redaction import redacted
from stillroom.core.text import printable
from stillroom.evidence.finder import Finder
from stillroom.llm.model import Ending, Message, Sampling
from stillroom.tools.arguments import TYPES, parameters, text, whole
from stillroom.tools.tool import Caller, Effect, Output, Step, Tool

LANGUAGE_MODEL = "language_model"
USUAL_TOKENS, MAX_TOKENS = 600, 4000


def model_tool(finder: Finder, skills: Skills) -> Tool:
    def prepare(caller: Caller, arguments: dict[str, Any]) -> Step:
        taught = (skills.find(caller.principal, name).instructions for name in arguments.get("skills", ()))
        messages = [Message("system", arguments["system"])] if "system" in arguments else []
        messages.append(Message("user", "\n\n".join(filter(None, [arguments["prompt"], *taught]))))
        schema = as_schema(arguments["schema"]) if "schema" in arguments else None

        def run() -> Output:
            model = finder.model(caller)
            context = model.load(caller.stop).context
            if (length := model.count(messages, caller.stop)) > context - 50:
                raise InvalidInput(
                    f"The prompt has {length:,} tokens, and the model reads {context:,} with its answer."
                )
            if schema:
                value = json.loads(
                    model.fill(messages, parameters({"value": schema}) if _is_wrapped(schema) else schema, caller.stop)
                )
                return Output(
                    "The model answered.", {"value": redacted(value["value"] if _is_wrapped(schema) else value, ())}
                )
            sampling = Sampling(arguments.get("max_tokens", USUAL_TOKENS))
            with closing(model.reply(messages, sampling, caller.stop)) as reply:
                pieces = list(reply)
            answer = printable("".join(piece for piece in pieces if isinstance(piece, str))).strip()
            cut = any(isinstance(piece, Ending) and piece.cut_off for piece in pieces)
            return Output("The model answered.", {"text": answer}, notices=("The model's answer was cut off.",) * cut)

        return Step("ask the model", run)

    optional = {"system": text("Who it is"), "skills": {"type": "array", "items": text("A skill")}}
    optional |= {"schema": {"type": "object"}, "max_tokens": whole("The longest answer", 1, MAX_TOKENS)}
    schema, effects = parameters({"prompt": text("What to ask")}, optional), frozenset({Effect.NONE})
    return Tool(
        LANGUAGE_MODEL,
        "Ask the chat model, for a chain",
        schema,
        effects,
        prepare,
        listed=False,
        shows_only_passages=True,
    )


def as_schema(given: Any) -> dict[str, Any]:
    """From a JSON Schema, or from names with their types or their possible values."""
    if not isinstance(given, dict) or not given:
        raise InvalidInput("A schema is a JSON Schema, or names with their types.")
    if not ("properties" in given or "items" in given):
        if wrong := [name for name, kind in given.items() if not isinstance(kind, list | dict) and kind not in TYPES]:
            raise InvalidInput(
                f"In the schema, the type of {wrong[0]} must be a list of values, or one of: {', '.join(TYPES)}."
            )
        kinds = {
            n: k if isinstance(k, dict) else {"enum" if isinstance(k, list) else "type": k} for n, k in given.items()
        }
        given = parameters(kinds)
    return dict(tamed({"properties": {"value": given}, "$defs": given.get("$defs")})["properties"]["value"])


def _is_wrapped(schema: dict[str, Any]) -> bool:
    """A model fills in only objects."""
    return schema.get("type") != "object"
