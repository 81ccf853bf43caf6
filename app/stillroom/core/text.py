"""Make outside text safe to store, and put numbers into words."""

import re
import unicodedata
from collections.abc import Iterable
from datetime import date

from stillroom.core.errors import InvalidInput

MAX_NAME = 200

# Control codes would drive a terminal, and UTF-8 cannot hold a lone surrogate.
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


def printable(text: str) -> str:
    """Replace what cannot be stored or shown with spaces. Tabs and line feeds stay, and so does the length."""
    return _UNPRINTABLE.sub(" ", text)


def one_line(text: str) -> str:
    return " ".join(printable(text).split())


def fold(name: str) -> str:
    """Names match whatever their letter case, and however their accents are composed: macOS keeps them apart."""
    return unicodedata.normalize("NFC", name).casefold()


def loosely(text: str) -> str:
    """Without letter case and accents. Each character stays in its place."""
    return text.lower() if text.isascii() else text.translate({ord(each): _base(each) for each in set(text)})


def _base(character: str) -> str:
    base, *marks = list(unicodedata.normalize("NFD", character))
    return (base if all("\u0300" <= mark <= "\u036f" for mark in marks) else character).lower()[0]


def checked_name(text: str, kind: str) -> str:
    name = one_line(text)
    if not name:
        raise InvalidInput(f"A {kind} needs a name.")
    if len(name) > MAX_NAME:
        raise InvalidInput(f"The name of a {kind} can have at most {MAX_NAME} characters.")
    return name


def shorten(text: str, limit: int) -> str:
    text = one_line(text)
    return text if len(text) <= limit else text[: limit - 1].rsplit(" ", 1)[0] + "…"


def as_markdown(text: str) -> str:
    """One line of Markdown that shows exactly this text."""
    escaped = re.sub(r"[\\`*\[\]<~]|&(?=#?\w+;)|(?<!\w)_|_(?!\w)|^[#>+=-]", r"\\\g<0>", one_line(text))
    return re.sub(r"^\d+(?=[.)](?: |$))", r"\g<0>\\", escaped)  # Or a numbered heading would start a list.


def as_code(text: str) -> str:
    """A Markdown block that nothing in the text can end."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}\n{text}\n{fence}" if text else ""


def bullets(lines: Iterable[str]) -> str:
    """A Markdown list that shows exactly these texts."""
    return "\n".join(f"- {as_markdown(line)}" for line in lines)


def as_cell(text: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    return f"'{text}" if re.match(r"\s*(?:[=+@]|-(?![\d.]+$))", text) else text


def on_or_off(on: bool) -> str:
    return "on" if on else "off"


def parsed_day(text: str) -> date | None:
    try:
        return date.fromisoformat(text.strip()) if text.strip() else None
    except ValueError:
        raise InvalidInput(f"“{shorten(text, 40)}” is not a date such as 2024-03-01.") from None


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def time_in_words(seconds: float) -> str:
    """Roughly, as befits a forecast."""
    if seconds < 50:
        return "under a minute"
    return (
        f"about {counted(round(seconds / 60), 'minute') if seconds < 5400 else counted(round(seconds / 3600), 'hour')}"
    )


def size_in_words(size: float) -> str:
    if size < 1e6:
        return counted(int(size), "byte") if size < 1e4 else f"{size / 1e3:.0f} kB"
    return f"{size / 1e9:.1f} GB" if size >= 1e9 else f"{size / 1e6:.0f} MB"
