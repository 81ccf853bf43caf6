"""Hand a file, or a file within a file, to its reader."""

import pkgutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from stillroom.core.errors import StillroomError
from stillroom.core.text import shorten
from stillroom.extract.errors import NeedsPassword, NoText, Unreadable
from stillroom.extract.extraction import Extraction, Reading
from stillroom.extract.formats import UNSUPPORTED
from stillroom.extract.limits import MAX_NESTING
from stillroom.extract.sniffing import identify

Reader = Callable[[bytes, Extraction], Reading | None]


def extract(name: str, data: bytes, extraction: Extraction) -> Reading:
    yield from _read(name, data, extraction)
    yield from extraction.finish()


def _read(name: str, data: bytes, extraction: Extraction) -> Reading:
    if not data:
        raise NoText("It is empty.")
    if (format := identify(name, data)) is None:
        raise Unreadable(UNSUPPORTED)
    extraction.about.kind = format.name
    before = len(extraction.blocks)
    reader: Reader = pkgutil.resolve_name(format.reader)
    try:
        yield from reader(data, extraction) or ()
    except StillroomError:
        raise
    except RecursionError as error:
        raise Unreadable("Its content is nested too deeply.") from error
    except MemoryError as error:
        raise Unreadable("There is not enough memory to read it.") from error
    except Exception as error:  # Each parser has its own, unlisted ways of failing on a damaged file.
        cause = shorten(str(error), 80) or type(error).__name__
        raise Unreadable(f"It is damaged, or is not a {format.name} file ({cause}).") from error
    if len(extraction.blocks) == before:
        if extraction.job.locked and not extraction.depth:
            raise NeedsPassword.after_trying(extraction.job.password)
        raise Unreadable(extraction.warning) if extraction.warning and not extraction.depth else NoText()


@contextmanager
def member(name: str, extraction: Extraction) -> Iterator[None]:
    """Read a file within the file. If that fails, the document says so and goes on."""
    with extraction.part(name):
        try:
            yield
        except NoText:
            pass
        except Unreadable as error:
            extraction.job.locked |= isinstance(error, NeedsPassword)
            extraction.warn(str(error))


def extract_member(name: str, load: Callable[[], bytes], extraction: Extraction, when: object = None) -> Reading:
    """`when` is its date, unless it states one itself."""
    with member(name, extraction):
        extraction.describe(when=when)
        require_shallow(extraction)
        yield from _read(name, load(), extraction)
    yield


def require_shallow(extraction: Extraction) -> None:
    if extraction.depth > MAX_NESTING:
        raise Unreadable(f"It is nested more than {MAX_NESTING} files deep, which is the limit.")
