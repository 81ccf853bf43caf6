"""Fill in Jinja templates, in Jinja's sandbox. What a value says is never read as a template."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any
from urllib.parse import quote

from jinja2 import StrictUndefined, TemplateSyntaxError, Undefined, meta
from jinja2.sandbox import ImmutableSandboxedEnvironment

from stillroom.core.errors import InvalidInput
from stillroom.core.text import shorten
from stillroom.sandbox.limits import MAX_OUTPUT
from stillroom.sandbox.values import from_json, too_large

_ONE_EXPRESSION = re.compile(r"\s*\{\{((?:(?!\{\{|\}\}).)*)\}\}\s*", re.DOTALL)


class _Environment(ImmutableSandboxedEnvironment):
    def getattr(self, obj: Any, attribute: str) -> Any:
        """`order.items` is what the data calls items, and not a method."""
        return obj[attribute] if isinstance(obj, dict) and attribute in obj else super().getattr(obj, attribute)


def _environment(encode: Callable[[str], str]) -> _Environment:
    def as_text(value: Any) -> str:
        return encode(value if isinstance(value, str) else "" if value is None else _as_json(value))

    made = _Environment(undefined=StrictUndefined, finalize=as_text, trim_blocks=True, lstrip_blocks=True)
    made.filters["tojson"] = _as_json  # Jinja's own escapes for HTML.
    return made


def _as_json(value: Any, indent: int | None = None) -> str:
    def plain(other: Any) -> Any:
        if isinstance(other, Undefined):
            return str(other)  # It raises, and says what is undefined.
        if isinstance(other, Iterable):
            return list(other)
        raise InvalidInput("It gives a function or the like, and not a value.")

    return json.dumps(value, ensure_ascii=False, default=plain, indent=indent, allow_nan=False)


_TEXT, _ADDRESS = _environment(str), _environment(lambda text: quote(text, safe=""))


def render(template: Any, state: Mapping[str, Any], as_address: bool = False) -> Any:
    """Every text in it is a template. One that is a single {{ expression }} gives that value, of whatever type.

    In an address, each value is percent-encoded, unless it is the whole address.
    """

    def filled(part: Any) -> Any:
        if isinstance(part, dict):
            return {name: filled(each) for name, each in part.items()}
        if isinstance(part, list):
            return list(map(filled, part))
        if not isinstance(part, str):
            return part
        if single := _ONE_EXPRESSION.fullmatch(part):
            return _TEXT.compile_expression(single[1].strip("-"), undefined_to_none=False)(state)
        pieces, size = [], 0
        for piece in (_ADDRESS if as_address else _TEXT).from_string(part).generate(state):
            pieces.append(piece)
            if (size := size + len(piece)) > MAX_OUTPUT:
                raise too_large()
        return "".join(pieces)

    with _explaining():
        return from_json(_as_json(filled(template)))


def names_in(template: Any) -> set[str]:
    """Those that it needs to be given."""
    if isinstance(template, dict | list):
        return set().union(*map(names_in, template.values() if isinstance(template, dict) else template))
    with _explaining():
        return meta.find_undeclared_variables(_TEXT.parse(template)) if isinstance(template, str) else set()


@contextmanager
def _explaining() -> Iterator[None]:
    try:
        yield
    except InvalidInput:
        raise
    except TemplateSyntaxError as error:
        raise InvalidInput(f"Line {error.lineno} of the template: {shorten(error.message or '', 200)}") from None
    except RecursionError:
        raise InvalidInput("The template is nested too deeply, or calls itself without end.") from None
    except MemoryError:
        raise InvalidInput("The template needs too much memory.") from None
    except Exception as error:
        raise InvalidInput(f"The template fails: {shorten(str(error), 200).rstrip('.')}.") from None
