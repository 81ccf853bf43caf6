"""ZIP archives: each member is read as it would be by itself, under its name."""

import zipfile
import zlib
from functools import partial

import chardet

from stillroom.core.text import size_in_words
from stillroom.extract.errors import NeedsPassword, Unreadable
from stillroom.extract.extraction import Extraction, Reading
from stillroom.extract.job import Job
from stillroom.extract.limits import MAX_FILE_BYTES
from stillroom.extract.package import PACKINGS, open_zip
from stillroom.extract.reading import extract_member

_ENCRYPTED, _UTF8_NAME = 0x1, 0x800
_NO_YEAR = 1980
_CODE_PAGES = ("ascii", "utf-8", "cp850", "cp866", "gb18030", "big5hkscs", "cp932", "cp949")
_LITTER = (".", "~$", "__MACOSX", "Thumbs.db", "desktop.ini")


def read(data: bytes, extraction: Extraction) -> Reading:
    with open_zip(data, extraction.job) as archive:
        for entry, name in zip(archive.infolist(), _names(archive.infolist()), strict=True):
            steps = (step for step in name.split("/") if step not in (".", ".."))
            if not entry.is_dir() and not any(step.startswith(_LITTER) for step in steps):
                day = "{}-{:02}-{:02}".format(*entry.date_time) if entry.date_time[0] > _NO_YEAR else None
                yield from extract_member(name, partial(_content, archive, entry, extraction.job), extraction, day)


def _names(entries: list[zipfile.ZipInfo]) -> list[str]:
    """Unless it says that they are UTF-8, an archive has them in the code page of the computer that made it."""
    raw = {each: each.filename.encode("cp437", "replace") for each in entries if not each.flag_bits & _UTF8_NAME}
    encoding = chardet.detect(b"\n".join(raw.values()), include_encodings=_CODE_PAGES)["encoding"] or "cp437"
    return [raw[each].decode(encoding, "replace") if each in raw else each.filename for each in entries]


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
