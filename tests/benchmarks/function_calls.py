"""Berkeley Function Calling Leaderboard calls, decoded under the grammar and freely, from the same prompt.

python -m tests.benchmarks.function_calls FOLDER MODEL.gguf [COUNT]
"""

import json
import random
import re
import sys
import threading
from collections import Counter
from contextlib import closing
from pathlib import Path

import jsonschema

from stillroom.agent.actions.planning import arguments_prompt
from stillroom.core.errors import StillroomError
from stillroom.llm.local import LocalModel
from stillroom.llm.model import Sampling
from stillroom.tools.tool import Tool

TYPES = {"dict": "object", "float": "number", "tuple": "array"}


def as_json_schema(node):
    schema = {key: value for key, value in node.items() if key not in ("type", "optional")}
    if node.get("type", "any") != "any":
        schema["type"] = TYPES.get(node["type"], node["type"])
    if "items" in node:
        schema["items"] = as_json_schema(node["items"])
    if "properties" in node:
        schema["properties"] = {name: as_json_schema(each) for name, each in node["properties"].items()}
        schema["additionalProperties"] = False
    return schema


def matches(value, wanted):
    """By the leaderboard's rules: each key lists its accepted values, and "" among them lets it be left out."""
    if isinstance(wanted, dict):
        return (
            isinstance(value, dict)
            and value.keys() <= wanted.keys()
            and all(any(matches(value.get(key, ""), each) for each in options) for key, options in wanted.items())
        )
    if isinstance(wanted, list):
        return isinstance(value, list) and len(value) == len(wanted) and all(map(matches, value, wanted))
    if isinstance(wanted, str) and isinstance(value, str):
        return re.sub(r"[ ,./_*^-]", "", value.lower()) == re.sub(r"[ ,./_*^-]", "", wanted.lower())
    return value == wanted


def first_object(text):
    try:
        return json.JSONDecoder().raw_decode(text, text.index("{"))[0]
    except ValueError:
        return None


def freely(model, prompt, schema, stop):
    text = ""
    with closing(model.reply(prompt, Sampling(200), stop)) as pieces:
        for piece in pieces:
            text += piece if isinstance(piece, str) else ""
            if first_object(text) is not None:
                break
    return text


def main(folder, path, count=100):
    def rows(name):
        return list(map(json.loads, (Path(folder) / name).read_text(encoding="utf-8").splitlines()))

    cases = random.Random(0).sample(
        list(zip(rows("simple.jsonl"), rows("simple.answers.jsonl"), strict=True)), int(count)
    )
    tally, stop = Counter(), threading.Event()
    with closing(LocalModel("model", Path(path))) as model:
        ways = {"grammar": model.fill, "free": lambda *arguments: freely(model, *arguments)}
        for case, truth in cases:
            function, wanted = case["function"][0], next(iter(truth["ground_truth"][0].values()))
            schema = as_json_schema(function["parameters"])
            tool = Tool(function["name"], function["description"], schema, frozenset(), prepare=None)
            prompt = arguments_prompt(tool, case["question"][0][-1]["content"], None, ())
            for way, decode in ways.items():
                try:
                    arguments = first_object(decode(prompt, schema, stop))
                except StillroomError as error:
                    arguments = str(error)
                valid = jsonschema.Draft202012Validator(schema).is_valid(arguments)
                tally.update({(way, "valid"): valid, (way, "right"): valid and matches(arguments, wanted)})
                print(case["id"], way, valid, matches(arguments, wanted), arguments, file=sys.stderr, flush=True)
    for way in ways:
        print(f"{way}: {tally[way, 'valid']} valid and {tally[way, 'right']} right, of {len(cases)}")


if __name__ == "__main__":
    main(*sys.argv[1:])
