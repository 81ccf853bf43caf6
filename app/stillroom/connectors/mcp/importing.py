"""Read the lists of MCP servers that other apps keep: `mcpServers` in JSON, or `mcp_servers` in YAML."""

import json
import os
import re
import shlex
from pathlib import Path
from typing import Any

from stillroom.connectors.records import AUTO, SSE, STDIO, STREAMABLE, Connection
from stillroom.core.errors import InvalidInput, StillroomError
from stillroom.core.plain_yaml import load_yaml
from stillroom.core.text import shorten, size_in_words
from stillroom.extract.encoding import decode
from stillroom.tools.tool import Origin

MAX_BYTES = 5_000_000
MAX_SERVERS = 200
_MAX_YAML = 200_000
_VARIABLE = re.compile(r"\$\{(?:env:)?(\w+)(?::-([^}]*))?\}")
_KEYS = ("mcpServers", "mcp_servers", "servers")


def read_servers(path: Path) -> tuple[list[Connection], list[str]]:
    """Those that can be tried, and what is wrong with each of the others. Nothing is run."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
        if len(data) > MAX_BYTES:
            raise InvalidInput(f"It is larger than {size_in_words(MAX_BYTES)}.")
        entries = _entries(_parsed(decode(data)))
    except OSError as error:
        raise InvalidInput(f"{path} cannot be read: {error.strerror}.") from None
    except StillroomError as error:
        raise InvalidInput(f"{path.name} cannot be imported. {error}") from None
    servers, problems = dict[str, Connection](), []
    for name, entry in entries:
        try:
            if (server := _server(name, entry, path.resolve().parent)).name in servers:
                raise InvalidInput("Another has the same name.")
            server.check()
            servers[server.name] = server
        except InvalidInput as error:
            problems.append(f"{shorten(name, 60)} was left out. {error}")
    return list(servers.values()), problems


def expanded(text: str) -> str:
    """With each ${NAME} taken from the environment, so that a secret need not be written down."""

    def value(found: re.Match[str]) -> str:
        if (known := os.environ.get(found[1], found[2])) is None:
            raise InvalidInput(f"The variable {found[1]} is not set.")
        return known

    if other := re.search(r"\$\{[^}]*\}", _VARIABLE.sub("", text)):
        raise InvalidInput(f"Only a variable can be filled in, and not {shorten(other[0], 60)}.")
    return _VARIABLE.sub(value, text)


def _parsed(text: str) -> Any:
    try:
        return json.loads(text)
    except RecursionError:
        raise InvalidInput("It is nested too deeply.") from None
    except ValueError as error:
        if text.lstrip().startswith("{") or len(text) > _MAX_YAML:
            raise InvalidInput(f"It is not valid JSON: {error}.") from None
    return load_yaml(text)


def _entries(whole: Any) -> list[tuple[str, Any]]:
    found = next((whole[key] for key in _KEYS if key in whole), None) if isinstance(whole, dict) else None
    if not found or not isinstance(found, dict | list):
        raise InvalidInput("It lists no server under mcpServers or mcp_servers.")
    if len(found) > MAX_SERVERS:
        raise InvalidInput(f"It lists more than {MAX_SERVERS} servers.")
    if isinstance(found, dict):
        return list(found.items())
    return [(str(each.get("name", "")) if isinstance(each, dict) else "", each) for each in found]


def _server(name: str, entry: Any, folder: Path) -> Connection:
    if not isinstance(entry, dict):
        raise InvalidInput("It has no settings.")
    if str(entry.get("disabled")).lower() in ("true", "yes", "on") or str(entry.get("enabled")).lower() in (
        "false",
        "no",
        "off",
    ):
        raise InvalidInput("It is disabled.")
    name = re.sub(r"[^A-Za-z0-9_-]+|_{2,}", "-", name)[:40].strip("-_")
    if url := next((entry[key] for key in ("url", "serverUrl", "httpUrl") if entry.get(key)), None):
        stated = str(entry.get("type") or entry.get("transport") or "").lower()
        style = SSE if stated == SSE else STREAMABLE if "streamable" in stated else AUTO
        return Connection(name, Origin.MCP, style, _text(url), secrets=_pairs(entry.get("headers")))
    given, more = entry.get("command"), entry.get("args") or []
    if not given or not isinstance(more, list):
        raise InvalidInput("It needs a url, or a command with a list of args.")
    if not isinstance(given, list):
        is_whole_line = "args" not in entry and not os.path.exists(_text(given))  # noqa: PTH110 - It never raises.
        given = split_command(_text(given)) if is_whole_line else [given]
    command, place = tuple(map(_text, [*given, *more])), folder / _at_home(_text(entry.get("cwd") or ""))
    return Connection(name, Origin.MCP, STDIO, "", command, str(place), _pairs(entry.get("env")))


def split_command(line: str) -> list[str]:
    """No shell ever sees it."""
    try:
        return shlex.split(line.replace("\\", "\\\\") if os.name == "nt" else line)
    except ValueError:
        raise InvalidInput("The command has a quotation mark that is not closed.") from None


def _pairs(given: Any) -> dict[str, str]:
    if not isinstance(given or {}, dict):
        raise InvalidInput("Its headers and env must be names with values.")
    return {name: text for name, value in (given or {}).items() if (text := _text(value))}


def _text(value: Any) -> str:
    if isinstance(value, dict | list):
        raise InvalidInput("It has a list where text is expected.")
    return expanded(value) if isinstance(value, str) else "" if value is None else json.dumps(value)


def _at_home(path: str) -> Path:
    return Path.home() / path[2:] if path[:2] in ("~", "~/") else Path(path)
