"""How headers, variables and parameters are written, one to a line, in the window and on the command line."""

import re
from collections.abc import Iterable

from stillroom.connectors.records import Parameter
from stillroom.core.errors import InvalidInput
from stillroom.core.text import shorten

PARAMETER_FORM = "NAME[?][:TYPE][=DEFAULT] DESCRIPTION"
_PARAMETER = re.compile(r'(\w+)(\?)?(?::(\w+))?(?:=("[^"]*"|\S+))?(?:\s+(.*))?')


def read_pairs(lines: Iterable[str], separator: str) -> dict[str, str]:
    parts = [line.partition(separator) for line in lines if line.strip()]
    if not all(found for _, found, _ in parts):
        raise InvalidInput(f"Write each {'header as Name: value' if separator == ':' else 'variable as NAME=value'}.")
    return {name.strip(): value.strip() for name, _, value in parts}


def read_parameter(line: str) -> Parameter:
    """A question mark or a default makes it optional."""
    if not (found := _PARAMETER.fullmatch(line.strip())):
        raise InvalidInput(f"“{shorten(line, 60)}” is not a parameter. Write: {PARAMETER_FORM}")
    name, optional, kind, default, description = found.groups("")
    return Parameter(name, kind or "string", description, not (optional or default), default.strip('"'))


def parameter_line(parameter: Parameter) -> str:
    default = f'"{parameter.default}"' if " " in parameter.default else parameter.default
    head = f"{parameter.name}{'?' * (not parameter.required and not default)}:{parameter.type}"
    return f"{head}{f'={default}' if default else ''} {parameter.description}".strip()
