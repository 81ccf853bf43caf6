"""Results go to standard output; progress, warnings and errors to standard error."""

import json
import sys
from collections.abc import Iterable, Mapping
from typing import Any

from stillroom.core.progress import Progress
from stillroom.core.text import printable, size_in_words


def say(text: str = "", end: str = "\n") -> None:
    print(printable(text), end=end, flush=True)


def warn(text: str) -> None:
    print(printable(text), file=sys.stderr, flush=True)


def emit(record: Mapping[str, Any]) -> None:
    line = json.dumps(record, ensure_ascii=False)
    # JSON allows these raw, but many readers of lines take them for line ends.
    print(line.translate({code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}), flush=True)


def report(as_json: bool, record: Mapping[str, Any], text: str) -> None:
    if as_json:
        emit(record)
    else:
        say(text)


def show_progress(steps: Iterable[Progress]) -> None:
    """A bar on a terminal; elsewhere, a line for each activity that takes a while."""
    from rich import console, progress

    columns = (progress.TextColumn("{task.description}", markup=False), progress.BarColumn())
    terminal, told = console.Console(stderr=True), ""
    with progress.Progress(
        *columns, progress.DownloadColumn(), console=terminal, transient=True, disable=not terminal.is_terminal
    ) as bar:
        task = bar.add_task("", visible=False)
        for step in steps:
            bar.update(task, description=step.activity, completed=step.done, total=step.total or None, visible=True)
            if not terminal.is_terminal and step.activity != told and not 0 < step.total < 10_000_000:
                told = step.activity
                warn(f"{told} ({size_in_words(step.total)})" if step.total else told)
