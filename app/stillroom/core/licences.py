"""The work of others that is installed with Stillroom, each with its licence."""

import json
import re
import sys
import tomllib
from dataclasses import dataclass
from importlib.metadata import Distribution, distributions
from pathlib import Path

from stillroom.core.paths import RESOURCES

_NOTICE = re.compile(r"(?i)licen[cs]e|copying|notice")
_LONGEST_NAME = 80


@dataclass(frozen=True)
class Part:
    name: str
    version: str
    licence: str
    text: str


def third_party_parts() -> list[Part]:
    listed = tomllib.loads((RESOURCES / "licences.toml").read_text(encoding="utf-8"))
    parts = [Part(name, "", each["licence"], each["about"]) for name, each in listed.items()]
    if (bundled := Path(sys.prefix, "licences.json")).exists():  # Of the packaged app's Python and its libraries.
        parts += [Part(**each) for each in json.loads(bundled.read_bytes())]
    parts += [_part(each) for each in distributions() if each.name != "stillroom"]
    return sorted(set(parts), key=lambda part: part.name.casefold())


def _part(package: Distribution) -> Part:
    about = package.metadata
    told = next(iter(about.get_all("License-Expression") or about.get_all("License") or ()), "").strip()
    kinds = [each.rpartition(" :: ")[2] for each in about.get_all("Classifier", []) if each.startswith("License ::")]
    names = (
        line.partition(",")[0] for line in (package.read_text("RECORD") or "").splitlines() if ".dist-info/" in line
    )
    files = [Path(str(package.locate_file(name))) for name in names if _NOTICE.search(name.partition("/")[2])]
    text = "\n\n".join(file.read_text(encoding="utf-8", errors="replace") for file in files if file.is_file())
    unnamed = "See its text" if text or told else "Not stated in its package"
    name = told if 0 < len(told) <= _LONGEST_NAME and "\n" not in told else ", ".join(kinds) or unnamed
    return Part(package.name, package.version, name, text or told or name)
