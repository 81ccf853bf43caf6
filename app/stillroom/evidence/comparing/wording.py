"""Tell a comparison, in words and as data."""

from collections.abc import Sequence
from typing import Any

from stillroom.core.text import counted, shorten
from stillroom.evidence.comparing.aligning import Pair
from stillroom.evidence.comparing.changes import Change
from stillroom.evidence.comparing.comparisons import Comparison
from stillroom.evidence.comparing.units import Form

_CHANGED_CHARACTERS = 400


def count_in_words(pairs: Sequence[Pair]) -> str:
    rows = sum(pair.unit.form is Form.ROW for pair in pairs)
    kinds = "rows" if rows == len(pairs) else "sections and rows" if rows else "sections"
    differing = sum(pair.differs for pair in pairs)
    return f"{differing:,} of {len(pairs):,} {kinds} {'differs' if differing == 1 else 'differ'}."


def summary(comparison: Comparison) -> str:
    pairs = comparison.pairs
    both = [pair for pair in pairs if pair.first and pair.second]
    differ, old = sum(bool(pair.changes or pair.renamed) for pair in both), sum(not pair.second for pair in pairs)
    return (
        f"Compared {' with '.join(comparison.names)}. Sections in both: {len(both)}, of which {differ} differ. "
        f"Only in the first: {old}. Only in the second: {len(pairs) - len(both) - old}."
    )


def lines(comparison: Comparison, most: int | None = None) -> list[str]:
    """One for each difference."""
    differing = [pair for pair in comparison.pairs if pair.differs]
    more = [f"and {counted(len(differing) - most, 'more difference')}"] if most and len(differing) > most else []
    return [*(_in_words(pair, *comparison.names) for pair in differing[:most]), *more]


def as_record(comparison: Comparison) -> dict[str, Any]:
    pairs, (first, second) = comparison.pairs, comparison.names
    shared = [(pair, pair.first, pair.second) for pair in pairs if pair.first and pair.second]
    return {
        "first": first,
        "second": second,
        "only_in_first": [pair.unit.label for pair in pairs if not pair.second],
        "only_in_second": [pair.unit.label for pair in pairs if not pair.first],
        "shared": [old.label for pair, old, _ in shared if pair.differs or old.form is not Form.ROW],
        "renamed": [{"from": old.label, "to": new.label} for pair, old, new in shared if pair.renamed],
        "moved": [pair.unit.label for pair in pairs if pair.moved],
        "shared_but_different": [
            {
                "section": old.label,
                "changes": [_change(pair, change) for change in pair.changes],
                "first": shorten(old.text, _CHANGED_CHARACTERS),
                "second": shorten(new.text, _CHANGED_CHARACTERS),
            }
            for pair, old, new in shared
            if pair.changes
        ],
        "are_versions": comparison.are_versions,
    }


def _change(pair: Pair, change: Change) -> dict[str, str]:
    before, after = (shorten(words, _CHANGED_CHARACTERS) for words in pair.words_of(change))
    return {"kind": "figure" if change.is_figure else "wording", "from": before, "to": after}


def _in_words(pair: Pair, first: str, second: str) -> str:
    if not (pair.first and pair.second):
        return f"Only in {first if pair.first else second}: {pair.unit.label}"
    told = [f"renamed “{pair.second.label}”"] * pair.renamed + ["moved"] * pair.moved
    for before, after in ([shorten(words, 120) for words in pair.words_of(change)] for change in pair.changes):
        told.append(
            f"“{before}” to “{after}”" if before and after else f"adds “{after}”" if after else f"drops “{before}”"
        )
    return f"{pair.first.label}: {'; '.join(told)}"
