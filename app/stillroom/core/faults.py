"""Errors that nobody foresaw. The log says where in the code, and never with what: a message can quote a document."""

import logging
import platform
import traceback
from logging.handlers import RotatingFileHandler
from pathlib import Path, PurePath

from stillroom.core.errors import StillroomError

LOG = "errors.log"
_MOST_BYTES = 500_000
_MOST_FRAMES, _MOST_CAUSES = 40, 5
_log = logging.getLogger("stillroom.faults")
_log.propagate = False
_log.addHandler(logging.NullHandler())


class Fault(StillroomError):
    """One that happened in a child process."""

    trace = ""


def keep_log(home: Path) -> None:
    """From now on, and in place of any other. The file is made with the first error."""
    for old in list(_log.handlers):
        _log.removeHandler(old)
        old.close()
    _log.addHandler(_Handler(home / LOG, maxBytes=_MOST_BYTES, backupCount=1, encoding="utf-8", delay=True))


def describe(error: BaseException) -> str:
    """What to tell the user. An unforeseen error is logged."""
    if isinstance(error, StillroomError):
        return str(error)
    record(trace_of(error))
    return f"Something unexpected went wrong ({type(error).__name__}). {LOG}, in the data folder, says where."


def record(trace: str) -> None:
    from importlib.metadata import version

    _log.error(
        "Stillroom %s, Python %s, %s\n%s", version("stillroom"), platform.python_version(), platform.system(), trace
    )


def trace_of(error: BaseException) -> str:
    lines, cause = list[str](), error
    for _ in range(_MOST_CAUSES):
        lines.append(f"{'after ' * bool(lines)}{type(cause).__module__}.{type(cause).__qualname__}")
        for frame, line in list(traceback.walk_tb(cause.__traceback__))[-_MOST_FRAMES:]:
            lines.append(f"  {'/'.join(PurePath(frame.f_code.co_filename).parts[-2:])}:{line} {frame.f_code.co_name}")
        if (earlier := cause.__cause__ or cause.__context__) is None:
            break
        cause = earlier
    return "\n".join(lines)


class _Handler(RotatingFileHandler):
    def format(self, record: logging.LogRecord) -> str:
        return logging.Formatter("%(asctime)s %(message)s\n").format(record)

    def emit(self, record: logging.LogRecord) -> None:
        super().emit(record)
        if self.stream:  # Windows cannot rotate a file that another process has open.
            self.stream.close()
            self.stream = None

    def handleError(self, record: logging.LogRecord) -> None:
        """A full disk must not hide the error that was to be logged."""
