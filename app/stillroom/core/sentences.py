"""Split text into sentences, by Unicode's rules."""

import re

from apsw.unicode import sentence_iter_with_offsets

# Unicode's rules end a sentence at any full stop before a capital: after initials, titles and list numbers too.
_NOT_AN_END = re.compile(
    r"(?:^[\d.]+|(?<![\w°])(?:[A-Z]|Mrs?|Ms|Dr|Prof|St|Mt|Jr|Sr|Gen|Gov|Rep|Sen|Rev|Hon|Nos?|Art|Fig|vs?|cf|e\.g|i\.e))\.$"
)
_NOT_A_START = re.compile(r"\([\"“]|\((?:19|20)\d\d[a-z]?\)")
"""A short name or a year in brackets, as after "Acme Inc." and "et al."."""
_WRAPPED_LINE = re.compile(r"(?<=[^\n|]{40})\n(?=[a-z])")
_LOWER_CASE_START = re.compile(r"(?:(?<=\w{4}\. )|(?<=[\d)%]\. ))[a-z]")
"""After a word that is too long for most abbreviations, or after a figure."""


def sentence_spans(text: str) -> list[tuple[int, int]]:
    """Ranges of `text` without their surrounding space. A line break ends a sentence, unless it only wraps one."""
    spans: list[tuple[int, int]] = []
    continues = is_same_line = False
    unwrapped = _WRAPPED_LINE.sub(" ", text)
    if text.islower():  # Unicode's rules would take each full stop for that of an abbreviation.
        unwrapped = _LOWER_CASE_START.sub(lambda letter: letter[0].upper(), unwrapped)
    for start, _, raw in sentence_iter_with_offsets(unwrapped):
        sentence = raw.strip()
        if not sentence:
            continues = is_same_line = False
            continue
        start += len(raw) - len(raw.lstrip())
        continues = continues or (is_same_line and bool(_NOT_A_START.match(sentence)))
        spans.append((spans.pop()[0] if continues else start, start + len(sentence)))
        is_same_line = "\n" not in raw
        continues = is_same_line and bool(_NOT_AN_END.search(sentence[-12:]))
    return spans


def passage_spans(text: str, most: int = 900) -> list[tuple[int, int]]:
    """Runs of whole sentences, of at most so many characters, for text that is cited without being indexed."""
    spans: list[tuple[int, int]] = []
    for start, end in sentence_spans(text):
        if spans and end - spans[-1][0] <= most:
            start = spans.pop()[0]
        spans += [(at, min(at + most, end)) for at in range(start, end, most)]
    return spans
