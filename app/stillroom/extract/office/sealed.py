"""Office files with a password."""

import io

import msoffcrypto
from msoffcrypto.exceptions import DecryptionError, FileFormatError, ParseError

from stillroom.extract.errors import NeedsPassword
from stillroom.extract.extraction import Extraction, Reading
from stillroom.extract.job import Job
from stillroom.extract.reading import extract

_DEFAULT_PASSWORD = "VelvetSweatshop"
"""Excel's own, for a workbook that is only protected against changes."""


def read(data: bytes, extraction: Extraction) -> Reading:
    yield from extract("", _decrypted(data, extraction.job), extraction)


def unsealed(data: bytes, job: Job) -> bytes:
    """For the old formats, which look the same from outside with a password as without."""
    try:
        encrypted = msoffcrypto.OfficeFile(io.BytesIO(data)).is_encrypted()
    except (FileFormatError, ParseError, OSError):
        return data
    return _decrypted(data, job) if encrypted else data


def _decrypted(data: bytes, job: Job) -> bytes:
    for password in filter(None, (job.password, _DEFAULT_PASSWORD)):
        file, plain = msoffcrypto.OfficeFile(io.BytesIO(data)), io.BytesIO()
        try:
            file.load_key(password=password)
            file.decrypt(plain)
        except DecryptionError:
            continue
        job.used_password |= password == job.password
        return plain.getvalue()
    raise NeedsPassword.after_trying(job.password)
