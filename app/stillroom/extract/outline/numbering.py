"""Follow a document's numbering, and say where each number belongs in it."""

from dataclasses import dataclass

from stillroom.extract.outline.numbers import Count, Number, Rank


@dataclass(frozen=True)
class Open:
    """A clause that has begun, and that a later number may follow or be within."""

    count: Count
    rank: Rank
    cited: str
    has_title: bool


class Numbering:
    def __init__(self) -> None:
        self.open: list[Open] = []
        """The outermost first."""

    @property
    def _has_clauses(self) -> bool:
        """Lettered recitals are none."""
        return any(each.rank < Rank.ITEM for each in self.open)

    def expects(self, number: Number) -> bool:
        """Whether it is the very next one, or the first within the last. Only then does it count inside a paragraph."""
        if any(count.follows(each.count) for count in number.counts for each in self.open):
            return True
        if number.rank is Rank.SUBCLAUSE:
            return number.counts[0].is_first and self._within(number.counts[0]) is not None
        return number.rank is Rank.ITEM and bool(self.open) and self._new_series(number) is not None

    def continues(self, number: Number) -> bool:
        """Whether it goes on from the numbers so far, rather than beginning to count again."""
        later = (
            count.series == each.count.series and count.value > each.count.value
            for count in number.counts
            for each in self.open
        )
        return number.rank is Rank.SUBCLAUSE or any(later)

    def add(self, number: Number, *, has_title: bool, before_second: bool) -> int:
        """Return how many clauses it is within. `before_second` says that the next number is "(ii)"."""
        depth, count = self._place(number, has_title, before_second)
        del self.open[depth:]
        self.open.append(Open(count, number.rank, self._cited(number), has_title))
        return depth

    def _place(self, number: Number, has_title: bool, before_second: bool) -> tuple[int, Count]:
        counts = number.counts[-1:] if before_second else number.counts
        if number.rank is Rank.SUBCLAUSE:
            if (within := self._within(counts[0])) is not None:
                return within + 1, counts[0]
            return self._depth_of(Rank.CLAUSE), counts[0]
        alike = [
            (depth, count)
            for depth, each in enumerate(self.open)
            for count in counts
            if count.series == each.count.series
        ]
        # A list inside a clause may count as the clauses do. The one with a title is then told from the one without.
        alike.sort(key=lambda each: (self.open[each[0]].has_title == has_title, each[0]), reverse=True)
        if following := next((each for each in alike if each[1].follows(self.open[each[0]].count)), None):
            return following
        if number.rank is Rank.ITEM and (first := self._new_series(number)):
            return len(self.open), first
        is_in_clause = bool(self.open) and (self.open[-1].has_title or self.open[-1].rank is Rank.ITEM)
        if number.rank is Rank.CLAUSE and counts[0].is_first and not has_title and is_in_clause and self._has_clauses:
            return len(self.open), counts[0]
        if alike:
            return alike[0]
        return len(self.open) if number.rank is Rank.ITEM else self._depth_of(number.rank), min(
            counts, key=lambda c: c.value
        )

    def _within(self, count: Count) -> int | None:
        """The depth of the clause whose number begins this dotted one."""
        for depth in reversed(range(len(self.open))):
            each = self.open[depth]
            size = len(each.count.value)
            if (
                Rank.ARTICLE <= each.rank <= Rank.SUBCLAUSE
                and size < len(count.value)
                and count.value[:size] == each.count.value
            ):
                return depth
        return None

    def _new_series(self, number: Number) -> Count | None:
        used = {each.count.series for each in self.open}
        return next((count for count in number.counts if count.is_first and count.series not in used), None)

    def _depth_of(self, rank: Rank) -> int:
        """Where a number of this rank goes, if it has no place by its series. "I." may head the numbered clauses."""
        lower = (depth for depth, each in enumerate(self.open) if each.rank >= rank)
        return next((depth for depth in lower if depth or not self._is_outer_list(rank)), len(self.open))

    def _is_outer_list(self, rank: Rank) -> bool:
        first = self.open[0]
        return rank is Rank.CLAUSE and first.count.series in ("I.", "A.") and first.has_title

    def _cited(self, number: Number) -> str:
        if not self.open:
            return number.cited.strip("()") if number.counts[0].series.endswith(".") else number.cited
        outer = self.open[-1]
        if number.rank is Rank.ITEM:
            return outer.cited + number.cited
        if number.counts[0].series == "1." and outer.rank >= Rank.CLAUSE:
            return f"{outer.cited}({number.cited})"
        return f"{self.open[0].cited}, {number.cited}" if self.open[0].rank is Rank.ATTACHMENT else number.cited
