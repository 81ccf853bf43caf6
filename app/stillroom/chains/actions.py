"""The kinds of action: Stillroom's own, and those of installed packages."""

import functools
from importlib.metadata import entry_points
from typing import Any, cast

from stillroom.builtin.databases import QUERY_POSTGRES, QUERY_SQLITE
from stillroom.builtin.files.reading import MAX_WHOLE_CHARACTERS
from stillroom.builtin.script import RUN_JAVASCRIPT
from stillroom.builtin.web_requests import CRAWL_SITE, HTTP_REQUEST, METHODS
from stillroom.chains.definition import LOOP, PARALLEL
from stillroom.chains.kinds import Doing, Field, Form, Kind, Settings
from stillroom.chains.model_tool import LANGUAGE_MODEL, MAX_TOKENS
from stillroom.core.amounts import Mark, readings
from stillroom.core.errors import InvalidInput
from stillroom.core.text import shorten
from stillroom.evidence.tables.service import MOST_ROWS
from stillroom.network.crawling import MAX_DEPTH, MAX_PAGES
from stillroom.solvers.library import SEARCH
from stillroom.tools.tool import Tool

EXTENSIONS = "stillroom.actions"
"""The entry points whose values are a `Tool` each. Its parameters become the action's settings."""
MAX_ROUNDS = 50
_LARGEST_EXACT = 10**15
_ENGINES = {"duckduckgo": "web_search", "wikipedia": "wikipedia", "azure": "azure_web_search"}
_ENGINES |= {name: f"{name}_search" for name in ("tavily", "brave", "serper")}


def _model(doing: Doing) -> Any:
    result = doing.call(doing.settings)
    return result.get("value", result.get("text"))


def _typed(cell: str) -> str | int | float:
    """A query writes a number plainly. What is written otherwise was text, such as a code."""
    amount = readings(cell).get(Mark.POINT)
    is_number = amount and f"{amount.value:f}" == cell and abs(amount.value) < _LARGEST_EXACT
    return (float(cell) if "." in cell else int(cell)) if is_number else cell


def _records(result: dict[str, Any]) -> dict[str, Any]:
    rows = [list(map(_typed, row)) for row in result["rows"]]
    records = [dict(zip(result["columns"], row, strict=True)) for row in rows]
    return {"sql": result["sql"], "columns": list(result["columns"]), "rows": rows, "records": records}


def _dataset(doing: Doing) -> Any:
    if name := doing.settings.get("dataset"):
        return [dict(case.inputs) for case in doing.chain.datasets[name]]
    result = doing.call({"document": doing.settings["document"], "question": "SELECT * FROM data"})
    if result["rows_read"] > len(result["rows"]):
        raise InvalidInput(f"It has more than {MOST_ROWS:,} rows. Use a table query instead.")
    return _records(result)["records"]


def _file(doing: Doing) -> str:
    if "path" in doing.settings:
        return str(doing.call({"path": doing.settings["path"], "whole": True})["text"])
    parts, start = list[str](), cast(int | None, 0)
    while start is not None:
        result = doing.call({"document": doing.settings["document"], "offset": start, "max_chars": 40_000})
        if result["total_chars"] > MAX_WHOLE_CHARACTERS:
            raise InvalidInput(f"It has more than {MAX_WHOLE_CHARACTERS:,} characters, which is the limit.")
        parts.append(result["text"])
        start = result["next_offset"]
    return "".join(parts)


def _table_tool(settings: Settings) -> str:
    return QUERY_SQLITE if "sqlite" in settings else QUERY_POSTGRES if "postgres" in settings else "query_table"


def _table(doing: Doing) -> dict[str, Any]:
    given = dict(doing.settings)
    if "document" in given:
        if "parameters" in given:
            raise InvalidInput("A document's table takes no parameters.")
        return _records(doing.call({"document": given["document"], "question": given.get("sql") or given["question"]}))
    return _records(doing.call({"path": given.pop("sqlite", None), "database": given.pop("postgres", None), **given}))


def _search(doing: Doing) -> Any:
    given = doing.settings
    return doing.call({"query": given["query"], "sourceIds": given.get("sources"), "topK": given.get("count")})[
        "passages"
    ]


def _tool(doing: Doing) -> Any:
    """Another chain gives its output."""
    if not isinstance(arguments := doing.settings.get("arguments", {}), dict):
        raise InvalidInput("Its arguments must be names with values.")
    result = doing.call(arguments)
    return result["output"] if result.keys() == {"chain", "version", "output"} else result


_QUERY, _URL = Field("query", Form.LINE, required=True), Field("url", Form.ADDRESS, "Values are encoded", True)
_DOCUMENT = Field("document", Form.LINE, "A document of the library")
_OWN = (
    Kind(
        "model",
        "Language model",
        "Gives text, or with a schema, an object.",
        (
            Field("prompt", Form.TEXT, required=True),
            Field("system", Form.LINE, "Who the model is"),
            Field("skills", Form.NAMES, "Whose instructions it follows"),
            Field("schema", Form.DATA, "A JSON Schema, or lines such as good: boolean"),
            Field("max_tokens", Form.NUMBER, most=MAX_TOKENS),
        ),
        lambda _: LANGUAGE_MODEL,
        _model,
    ),
    Kind(
        "search",
        "Semantic search",
        "Gives passages, each with its text, document and page.",
        (_QUERY, Field("sources", Form.NAMES, "Leave empty for all"), Field("count", Form.NUMBER, most=50)),
        lambda _: SEARCH,
        _search,
    ),
    Kind(
        "file",
        "File loader",
        "Gives the whole text.",
        (_DOCUMENT, Field("path", Form.LINE, "Or a text file in a granted folder")),
        lambda settings: "read_file" if "path" in settings else "fetch_catalog_document",
        _file,
        (("document", "path"),),
    ),
    Kind(
        "dataset",
        "Dataset loader",
        "Gives a list of objects.",
        (
            Field("document", Form.LINE, "A table of the library"),
            Field("dataset", Form.NAME, "Or one of this chain's datasets"),
        ),
        lambda settings: "query_table" if "document" in settings else None,
        _dataset,
        (("document", "dataset"),),
    ),
    Kind(
        "table",
        "Table query",
        "Gives sql, columns, rows and records. It can only read.",
        (
            _DOCUMENT,
            Field("sqlite", Form.LINE, "Or a SQLite file in a granted folder"),
            Field("postgres", Form.NAME, "Or a database on the server in your credentials"),
            Field("question", Form.LINE, "The model writes the SQL"),
            Field("table", Form.NAME, "The database's table for the question"),
            Field("sql", Form.SQL, "Or your own SELECT, which is not a template"),
            Field("parameters", Form.DATA, "For :name in SQLite, or %(name)s in PostgreSQL"),
        ),
        _table_tool,
        _table,
        (("document", "sqlite", "postgres"), ("question", "sql")),
    ),
    Kind(
        "web_search",
        "Search engine",
        "Gives results, each with its title, url and snippet.",
        (_QUERY, Field("engine", Form.CHOICE, options=tuple(_ENGINES))),
        lambda settings: _ENGINES.get(str(settings.get("engine")), "web_search"),
        lambda doing: doing.call({"query": doing.settings["query"]})["results"],
    ),
    Kind(
        "crawl",
        "Web crawler",
        "Gives pages of one site, each with its url, title and text.",
        (_URL, Field("pages", Form.NUMBER, most=MAX_PAGES), Field("depth", Form.NUMBER, most=MAX_DEPTH)),
        lambda _: CRAWL_SITE,
        lambda doing: doing.call(doing.settings)["pages"],
    ),
    Kind(
        "http",
        "HTTP request",
        "Gives the status and the body. For a request with a key, add an HTTP tool and call that.",
        (
            _URL,
            Field("method", Form.CHOICE, options=METHODS),
            Field("headers", Form.DATA),
            Field("body", Form.DATA, "A structure is sent as JSON"),
        ),
        lambda _: HTTP_REQUEST,
    ),
    Kind(
        "tool",
        "Tool",
        "Gives the result of any tool, or the output of another chain.",
        (Field("tool", Form.TOOL, required=True), Field("arguments", Form.DATA, "Lines such as query: '{{ topic }}'")),
        lambda settings: str(settings.get("tool", "")),
        _tool,
    ),
    Kind(
        "javascript",
        "JavaScript",
        "Gives what the script returns. It has the inputs and earlier outputs in env.state.",
        (Field("code", Form.SCRIPT, required=True),),
        lambda _: RUN_JAVASCRIPT,
        lambda doing: doing.call({"code": doing.settings["code"], "state": dict(doing.state)})["value"],
    ),
    Kind(
        LOOP,
        "Loop until",
        "Repeats its actions, and gives the last one's output. They can use iteration, from 1.",
        (
            Field("until", Form.CONDITION, "Such as verdict.good", True),
            Field("max", Form.NUMBER, "The most rounds", True, most=MAX_ROUNDS),
        ),
    ),
    Kind(PARALLEL, "Parallel", "Runs its actions side by side, and gives their outputs by name.", ()),
)


@functools.cache
def installed() -> tuple[dict[str, Kind], dict[str, str]]:
    """The kinds by name, and why each broken extension is not among them."""
    kinds, broken = {kind.name: kind for kind in _OWN}, {}
    for point in (point for point in entry_points(group=EXTENSIONS) if point.name not in kinds):
        try:
            if not isinstance(tool := point.load(), Tool):
                raise TypeError("it is not a Tool")
            kinds[point.name] = _extension(point.name, tool)
        except Exception as error:
            broken[point.name] = f"Its package cannot be loaded: {shorten(str(error), 200)}."
    return kinds, broken


def _extension(name: str, tool: Tool) -> Kind:
    required = tool.parameters.get("required", ())
    fields = tuple(
        Field(
            key, Form.LINE if each.get("type") == "string" else Form.DATA, each.get("description", ""), key in required
        )
        for key, each in tool.parameters.get("properties", {}).items()
    )
    return Kind(name, name.replace("_", " ").capitalize(), tool.description, fields, lambda _: tool)
