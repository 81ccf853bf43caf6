"""Keep a review's rows in step with its documents."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from stillroom.core.principal import Principal
from stillroom.core.text import fold
from stillroom.knowledge.contents import Contents
from stillroom.knowledge.documents import Documents
from stillroom.knowledge.sources import Sources
from stillroom.knowledge.subjects import Subject, subjects_of
from stillroom.reviews.records import MAX_ROWS, Review, Row
from stillroom.reviews.store import ReviewStore

_Key = tuple[str, str]
"""A document's id, and what tells one of its members from the others."""


@dataclass(frozen=True)
class Rows:
    sources: Sources
    documents: Documents
    contents: Contents

    def current(self, principal: Principal, store: ReviewStore, review: Review) -> tuple[tuple[Row, ...], int]:
        """The rows that the user may read, in order of name, and how many others there are.

        A new document gets a row, and an updated one keeps its own. So does one whose file has gone, if it has cells.
        """
        known = [*review.document_ids, *{row[1] for row in store.rows(review.id)}]
        newest: dict[str, str] = {}
        for source in (readable := self._readable(principal, review)):
            newest |= self.documents.newest(principal, source, known)
        subjects = _by_key(self.subjects(principal, readable, [newest.get(id, id) for id in review.document_ids]))
        rows, others = list[Row](), list[Row]()
        with store.database.transaction():
            for id, document_id, member, name, version in store.rows(review.id):
                if subject := subjects.pop((newest.get(document_id, document_id), member), None):
                    rows.append(row := _as_row(id, subject))
                    if (row.document_id, row.name, row.version) != (document_id, name, version):
                        store.put_row(review.id, id, row.document_id, member, row.name, row.version)
                else:
                    others.append(Row(id, document_id, name, version, None))
            room = max(0, MAX_ROWS - len(rows)) if store.find(review.id) else 0
            for (document_id, member), subject in list(subjects.items())[:room]:
                id = store.put_row(review.id, None, document_id, member, subject.name, _version(subject))
                rows.append(_as_row(id, subject))
        gone, withheld = self._sort_out(principal, store, others)
        return tuple(sorted([*rows, *gone], key=_order)), withheld

    def subjects(self, principal: Principal, source_ids: Sequence[str], document_ids: Sequence[str]) -> list[Subject]:
        """Of those documents, or without any, of all in the sources."""
        if document_ids:
            found = [each for id in source_ids for each in self.documents.with_ids(principal, id, document_ids)]
        else:
            found = self.documents.distinct(principal, source_ids) if source_ids else []
        return subjects_of(self.contents, principal, found)

    def forget_deleted(self, principal: Principal, store: ReviewStore) -> None:
        if (ids := store.reviewed_documents()) and (deleted := self.documents.standing(principal, ids)[0]):
            with store.database.transaction():
                store.erase_documents(list(deleted))

    def _readable(self, principal: Principal, review: Review) -> list[str]:
        return [source.id for source in self.sources.all(principal) if source.id in review.source_ids]

    def _sort_out(self, principal: Principal, store: ReviewStore, rows: Sequence[Row]) -> tuple[list[Row], int]:
        """Of rows that have no document now: those that are still shown, and how many are closed to the user."""
        if not rows:
            return [], 0
        deleted, withheld = self.documents.standing(principal, {row.document_id for row in rows})
        gone = [row for row in rows if row.document_id not in deleted and row.document_id not in withheld]
        with store.database.transaction():
            if deleted:
                store.erase_documents(list(deleted))
            removed = store.remove_empty_rows([row.id for row in gone])
        return [row for row in gone if row.id not in removed], sum(row.document_id in withheld for row in rows)


def _by_key(subjects: Sequence[Subject]) -> dict[_Key, Subject]:
    """A message goes by its envelope, since its number changes when one before it is removed."""
    found, seen = {}, Counter[_Key]()
    for subject in subjects:
        seen[key := (subject.document.id, subject.envelope or subject.part)] += 1
        found[key if seen[key] == 1 else (key[0], f"{key[1]} ({seen[key]})")] = subject
    return found


def _version(subject: Subject) -> str:
    """A document that could be read only in part may be read whole later, with its password."""
    return subject.envelope or subject.document.sha256 + " in part" * bool(subject.document.warning)


def _as_row(id: int, subject: Subject) -> Row:
    return Row(id, subject.document.id, subject.name, _version(subject), subject)


def _order(row: Row) -> tuple[str, int]:
    """The members of one document stay in their own order."""
    return fold(row.subject.document.name if row.subject else row.name), row.id
