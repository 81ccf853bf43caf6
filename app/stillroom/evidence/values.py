"""The short value that a document gives for a column. Code reads it as a date or an amount, and counts and adds."""

import json
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from datetime import date
from decimal import Decimal

from stillroom.core.amounts import Amount, amount_of
from stillroom.core.citation import Citation, Verdict
from stillroom.core.dates import date_readings
from stillroom.core.from_json import rebuilt
from stillroom.core.text import fold
from stillroom.evidence.checking.facts import Kind, facts_of

LIST_SEPARATOR = "; "
_SIGNED = r"\( ?{0} ?\)(?!,? [^\W\d])|(?<![\w)%])[-−]{0}|{0}[-−](?!\w)"
"""Brackets after which the sentence goes on are an aside, and no minus."""
_IN_FIGURES_TOO = re.compile(r"(?<=[a-z]) \([\d,.]+%?\)", re.IGNORECASE)
"""As in "thirty (30) days"."""


@dataclass(frozen=True)
class Value:
    text: str | None
    """None if it was not found."""
    verdict: Verdict = Verdict.EVIDENCE_FOUND
    reason: str = ""
    """Why it should be checked, or where it was looked for in vain."""
    citations: tuple[Citation, ...] = ()
    """The words that give it, in order."""
    nearest: tuple[Citation, ...] = ()
    """Where nothing gives it, what comes nearest."""

    @property
    def quote(self) -> str:
        return " … ".join(each.quote for each in self.citations)

    def as_json(self) -> str:
        return json.dumps(asdict(self), ensure_ascii=False, separators=(",", ":"))


def value_from(stored: str) -> Value:
    return rebuilt(Value, json.loads(stored))


def days_meant(text: str) -> list[date]:
    """None if it is no date, and two if the day and the month could be either way round."""
    return sorted({date.fromisoformat(each[:10]) for each in date_readings(text.strip(" .")).values()})


def amount_in(text: str) -> Amount | None:
    """Its only amount. Money has its currency's code as the unit."""
    text = _IN_FIGURES_TOO.sub("", text)
    facts = [each for each in facts_of(text) if each.kind is Kind.AMOUNT]
    fact = facts[0] if len(facts) == 1 else None
    money = fact.unit.upper() if fact and fact.is_money else ""
    if whole := amount_of(text):
        return Amount(whole.value, money or whole.unit)
    if fact is None or money or fact.unit in ("", "%"):
        return Amount(fact.value, money or fact.unit) if fact else None
    return Amount(max(fact.written), fact.text.split()[-1].rpartition("-")[2].lower())


def totals(amounts: Iterable[Amount]) -> dict[str, tuple[Decimal, int]]:
    """For each currency or unit: the sum, and of how many amounts it is."""
    found: dict[str, tuple[Decimal, int]] = {}
    for amount in amounts:
        total, count = found.get(amount.unit, (Decimal(0), 0))
        found[amount.unit] = total + Decimal(f"{amount.value:f}"), count + 1
    return found


def tally(texts: Iterable[str]) -> dict[str, int]:
    """The commonest first. Those that differ only in letter case are one."""
    spellings, counts = dict[str, str](), Counter[str]()
    counts.update(spellings.setdefault(fold(each).strip(". "), each) for each in texts)
    return dict(counts.most_common())


def as_the_document_has_it(answer: str, quote: str) -> str:
    """A model may give "101" for "EUR 101", "4.2" for "4.2 million", or "$200" for "($200)"."""
    given, quoted = ([f for f in facts_of(text) if f.kind in (Kind.AMOUNT, Kind.YEAR)] for text in (answer, quote))
    for fact in (each for each in given if each.text == answer):
        answer = next((f.text for f in quoted if fact.written <= f.written and fact.unit in ("", f.unit)), answer)
        signed = re.search(_SIGNED.format(re.escape(answer)), quote)
        before = quote[: signed.start()] if signed else ""
        is_in_figures_too = re.search(r"(?i)(?:dollars|euros?|pounds|hundred|thousand) $", before)
        return signed[0] if signed and not is_in_figures_too else answer
    return answer
