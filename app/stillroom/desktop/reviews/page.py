"""The list of the user's reviews, and the one that is open."""

from dataclasses import dataclass
from datetime import datetime

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QStackedWidget

from stillroom.builtin.each_document import Proposal
from stillroom.desktop.backend import Backend
from stillroom.desktop.controls import button, column, frame, label, row, show_text
from stillroom.desktop.reviews.new_review import NewReview
from stillroom.desktop.reviews.review_view import ReviewView
from stillroom.desktop.reviews.runner import ReviewRunner
from stillroom.desktop.table import Column, Table
from stillroom.desktop.theme import MARGIN
from stillroom.reviews.records import Review, Run

_ABOUT = "A review puts the same questions to many documents. You get one table, in which each cell opens its page."


@dataclass(frozen=True)
class _Listed:
    review: Review
    rows: int
    columns: int
    verified: int


class ReviewsPage(QStackedWidget):
    def __init__(self, backend: Backend, runner: ReviewRunner) -> None:
        super().__init__()
        self._backend, self._runner = backend, runner
        self.form, self.view = NewReview(backend), ReviewView(backend, runner)
        self.list = Table(
            "Reviews",
            (
                Column("Name", lambda each: each.review.name),
                Column("", self._activity, 280),
                Column("Documents", lambda each: f"{each.rows:,}", 100),
                Column("Verified", lambda each: f"{each.verified:,} of {each.rows * each.columns:,}", 140),
                Column("Created", lambda each: datetime.fromtimestamp(each.review.created).strftime("%d %b %Y"), 110),
            ),
        )
        self._empty = label(role="muted")
        new = button("New review", lambda: self.propose(Proposal()), "primary", "plus")
        header = row(label("Reviews", "title"), None, new)
        layout = column(
            header, label(_ABOUT, "muted"), self.form, self._empty, self.list, None, margin=MARGIN + 8, gap=MARGIN - 4
        )
        layout.setStretchFactor(self.list, 1000)
        self._overview = frame(layout)
        self.addWidget(self._overview)
        self.addWidget(self.view)
        for chosen in (self.list.clicked, self.list.activated):
            chosen.connect(lambda index: self.open(self.list.rows.items[index.row()].review.id))
        self.form.created.connect(self._begin)
        self.view.closed.connect(self.show_list)
        backend.reviews_changed.connect(self._reload)
        runner.advanced.connect(self.list.viewport().update)

    def propose(self, proposal: Proposal) -> None:
        self.show_list()
        self.form.begin(proposal)

    def open(self, id: str) -> None:
        self.setCurrentWidget(self.view)
        self.view.open(id)

    def show_list(self) -> None:
        self.view.review_id = None
        self.setCurrentWidget(self._overview)
        self._reload()

    def showEvent(self, event: QShowEvent) -> None:
        self._reload()

    def _begin(self, review: Review) -> None:
        self.open(review.id)
        self._runner.prefer(review.id)

    def _reload(self) -> None:
        reviews, user = self._backend.workspace.reviews, self._backend.user
        if self._overview.isVisible():
            self._backend.tasks.run(
                lambda: [_Listed(r, *reviews.sizes(user, r.id)) for r in reviews.all(user)], self._show
            )

    def _show(self, listed: list[_Listed]) -> None:
        if [each.review.id for each in listed] == [each.review.id for each in self.list.rows.items]:
            self.list.rows.items = listed
            self.list.viewport().update()
        else:
            self.list.rows.replace(listed)
        self.list.setVisible(bool(listed))
        show_text(self._empty, None if listed else "Choose New review, or select some documents in the Library.")

    def _activity(self, listed: _Listed) -> str:
        runner, review = self._runner, listed.review
        if runner.review_id == review.id and runner.progress:
            return runner.progress.activity
        return (
            "On hold" if review.id in runner.problems else "" if review.run is Run.FILLING else review.run.capitalize()
        )
