"""Hold a claim's amount against figures that it is rounded or worked out from."""

import itertools
from collections.abc import Sequence
from decimal import Decimal

from stillroom.core.amounts import amount_of
from stillroom.evidence.checking.facts import Fact

_LEAST_DIGITS, _MOST_INPUTS = 2, 6


def is_rounded_from(fact: Fact, value: Decimal) -> bool:
    """As "$4.2 billion" is from 4,210 million. One digit alone, as in "$4 billion", says too little."""
    amount = amount_of(fact.text)
    is_precise = amount is not None and abs(amount.value) >= amount.step * 10 ** (_LEAST_DIGITS - 1)
    return amount is not None and abs(amount.value - value) <= is_precise * amount.step / 2


def worked_out(fact: Fact, inputs: Sequence[Decimal]) -> str:
    """If it follows from two of them, a sentence that says how. It takes no side on a rise or a fall."""
    for first, second in itertools.permutations(list(dict.fromkeys(filter(None, inputs)))[:_MOST_INPUTS], 2):
        change = abs(second - first)
        results = {"The change is {}.": change, "Together they are {}.": first + second}
        if fact.unit == "%":
            results = {"The change is {}.": 100 * change / abs(first), "The share is {}.": 100 * second / first}
        for sentence, result in results.items():
            if is_rounded_from(fact, result):
                return sentence.format(fact.text)
    return ""
