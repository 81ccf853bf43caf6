"""One run of a child process, and the thread that listens to it."""

import contextlib
import os
import platform
import queue
import re
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import Future
from typing import Any

import psutil

from stillroom.workers.protocol import Kind, Message, receive, send

_SECRET = re.compile(r"STILLROOM_\w*(PASSWORD|_KEY|TEAM_URL)")


class ChildProcess:
    def __init__(self) -> None:
        self.replies: queue.SimpleQueue[Message] = queue.SimpleQueue()
        started: Future[subprocess.Popen[bytes]] = Future()
        self._thread = threading.Thread(target=self._run, args=(started,), name="stillroom-child", daemon=True)
        self._thread.start()
        self._process = started.result()

    @property
    def pid(self) -> int:
        return self._process.pid

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def send(self, kind: Kind, value: Any = None) -> None:
        assert self._process.stdin
        with contextlib.suppress(OSError, ValueError):  # A dead child is reported through `replies`.
            send(self._process.stdin, kind, value)

    def kill(self) -> None:
        kill_tree(self._process)
        self._thread.join()

    @contextlib.contextmanager
    def suspended(self) -> Iterator[None]:
        with contextlib.suppress(psutil.Error):
            psutil.Process(self.pid).suspend()
        try:
            yield
        finally:
            with contextlib.suppress(psutil.Error):
                psutil.Process(self.pid).resume()

    def _run(self, started: Future[subprocess.Popen[bytes]]) -> None:
        # Linux kills the child when the *thread* that spawned it ends, so this one, which outlives it, does that.
        try:
            process = start_python("stillroom.workers.child")
        except OSError as error:
            started.set_exception(error)
            return
        started.set_result(process)
        assert process.stdout
        with contextlib.suppress(OSError), process:
            while (message := receive(process.stdout))[0] is not Kind.CLOSED:
                self.replies.put(message)
        self.replies.put((Kind.CLOSED, _cause(process.wait())))


def start_python(module: str) -> subprocess.Popen[bytes]:
    """With pipes to it and from it. The process is the interpreter itself, and not a launcher of it."""
    program = sys.executable
    environment = {name: value for name, value in os.environ.items() if not _SECRET.fullmatch(name)}
    if platform.system() == "Windows" and sys.prefix != sys.base_prefix:  # As multiprocessing does it.
        program, environment["__PYVENV_LAUNCHER__"] = vars(sys)["_base_executable"], sys.executable
    process = subprocess.Popen(
        [program, "-P", "-m", module],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,  # Parsers quote documents in their warnings.
        env=environment,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        # When we crash, its group is orphaned. The kernel then hangs up on it, if it is suspended.
        process_group=0 if os.name == "posix" else None,
    )
    if sys.platform == "win32":
        from stillroom.workers.windows_job import end_with_us

        end_with_us(process.pid)
    return process


def kill_tree(process: subprocess.Popen[bytes]) -> None:
    """With the programs that it has started."""
    with contextlib.suppress(psutil.Error):
        for child in psutil.Process(process.pid).children(recursive=True) if process.poll() is None else ():
            with contextlib.suppress(psutil.Error):
                child.kill()
    process.kill()


def _cause(status: int) -> str:
    return (signal.strsignal(-status) or f"signal {-status}") if status < 0 else f"exit status {status}"
