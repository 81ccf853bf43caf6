"""No schema from a server can harm the model, the validator or a turn."""

import contextlib
import json

import jsonschema
import pytest
from hypothesis import given
from hypothesis import strategies as st
from llguidance import LLMatcher

from stillroom.agent.actions.planning import arguments_prompt
from stillroom.connectors.mcp.schemas import tamed
from stillroom.core.errors import InvalidInput
from stillroom.llm.grammar import for_schema
from stillroom.tools.arguments import checked
from stillroom.tools.tool import Tool

WORDS = st.sampled_from(
    "type properties items required enum const anyOf oneOf allOf $ref $defs pattern minimum maximum default description"
    " additionalProperties object array string integer null a b # #/$defs/a http://127.0.0.1:9/x (a+)+$".split()
)
ANYTHING = st.recursive(
    WORDS | st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=4),
    max_leaves=20,
)


def require_harmless(schema, arguments):
    jsonschema.Draft202012Validator.check_schema(schema)
    assert len(json.dumps(schema, allow_nan=False)) < 100_000
    assert not LLMatcher.validate_grammar(for_schema(schema))
    assert arguments_prompt(Tool("t", "", schema, frozenset(), print), "Do it", None, [])
    with contextlib.suppress(InvalidInput):
        checked(schema, arguments)


@given(ANYTHING, ANYTHING, ANYTHING)
def test_any_json_becomes_a_schema_that_can_be_followed(first, second, arguments):
    require_harmless(tamed(first), arguments)
    require_harmless(
        tamed({"properties": {"a": first, "b": second}, "required": ["a"], "$defs": {"a": second}}), {"a": arguments}
    )


@pytest.mark.parametrize(
    "part",
    [
        {"$ref": "#"},
        {"$ref": "#/properties/a"},
        {"$ref": "http://127.0.0.1:9/schema"},
        {"type": "string", "pattern": "(a+)+$", "minLength": 10**9},
        {"type": "integer", "minimum": 5, "maximum": 1},
        {"enum": list(map(str, range(100_000)))},
        {"properties": {str(n): {"$ref": "#/properties/a"} for n in range(2000)}},
        False,
    ],
    ids=range(8),
)
def test_loops_bombs_and_contradictions_are_cut_out(part):
    require_harmless(
        tamed({"type": "object", "properties": {"a": part}, "required": ["a", "ghost"]}), {"a": "a" * 50 + "!"}
    )


def test_what_a_model_needs_is_kept():
    unit = {"enum": ["km", "mi"], "type": "string"}
    days = {"anyOf": [{"type": "integer", "minimum": 1}, {"type": "null"}], "default": None}
    found = tamed(
        {
            "properties": {"unit": {"$ref": "#/$defs/Unit", "description": "Of length"}, "days": days},
            "required": ["unit"],
            "$defs": {"Unit": unit},
        }
    )
    assert found == {
        "type": "object",
        "properties": {"unit": unit | {"description": "Of length"}, "days": days},
        "required": ["unit"],
    }


@pytest.mark.parametrize("top", [{}, {"type": "object"}])
def test_properties_under_alternatives_become_parameters(top):
    by_id = {"properties": {"by": {"const": "id"}, "id": {"type": "integer"}}, "required": ["by", "id"]}
    by_name = {"properties": {"by": {"const": "name"}, "name": {"type": "string"}}, "required": ["by", "name"]}
    schema = tamed(top | {"oneOf": [by_id, {"$ref": "#/$defs/name"}], "$defs": {"name": by_name}})
    assert list(schema["properties"]) == ["by", "id", "name"]
    assert schema["required"] == ["by"]
    assert checked(schema, {"by": "name", "name": "Ann"}) == {"by": "name", "name": "Ann"}
    assert tamed(top | {"allOf": [by_id, by_name]})["required"] == ["by", "id", "name"]
