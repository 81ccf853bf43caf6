"""Further OCR languages: Tesseract's data for scripts that the built-in model does not know."""

import hashlib
import os
import threading
import tomllib
from dataclasses import dataclass
from pathlib import Path

from stillroom.core.errors import NotFound, StillroomError
from stillroom.core.paths import RESOURCES
from stillroom.network.fetch import fetch
from stillroom.network.gate import DOWNLOAD, Network

BUILT_IN = "English and other languages in Latin letters, Chinese and Japanese"
COMPANION = "eng"
"""Installed with any other, for the Latin words in its lines."""

_SUFFIX = ".traineddata"
_SYSTEM_FOLDERS = (
    "/usr/share/tesseract-ocr/5/tessdata",
    "/usr/share/tesseract/tessdata",
    "/opt/homebrew/share/tessdata",
)


@dataclass(frozen=True)
class Language:
    code: str
    name: str
    sha256: str


def installed_in(folder: Path | None) -> list[str]:
    return sorted(file.stem for file in folder.glob(f"*{_SUFFIX}") if file.stem != COMPANION) if folder else []


class Languages:
    def __init__(self, models: Path, network: Network) -> None:
        self.folder = models / "ocr"
        self._network = network
        listing = tomllib.loads((RESOURCES / "ocr-languages.toml").read_text(encoding="utf-8"))
        self.address: str = listing["address"]
        self._known = {code: Language(code, **entry) for code, entry in listing["languages"].items()}

    def offered(self) -> dict[Language, bool]:
        """Each, and whether it is installed."""
        installed = installed_in(self.folder)
        return {language: code in installed for code, language in self._known.items() if code != COMPANION}

    def install(self, code: str, stop: threading.Event | None = None) -> Language:
        """From Tesseract on this computer if it has the same file, and otherwise by a download of a few megabytes."""
        wanted = self._find(code)
        for language in (self._known[COMPANION], wanted):
            if not (target := self.folder / f"{language.code}{_SUFFIX}").exists():
                data = self._obtain(language, target.name, stop or threading.Event())
                try:
                    self.folder.mkdir(parents=True, exist_ok=True)
                    (draft := target.with_suffix(".part")).write_bytes(data)
                    draft.replace(target)
                except OSError as error:
                    raise StillroomError(
                        f"{wanted.name} cannot be saved in {self.folder}: {error.strerror}."
                    ) from error
        return wanted

    def remove(self, code: str) -> None:
        (self.folder / f"{self._find(code).code}{_SUFFIX}").unlink(missing_ok=True)

    def _find(self, code: str) -> Language:
        offered = list(self.offered())
        for language in offered:
            if code.lower() in (language.code, language.name.lower()):
                return language
        raise NotFound(f"There is no OCR language “{code}”. There are: {', '.join(each.name for each in offered)}.")

    def _obtain(self, language: Language, name: str, stop: threading.Event) -> bytes:
        for folder in [os.environ["TESSDATA_PREFIX"]] if "TESSDATA_PREFIX" in os.environ else _SYSTEM_FOLDERS:
            if os.access(file := Path(folder, name), os.R_OK) and _matches(data := file.read_bytes(), language):
                return data
        with self._network.downloading(url := self.address + name):
            data = fetch(self._network, url, DOWNLOAD, stop).data
        if not _matches(data, language):
            raise StillroomError(f"The download of {language.name} did not match its hash, and was discarded.")
        return data


def _matches(data: bytes, language: Language) -> bool:
    return hashlib.sha256(data).hexdigest() == language.sha256
