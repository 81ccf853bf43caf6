"""Say in what a claim differs from a sentence."""

import re
from collections.abc import Set
from difflib import SequenceMatcher

from stillroom.evidence.checking.facts import is_negated
from stillroom.knowledge.terms import stop_words, tokens, words

_FEW_WORDS = 4
_SIGN = re.compile(r"[<>≤≥≠%$€£¥]|(?<!\w)[-−](?=\d)")


def is_word_for_word(claim: str, sentence: str) -> bool:
    """A part of a sentence will not do: the rest may deny it. Only a clause's number may be left out."""
    said, stated = words(claim), words(sentence)
    unnumbered = words(re.sub(r"^\W*(?:\d+\.)+\d* +(?=\D)|^\(\w{1,4}\) +", "", sentence))
    has_same_signs = _SIGN.findall(claim) == _SIGN.findall(sentence)
    return bool(said) and said in (stated, unnumbered) and has_same_signs


def difference(claim: str, sentence: str, around: Set[str]) -> str:
    """Empty if there is none to point at. `around` has the stems of its document's name and its headings."""
    if is_negated(claim) != is_negated(sentence):
        return "This denies what the document says." if is_negated(claim) else "The document denies this."
    said, stated = words(claim), words(sentence)
    ours, theirs = ([" ".join(each) for each in tokens(side)] for side in (said, stated))
    lacking = [at for at, word in enumerate(said) if ours[at] not in theirs]
    for change, first, last, start, end in SequenceMatcher(None, ours, theirs, autojunk=False).get_opcodes():
        is_short = change == "replace" and max(last - first, end - start) <= _FEW_WORDS
        if is_short and set(lacking) <= set(range(first, last)):
            return f"The document says “{' '.join(stated[start:end])}”, not “{' '.join(said[first:last])}”."
    telling = [f"“{said[at]}”" for at in lacking if said[at] not in stop_words() and ours[at] not in around]
    return f"The document says otherwise as to {', '.join(telling[:_FEW_WORDS])}." if telling else ""
