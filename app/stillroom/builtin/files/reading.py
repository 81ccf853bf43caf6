"""Tools that list, read and search granted folders."""

import itertools
import re
import stat
import threading
import time
from contextlib import closing
from fnmatch import fnmatch
from functools import partial
from pathlib import Path
from typing import Any

from stillroom.builtin.files.grants import GrantedFolders, is_plain, read_bytes, shown
from stillroom.core.errors import Cancelled, InvalidInput, StillroomError
from stillroom.core.text import as_code, counted, printable
from stillroom.extract.encoding import decode
from stillroom.knowledge.search.lines import TIME_LIMIT_SECONDS
from stillroom.tools.arguments import parameters, text, whole
from stillroom.tools.tool import Caller, Effect, Output, Step, Tool
from stillroom.workers.worker import Worker, WorkerDied

MOST_ENTRIES, MOST_LINES, MOST_MATCHES = 500, 400, 100
MOST_CHARACTERS, MAX_WHOLE_CHARACTERS = 60_000, 2_000_000
DEEPEST = 30
FOLDER = {"type": "string", "description": "The folder's path; leave out for the first granted folder"}


def file_tool(grants: GrantedFolders, name: str, job: str, schema: dict[str, Any], prepare: Any, *more: Effect) -> Tool:
    def hints(caller: Caller, request: str) -> str:
        return f"Granted folders: {', '.join(shown(folder.name) for folder in grants.all(caller.principal))}"

    effects = frozenset({Effect.FILES, *more})
    return Tool(
        name, job, schema, effects, prepare, hints=hints, shows_only_passages=True, is_extra=True, lacks=grants.missing
    )


def reading_file_tools(grants: GrantedFolders) -> list[Tool]:
    def list_directory(caller: Caller, arguments: dict[str, Any]) -> Step:
        folder = grants.folder(caller.principal, arguments.get("path", ""))

        def run() -> Output:
            entries = list(itertools.islice(grants.walk(folder, arguments.get("depth", 3)), MOST_ENTRIES + 1))
            lines = [f"{'  ' * (level - 1)}{shown(entry.name)}{_sign(entry)}" for entry, level in entries]
            tree, cut = "\n".join(lines[:MOST_ENTRIES]), len(entries) > MOST_ENTRIES
            summary = (
                f"{shown(folder)} holds {f'more than {MOST_ENTRIES} items' if cut else counted(len(lines), 'item')}."
            )
            return Output(summary, {"path": shown(folder), "tree": tree, "truncated": cut}, listing=as_code(tree))

        return Step(f"list {shown(folder)}", run)

    def read_file(caller: Caller, arguments: dict[str, Any]) -> Step:
        path = grants.resolve(caller.principal, arguments["path"])

        def run() -> Output:
            lines = content.removesuffix("\n").split("\n") if (content := decode(read_bytes(path))) else []
            first = arguments.get("start_line", 1)
            last = min(arguments.get("end_line", len(lines)), len(lines), first + MOST_LINES - 1)
            if lines and first > last:
                raise InvalidInput(f"That range holds no line. {shown(path.name)} has {counted(len(lines), 'line')}.")
            numbered = "\n".join(f"{number}: {lines[number - 1]}" for number in range(first, last + 1))
            if is_cut := len(numbered) > MOST_CHARACTERS:
                numbered = numbered[:MOST_CHARACTERS]
                last = first + numbered.count("\n")
            summary = f"Read lines {first:,} to {last:,} of {len(lines):,} in {shown(path.name)}."
            summary = summary + " The last is cut short." * is_cut if lines else f"{shown(path.name)} is empty."
            result = {"path": shown(path), "start_line": first, "end_line": last, "lines": len(lines)}
            return Output(summary, result | {"text": printable(numbered)})

        return Step(f"read {shown(path)}", partial(_read_whole, path) if arguments.get("whole") else run)

    def search_code(caller: Caller, arguments: dict[str, Any]) -> Step:
        place = grants.resolve(caller.principal, arguments.get("path", ""))
        if not is_plain(place):
            grants.folder(caller.principal, arguments.get("path", ""))
        return Step(f"search {shown(place)}", lambda: _search(grants, place, arguments, caller.stop))

    lines = {
        "start_line": whole("The first line, if not the top", 1, 10**9),
        "end_line": whole("The last line", 1, 10**9),
    }
    where = {
        "path": FOLDER,
        "glob": text("Only files with such names, as in *.py")
        | {"maxLength": 100, "pattern": "^[^{]*([{][^{]*){0,2}$"},
    }
    listing = parameters(None, {"path": FOLDER, "depth": whole("How many levels", 1, DEEPEST)})
    reading = parameters(
        {"path": text("The file's path")},
        lines | {"whole": {"type": "boolean", "description": "All of it, without numbers"}},
    )
    searching = parameters({"pattern": text("A regular expression") | {"maxLength": 2000}}, where)
    return [
        file_tool(grants, "list_directory", "Show the tree of a folder on disk", listing, list_directory),
        file_tool(grants, "read_file", "Read lines of a text or code file on disk", reading, read_file),
        file_tool(grants, "search_code", "Search the code in a folder on disk", searching, search_code),
    ]


def _read_whole(path: Path) -> Output:
    if len(content := printable(decode(read_bytes(path)))) > MAX_WHOLE_CHARACTERS:
        raise InvalidInput(f"It has more than {MAX_WHOLE_CHARACTERS:,} characters, which is the limit.")
    return Output(f"Read {shown(path.name)}.", {"path": shown(path), "text": content})


def _sign(entry: Path) -> str:
    return "/" if is_plain(entry, stat.S_IFDIR) else " (link)" if entry.is_symlink() else ""


def _fits(path: Path, glob: str) -> bool:
    """At any depth. `**/` is any folders or none, and {a,b} is either."""
    if choice := re.search(r"\{([^{}]*)\}", glob):
        return any(_fits(path, glob.replace(choice[0], each)) for each in choice[1].split(","))
    pattern = glob.removeprefix("./").replace("**/", "*")
    return fnmatch(f"/{path.as_posix()}", f"*/{pattern}")


def _search(grants: GrantedFolders, place: Path, arguments: dict[str, Any], stop: threading.Event) -> Output:
    """The pattern runs in a child process, which is ended if it takes too long."""
    found = [place] if is_plain(place) else (entry for entry, _ in grants.walk(place, DEEPEST))
    top, deadline = place.parent if is_plain(place) else place, time.monotonic() + TIME_LIMIT_SECONDS
    rows: list[dict[str, Any]] = []
    total, searched, skipped, finished = 0, 0, 0, True
    settings = (arguments["pattern"], True, 0, 0)
    with closing(Worker("The search", "stillroom.knowledge.search.matching:LineMatcher", *settings)) as matcher:
        matcher.call("match", [], 0, stop=stop)
        for path in found:
            if stop.is_set():
                raise Cancelled
            if not (finished := (left := deadline - time.monotonic()) > 0):
                break
            if not (is_plain(path) and _fits(path.relative_to(top), arguments.get("glob", "*"))):
                continue
            try:
                content = decode(read_bytes(path))
            except StillroomError:
                skipped += 1
                continue
            try:
                ((count, lines),) = matcher.call("match", [content], MOST_MATCHES - len(rows), stop=stop, patience=left)
            except WorkerDied:
                finished = False
                break
            total, searched = total + count, searched + 1
            name = shown(path.relative_to(top))
            rows += [{"file": name, "line": line.number, "text": printable(line.text)} for line in lines]
    summary = f"Found {counted(total, 'matching line')} in {counted(searched, 'file')} of {shown(top)}."
    summary += " No file has such a name." * ("glob" in arguments and not searched + skipped and finished)
    summary += f" Left out {counted(skipped, 'file')}: not text, too large or unreadable." * bool(skipped)
    summary += f" The search was stopped after {TIME_LIMIT_SECONDS:g} seconds." * (not finished)
    listing = as_code("\n".join(f"{row['file']}:{row['line']}: {row['text'].strip()}" for row in rows))
    return Output(summary, {"matches": rows, "total": total, "complete": finished}, listing=listing)
