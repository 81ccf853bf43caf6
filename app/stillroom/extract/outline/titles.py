"""Tell a title from a sentence by its wording, where the type does not show it."""

import re

_MOST_WORDS, _WORDS_OF_ANY_CASE = 14, 5
_LONGEST = 120
_RUN_IN = re.compile(r"(?P<title>[^\n.:;]{2,120}?(?:; [^\n.:;]{2,60}?){0,3}) ?(?:[.:](?=\s|$)|\n| [-–—] )")
_CONTENTS_LINE = re.compile(r"(?:\.{4}|(?:\. ){4}|…{2})[ .…]*[0-9ivx-]+\s*$")
_UNDERLINED = re.compile(r"(?P<title>[^\n]{2,120})\n(?:[-=~*]{3,})")


def is_in_contents(text: str) -> bool:
    """Whether its first line ends in dots and a page number."""
    return bool(_CONTENTS_LINE.search(text[: 3 * _LONGEST].partition("\n")[0]))


def whole_title(text: str) -> str:
    """The text without its last sign, if all of it is a title."""
    title = text.rstrip(".: ")
    is_phrase = not text.endswith((".", ":")) and len(title.split()) <= _WORDS_OF_ANY_CASE + 1
    return title if _may_be_title(title) and ". " not in title and (_has_capitals(title) or is_phrase) else ""


def run_in_title(text: str) -> str:
    """The title that a clause's own paragraph begins with, as in "Assignment. Neither party may"."""
    if not (match := _RUN_IN.match(text)) or match.end() == len(text) or not _may_be_title(title := match["title"]):
        return ""
    is_phrase = match[0].endswith(".") and len(title.split()) < _WORDS_OF_ANY_CASE
    return title if _has_capitals(title) or is_phrase else ""


def is_plain_heading(text: str) -> bool:
    """Whether a paragraph without a number is one: a short line in capitals, or one that is underlined with signs."""
    if _UNDERLINED.fullmatch(text):
        return True
    letters = sum(map(str.isalpha, text[:_LONGEST]))
    return text.isupper() and letters > 3 and letters > len(text) / 2 and _may_be_title(text) and text[-1] != "."


def _may_be_title(text: str) -> bool:
    is_short = 0 < len(text) <= _LONGEST and len(text.split()) <= _MOST_WORDS and "\n" not in text
    return is_short and text[0].isalpha() and not text[0].islower() and not text.endswith((",", ";", " and", " or"))


def _has_capitals(text: str) -> bool:
    return not any(word[0].islower() for word in text.split() if len(word) > 4 and word not in _LONG_SMALL_WORDS)


_LONG_SMALL_WORDS = {"under", "after", "between", "against", "without", "before", "during", "other", "about", "their"}
