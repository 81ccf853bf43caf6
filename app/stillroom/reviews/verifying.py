"""What a person does to a cell: read its evidence, verify it, correct it, pick another passage, or write a note."""

import time
from collections.abc import Callable
from dataclasses import dataclass, replace

from stillroom.builtin.solving import Solving
from stillroom.core.changes import Changes, Topic
from stillroom.core.citation import Citation, Verdict
from stillroom.core.errors import InvalidInput, NotFound
from stillroom.core.principal import Principal
from stillroom.core.text import one_line, printable
from stillroom.evidence.values import Value
from stillroom.knowledge.documents import Documents
from stillroom.reviews.records import Action, Cell, Change, Review, ReviewTable, Row, SavedColumn
from stillroom.reviews.reviews import Reviews
from stillroom.reviews.typed import as_typed_in
from stillroom.tools.tool import Caller

MAX_NOTE = 10_000
_CHANGED_MEANWHILE = "That cell has changed since it was shown. Look at it again."

_Edit = Callable[[Cell, Value], tuple[Cell, Value | None]]


@dataclass(frozen=True)
class Spot:
    """A cell as the person sees it."""

    review: Review
    row: Row
    column: SavedColumn
    cell: Cell

    @classmethod
    def of(cls, table: ReviewTable, row: Row, column: SavedColumn) -> "Spot":
        return cls(table.review, row, column, table.cell(row, column))

    @property
    def place(self) -> tuple[int, int]:
        return self.row.id, self.column.id


class Verifying:
    def __init__(self, reviews: Reviews, documents: Documents, solving: Solving, changes: Changes) -> None:
        self._reviews = reviews
        self._documents = documents
        self._solving = solving
        self._changes = changes

    def evidence(self, principal: Principal, spot: Spot) -> tuple[Value | None, list[Change]]:
        """The value with its quote, and what people have done to the cell."""
        self._require_open(principal, spot)
        store = self._reviews.store(principal)
        return store.value(spot.place), store.history(spot.place)

    def passages(self, principal: Principal, spot: Spot, words: str = "") -> list[Citation]:
        """The clauses of the row's document that best fit these words, or else the column's question."""
        if not (spot.row.subject and spot.row.is_ready):
            return []
        query = one_line(words) or spot.column.asked
        return self._solving.clauses(Caller(principal, typed=query), spot.row.subject, query)

    def verify(self, principal: Principal, spot: Spot) -> None:
        """Also one that is out of date, which the person thereby finds to be still right."""

        def edit(cell: Cell, value: Value) -> tuple[Cell, None]:
            if not cell.wording:
                raise InvalidInput("That cell has no value yet. To give it one, correct it.")
            if (cell.text, cell.version, cell.wording) != (spot.cell.text, spot.cell.version, spot.cell.wording):
                raise InvalidInput(_CHANGED_MEANWHILE)
            return _signed(cell, principal, spot), None

        self._edit(principal, spot, Action.VERIFIED, edit)

    def unverify(self, principal: Principal, spot: Spot) -> None:
        self._edit(
            principal,
            spot,
            Action.UNVERIFIED,
            lambda cell, _: (cell._replace(verified_by=None, verified_at=None), None),
        )

    def correct(self, principal: Principal, spot: Spot, typed: str) -> None:
        """It then counts as verified. An empty text stands for "not found"."""
        text = as_typed_in(spot.column, typed)

        def edit(cell: Cell, value: Value) -> tuple[Cell, Value]:
            quoted = (value.citations, value.nearest) if text else ((), value.citations or value.nearest)
            return _signed(cell, principal, spot)._replace(is_edited=True), Value(text, Verdict.UNCERTAIN, "", *quoted)

        self._edit(principal, spot, Action.CORRECTED, edit)

    def pick(self, principal: Principal, spot: Spot, citation: Citation) -> None:
        """The value stays, and is to be checked against this passage."""
        if citation.passage.document_id != spot.row.document_id:
            raise InvalidInput("That passage is of another document.")

        def edit(cell: Cell, value: Value) -> tuple[Cell, Value]:
            cell = cell._replace(is_edited=True, verified_by=None, verified_at=None)
            doubt = "Another passage was picked. Verify the value against it, or correct it."
            picked = replace(value, verdict=Verdict.UNCERTAIN, reason=doubt, citations=(citation,), nearest=())
            return cell._replace(version=spot.row.version, wording=spot.column.wording), picked

        self._edit(principal, spot, Action.QUOTED, edit)

    def write_note(self, principal: Principal, spot: Spot, note: str) -> None:
        """It stays when the cell is filled again."""
        if len(note := printable(note).strip()) > MAX_NOTE:
            raise InvalidInput(f"A note can have at most {MAX_NOTE:,} characters.")
        self._edit(principal, spot, Action.NOTED, lambda cell, _: (cell._replace(note=note), None))

    def reset(self, principal: Principal, spot: Spot) -> None:
        """Leave it to the model again. Its note and its history stay."""
        empty = Value(None, Verdict.UNCERTAIN)
        self._edit(principal, spot, Action.RESET, lambda cell, _: (Cell(note=cell.note), empty))

    def _edit(self, principal: Principal, spot: Spot, action: Action, edit: _Edit) -> None:
        self._require_open(principal, spot)
        with (store := self._reviews.store(principal)).database.transaction():
            if not store.has(spot.review.id, spot.place):
                raise NotFound("That cell is no longer in the review.")
            before = store.cell(spot.place)
            cell, value = edit(before, store.value(spot.place) or Value(None))
            store.put_cell(spot.review.id, spot.place, cell, value)
            texts = (before.note, cell.note) if action is Action.NOTED else (before.text, (value or cell).text)
            store.note_change(spot.place, principal.user, action, *texts)
        self._changes.publish(Topic.REVIEWS)

    def _require_open(self, principal: Principal, spot: Spot) -> None:
        if any(self._documents.standing(principal, [spot.row.document_id])):
            raise NotFound("That document has been deleted, or is no longer shared with you.")


def _signed(cell: Cell, principal: Principal, spot: Spot) -> Cell:
    cell = cell._replace(version=spot.row.version, wording=spot.column.wording)
    return cell._replace(verified_by=principal.user, verified_at=time.time())
