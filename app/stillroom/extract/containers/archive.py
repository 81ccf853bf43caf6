"""ZIP archives: each member is read as it would be by itself, under its name."""

import zipfile
import zlib
from functools import partial

from stillroom.core.text import size_in_words
from stillroom.extract.blocks import Extraction, Reading
from stillroom.extract.errors import NeedsPassword, Unreadable
from stillroom.extract.job import Job
from stillroom.extract.limits import MAX_FILE_BYTES
from stillroom.extract.package import PACKINGS, open_zip
from stillroom.extract.reading import extract_member

_ENCRYPTED, _UTF8_NAME = 0x1, 0x800
_LITTER = (".", "~$", "__MACOSX", "Thumbs.db", "desktop.ini")


def read(data: bytes, extraction: Extraction) -> Reading:
    with open_zip(data, extraction.job) as archive:
        for entry in archive.infolist():
            name = _name(entry)
            steps = (step for step in name.split("/") if step not in (".", ".."))
            if not entry.is_dir() and not any(step.startswith(_LITTER) for step in steps):
                yield from extract_member(name, partial(_content, archive, entry, extraction.job), extraction)


def _name(entry: zipfile.ZipInfo) -> str:
    """macOS writes UTF-8 without saying so."""
    try:
        return entry.filename if entry.flag_bits & _UTF8_NAME else entry.filename.encode("cp437").decode()
    except UnicodeError:
        return entry.filename


def _content(archive: zipfile.ZipFile, entry: zipfile.ZipInfo, job: Job) -> bytes:
    if entry.file_size > MAX_FILE_BYTES:
        raise Unreadable(f"It is {size_in_words(entry.file_size)}, and the limit is {size_in_words(MAX_FILE_BYTES)}.")
    encrypted = bool(entry.flag_bits & _ENCRYPTED)
    if entry.compress_type not in PACKINGS:
        raise Unreadable("It is packed or encrypted in a way that Stillroom cannot undo. Unpack it, and add the files.")
    try:
        with archive.open(entry, pwd=(job.password or "").encode()) as member:
            content = member.read(entry.file_size + 1)
    except (RuntimeError, zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise NeedsPassword.after_trying(job.password) if encrypted else Unreadable("It is damaged.") from error
    job.used_password |= encrypted
    return content
