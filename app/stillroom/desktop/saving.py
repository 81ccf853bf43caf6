"""Ask where a file is to go, and write it there."""

import re
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from stillroom.desktop.backend import Backend

_APPENDIX = ", with an appendix on how it was made"


def export_file(
    parent: QWidget,
    backend: Backend,
    title: str,
    formats: Mapping[str, str],
    write: Callable[..., object],
    *,
    with_appendix: bool = False,
) -> None:
    """`formats` has each name by its ending. `write` is given the path, and whether to `replace` a file there.

    `with_appendix`, each format is offered twice, and `write` is told whether the user wants the `appendix`.
    """
    kinds = {f"{name} (*{suffix})": suffix for suffix, name in formats.items()}
    if with_appendix:
        kinds |= {f"{name}{_APPENDIX} (*{suffix})": suffix for suffix, name in formats.items()}
    name, kind = QFileDialog.getSaveFileName(parent, "Export", re.sub(r"[^\w -]", "", title).strip(), ";;".join(kinds))
    if not name:
        return
    if with_appendix:
        write = partial(write, appendix=_APPENDIX in kind)
    ending = "" if Path(name).suffix.lower() in formats else kinds.get(kind, next(iter(formats)))
    path, told = Path(name + ending), f"Exported to {name}{ending}. That copy is not encrypted."
    # The dialog has asked about a file of the name that was typed, and not about one with an added ending.
    backend.tasks.run(
        lambda: write(path, replace=not ending), lambda _: backend.notices.post("export", told), slow=True
    )
