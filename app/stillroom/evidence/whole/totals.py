"""Add up the answers of many documents, if they are amounts."""

import re
import threading
from collections.abc import Callable, Sequence
from decimal import Decimal

from stillroom.core.amounts import Amount, amount_of, currency_of
from stillroom.evidence.checking.facts import Fact, Kind, facts_of
from stillroom.llm.examples import Examples
from stillroom.llm.model import ChatModel

_QUANTITY = "quantity"
_SORT_OF_NUMBER = Examples(
    "Say what sort of number answers each question.",
    "Question",
    "Sort",
    [
        ("What is the fee?", _QUANTITY),
        ("What is the policy number?", "identifier"),
        ("How many pallets were delivered?", _QUANTITY),
        ("When was it founded?", "year"),
        ("What is the postcode?", "identifier"),
        ("What is the number of employees?", _QUANTITY),
        ("Which order is it for?", "identifier"),
        ("What is the balance?", _QUANTITY),
    ],
)
_SIGNED = r"\( ?{0} ?\)(?!,? [^\W\d])|(?<![\w)%])[-−]{0}|{0}[-−](?!\w)"
"""Brackets after which the sentence goes on are an aside, and no minus."""


def asks_for_a_quantity(question: str, model: ChatModel, stop: threading.Event) -> bool:
    """Only the question tells 1500 as an amount from an invoice's number or a year."""
    return _SORT_OF_NUMBER.choose(model, question, ("identifier", "year", _QUANTITY), stop) == _QUANTITY


def as_the_document_has_it(answer: str, quote: str) -> str:
    """A model may give "101" for "EUR 101", "4.2" for "4.2 million", or "$200" for "($200)"."""
    for given in (fact for fact in _numbers(answer) if fact.text == answer):
        fuller = (f.text for f in _numbers(quote) if given.written <= f.written and given.unit in ("", f.unit))
        answer = next(fuller, answer)
        signed = re.search(_SIGNED.format(re.escape(answer)), quote)
        is_in_figures_too = signed and re.search(
            r"(?i)(?:dollars|euros?|pounds|hundred|thousand) $", quote[: signed.start()]
        )
        return signed[0] if signed and not is_in_figures_too else answer
    return answer


def totals(answers: Sequence[str], is_a_quantity: Callable[[], bool]) -> dict[str, tuple[Decimal, int]]:
    """For each currency, or for plain numbers: the sum of the answers that are one amount, and how many those are."""
    found: dict[str, tuple[Decimal, int]] = {}
    for amount in filter(None, map(_amount, answers)):
        total, count = found.get(amount.unit, (Decimal(0), 0))
        found[amount.unit] = total + Decimal(f"{amount.value:f}"), count + 1
    if not 2 * sum(count for _, count in found.values()) > len(answers) > 1:
        return {}
    return found if any(found) or is_a_quantity() else {}


def _numbers(text: str) -> list[Fact]:
    return [fact for fact in facts_of(text) if fact.kind in (Kind.AMOUNT, Kind.YEAR)]


def _amount(answer: str) -> Amount | None:
    """Money, or a bare number."""
    numbers = [each for each in facts_of(answer) if each.kind is Kind.AMOUNT]
    fact = numbers[0] if len(numbers) == 1 and (numbers[0].is_money or not numbers[0].unit) else None
    amount = amount_of(answer)
    if amount and (currency_of(amount.unit) or not amount.unit):
        return Amount(amount.value, fact.unit.upper() if fact and fact.unit else amount.unit)
    return Amount(fact.value, fact.unit.upper()) if fact else None
