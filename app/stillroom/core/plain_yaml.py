"""Read YAML that a person has written, and write YAML for one to read."""

import json
import re
from typing import Any

from stillroom.core.errors import InvalidInput
from stillroom.core.text import one_line

_JSON_WORD = re.compile(r"true|false|null|-?(0|[1-9]\d{0,17})(\.\d{1,17}(e[+-]\d\d?)?)?")
_DEEPEST = 30


def load_yaml(text: str, first_line: int = 1, *, typed: bool = False) -> Any:
    """Every value is text, so that `no` and `010` stay as written. An alias is refused, as it can multiply.

    If it is `typed`, what JSON would take for a number, true, false or null is that.
    """
    import yaml

    def value_of(node: Any) -> Any:
        if isinstance(node, yaml.SequenceNode):
            return list(map(value_of, node.value))
        if isinstance(node, yaml.ScalarNode):
            if not (typed or node.style) and node.value in ("null", "~"):
                return ""
            is_word = typed and not node.style and _JSON_WORD.fullmatch(node.value or "null")
            return json.loads(node.value or "null") if is_word else node.value
        found = {}
        for key, value in node.value:
            line = key.start_mark.line + first_line
            if not isinstance(key, yaml.ScalarNode):
                raise InvalidInput(f"In line {line}, a value that begins with {{{{ needs quotation marks around it.")
            if key.value in found:
                raise InvalidInput(f"In line {line}, “{one_line(key.value)[:40]}” is there a second time.")
            found[key.value] = value_of(value)
        return found

    try:
        depth = 0
        for event in yaml.parse(text):
            if isinstance(event, yaml.AliasEvent):
                raise InvalidInput("Its YAML has an alias (*name). Write the value out, or put it in quotes.")
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            if depth > _DEEPEST:
                raise InvalidInput("Its YAML is nested too deeply.")
        top = yaml.compose(text, yaml.BaseLoader)
        return None if top is None else value_of(top)
    except (yaml.YAMLError, ValueError) as error:  # Its own message quotes the line, which may hold a secret.
        mark, problem = getattr(error, "problem_mark", None), getattr(error, "problem", None) or "a stray character"
        place = f" in line {mark.line + first_line}" if mark else ""
        raise InvalidInput(f"It is not valid YAML{place}: {one_line(problem)}.") from None


def dump_yaml(value: Any) -> str:
    """Text of several lines is written as it is."""
    import yaml

    def text(dumper: Any, each: str) -> Any:
        return dumper.represent_scalar("tag:yaml.org,2002:str", each, style="|" if "\n" in each else None)

    plain = type("Plain", (yaml.SafeDumper,), {"ignore_aliases": lambda *_: True})
    yaml.add_representer(str, text, plain)
    return str(yaml.dump(value, Dumper=plain, sort_keys=False, allow_unicode=True, width=120)).removesuffix("...\n")
