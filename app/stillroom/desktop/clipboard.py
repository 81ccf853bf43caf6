"""Copy a text with its references, formatted for Word or a mail and plain for all else."""

from PySide6.QtCore import QMimeData
from PySide6.QtWidgets import QApplication

from stillroom.chat.export.memo import Memo, Part


def copy_part(part: Part) -> None:
    memo = Memo("", [part])
    copy(memo.as_text(), memo.as_html())


def copy(text: str, html: str) -> None:
    data = QMimeData()
    data.setText(text)
    data.setHtml(html)
    QApplication.clipboard().setMimeData(data)
