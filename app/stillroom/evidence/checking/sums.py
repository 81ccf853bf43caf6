"""Hold a claim's amount against figures that it is rounded or worked out from."""

import itertools
from collections.abc import Mapping, Sequence
from decimal import Decimal

from stillroom.core.amounts import amount_of
from stillroom.evidence.checking.facts import Fact

_LEAST_DIGITS, _MOST_INPUTS = 2, 6


def is_rounded_from(fact: Fact, value: Decimal) -> bool:
    """As "$4.2 billion" is from 4,210 million. One digit alone, as in "$4 billion", says too little."""
    amount = amount_of(fact.text)
    is_precise = amount is not None and abs(amount.value) >= amount.step * 10 ** (_LEAST_DIGITS - 1)
    return amount is not None and abs(amount.value - value) <= is_precise * amount.step / 2


def worked_out(fact: Fact, inputs: Sequence[Decimal], dated: Mapping[Decimal, tuple[int, str]]) -> str:
    """If it follows from two of them, a sentence that says how.

    `dated` has the year and the text of those that are cells. Without it, no side is taken on a rise or a fall.
    """
    is_percent = fact.unit == "%"
    for first, second in itertools.permutations(list(dict.fromkeys(filter(None, inputs)))[:_MOST_INPUTS], 2):
        change = abs(second - first) * (100 / abs(first) if is_percent else 1)
        (since, old), (until, new) = (dated.get(each, (0, "")) for each in (first, second))
        results = (
            {"The share is {}.": 100 * second / first} if is_percent else {"Together they are {}.": first + second}
        )
        if not (since and until) or since == until:
            results = {"The change is {}.": change} | results
        elif since < until:
            way = "rise" if second > first else "fall"
            results = {f"That is a {way} of {{}}, from {old} in {since} to {new} in {until}.": change} | results
        for sentence, result in results.items():
            if is_rounded_from(fact, result):
                return sentence.format(fact.text)
    return ""
