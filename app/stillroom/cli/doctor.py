"""`doctor`: try each part, and say what to do about any that does not work."""

import platform
import shutil
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from typing import TYPE_CHECKING, Literal

import typer

from stillroom.cli.options import Json
from stillroom.cli.output import report
from stillroom.cli.signing_in import signed_in
from stillroom.core.errors import StillroomError
from stillroom.core.principal import Principal, Role
from stillroom.core.text import counted, size_in_words

if TYPE_CHECKING:
    from stillroom.workspace import Workspace

Finding = tuple[Literal["ok", "warning", "failed"], str]
_LOW_SPACE = 2_000_000_000


def doctor(as_json: Json = False) -> None:
    """Check this installation and its library. It uses no network."""
    failed = False
    for name, (status, detail) in _findings():
        failed |= status == "failed"
        report(as_json, {"check": name, "status": status, "detail": detail}, f"{status:<8} {name:<13} {detail}")
    raise typer.Exit(int(failed))


def _findings() -> Iterator[tuple[str, Finding]]:
    yield from (("machine", _machine()), ("window", _window()), ("llama.cpp", _attempt(_llama)))
    yield "isolation", _attempt(_isolation)
    checks = {
        "library": _library,
        "key": _key,
        "recovery key": _recovery_key,
        "audit log": _audit_log,
        "documents": _documents,
        "readers": _readers,
        "search model": _search_model,
        "checker": _checker,
        "chat model": _chat_model,
    }
    try:
        with signed_in() as (workspace, user):
            workspace.switches.hold_vault_mode()  # Neither a team's server nor a model server is asked.
            for name, check in checks.items():
                yield name, _attempt(partial(check, workspace, user))
    except StillroomError as error:
        yield "library", ("failed", str(error))


def _attempt(check: Callable[[], Finding]) -> Finding:
    try:
        return check()
    except StillroomError as error:
        return "failed", str(error)


def _machine() -> Finding:
    from importlib.metadata import version

    from stillroom.llm.catalogue import machine_memory
    from stillroom.workers.cpu import usable_cores

    software = f"Stillroom {version('stillroom')}, Python {platform.python_version()}, {platform.system()}"
    return "ok", f"{software}; {counted(usable_cores(), 'core')}, {machine_memory() / 2**30:.0f} GB of memory."


def _window() -> Finding:
    from importlib.metadata import version

    trial = subprocess.run([sys.executable, "-P", "-c", "import PySide6.QtWidgets"], capture_output=True)
    if trial.returncode:
        cause = trial.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        return "warning", f"Qt does not load, so only the commands work. {cause}"
    return "ok", f"Qt {version('pyside6-essentials')}."


def _llama() -> Finding:
    from stillroom.workers.worker import Worker

    with closing(Worker("llama.cpp", "stillroom.llm.weights:Inspector")) as inspector:
        return "ok", f"{inspector.call('build')}."


def _isolation() -> Finding:
    from stillroom.network.probe import children_are_denied

    denied, detail = children_are_denied()
    return "ok" if denied else "warning", detail


def _library(workspace: "Workspace", user: Principal) -> Finding:
    from stillroom.storage.migrations import format_version

    for database in workspace.data.readable_by(user):
        if (fault := database.value("PRAGMA quick_check(1)")) != "ok":
            return "failed", f"{database.path} is damaged ({fault}). Keep it, and restore a backup."
    free = shutil.disk_usage(workspace.folders.home).free
    detail = f"{workspace.folders.home}: encrypted, format {format_version(workspace.data.library)}"
    return "warning" if free < _LOW_SPACE else "ok", f"{detail}; {size_in_words(free)} free."


def _key(workspace: "Workspace", user: Principal) -> Finding:
    status = workspace.account.key_status(user)
    return "warning" if status.file else "ok", status.description


def _recovery_key(workspace: "Workspace", user: Principal) -> Finding:
    if workspace.account.key_status(user).has_recovery_key:
        return "ok", "One has been made."
    return (
        "warning",
        "There is none, so losing your key or password loses the data. Run: stillroom recovery new",
    )


def _audit_log(workspace: "Workspace", user: Principal) -> Finding:
    if user.role is not Role.ADMIN:
        return "ok", "It is for an admin to verify."
    found = workspace.audit.verify(user)
    return "ok" if found.ok else "failed", found.description


def _documents(workspace: "Workspace", user: Principal) -> Finding:
    from stillroom.knowledge.records import Counts

    total = sum(workspace.sources.counts(user).values(), Counts())
    detail = f"{total.ready:,} ready, {total.indexing:,} waiting, {total.failed:,} unreadable."
    return ("warning", f"{detail} For the causes: stillroom source documents NAME") if total.failed else ("ok", detail)


def _readers(workspace: "Workspace", user: Principal) -> Finding:
    from stillroom.extract.ocr.languages import BUILT_IN
    from stillroom.extract.office.legacy import find_libreoffice

    further = "".join(f"; {language.name}" for language, there in workspace.languages.offered().items() if there)
    old = "LibreOffice reads DOC and PPT." if find_libreoffice() else "DOC and PPT need LibreOffice, which is missing."
    return "ok", f"OCR for {BUILT_IN}{further}. {old}"


def _search_model(workspace: "Workspace", user: Principal) -> Finding:
    if not workspace.embedder.installed:
        return "warning", "Not installed. It is downloaded (24 MB) with the first document."
    workspace.embedder.embed(["test"])
    return "ok", "all-MiniLM-L6-v2 runs."


def _checker(workspace: "Workspace", user: Principal) -> Finding:
    if not workspace.checker.entailment.installed:
        return "warning", "Not installed, so only words and figures are compared. Run: stillroom model pull"
    workspace.checker.entailment.odds([("It runs.", "It runs.")], threading.Event())
    return "ok", "DeBERTa-v3 runs."


def _chat_model(workspace: "Workspace", user: Principal) -> Finding:
    if (model := workspace.models.open(user)) is None:
        return "warning", "None is installed, so questions return passages only. Run: stillroom model pull"
    loaded = model.load(threading.Event())
    where = f"on the {'GPU' if loaded.on_gpu else 'CPU'}, with a context of {loaded.context:,} tokens"
    return "ok", f"{model.id} loads {where}, and reads {loaded.reading_speed:.0f} a second."
