"""What lies behind the result of a query: the rows that it used, and its SQL."""

from PySide6.QtWidgets import QWidget

from stillroom.chat.queries import Query
from stillroom.core.citation import CitedText
from stillroom.core.text import as_code, counted
from stillroom.desktop.chat.answer_text import AnswerText
from stillroom.desktop.chat.fold import Fold
from stillroom.desktop.controls import column
from stillroom.desktop.theme import GAP


class MarkdownFold(Fold):
    def __init__(self, title: str, markdown: str) -> None:
        text = AnswerText()
        text.setAccessibleName(title)
        super().__init__(title, column(text, margin=GAP + 2))
        self.text, self._waiting = text, markdown

    def _refresh(self) -> None:
        if self._waiting:
            self.text.show_markdown(CitedText(self._waiting))
            self._waiting = ""


def query_folds(query: Query) -> list[QWidget]:
    folds: list[QWidget] = []
    if query.first_rows and (shown := len(query.first_rows.rows)):
        rest = f"\n\nThese are the first {shown:,}." * (shown < query.rows_used)
        folds.append(MarkdownFold(f"{counted(query.rows_used, 'row')} used", query.first_rows.as_markdown() + rest))
    return [*folds, MarkdownFold("SQL", as_code(query.sql))]
