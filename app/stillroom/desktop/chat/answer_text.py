"""An answer's text: selectable, as tall as it needs to be, with links that only act when clicked."""

from PySide6.QtCore import QEvent, QSizeF, Qt, QUrl, Signal
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QTextBrowser

from stillroom.core.citation import CitedText
from stillroom.desktop.chat.markdown import CITATION_SCHEME, COPY_SCHEME, MARK_SCHEME, render
from stillroom.desktop.theme import document_style


class SafeBrowser(QTextBrowser):
    """Loads no file and follows no link."""

    def __init__(self, name: str) -> None:
        super().__init__(openLinks=False)
        self.setAccessibleName(name)
        self.setAcceptDrops(False)
        self.document().setDocumentMargin(0)

    def loadResource(self, type: int, name: QUrl | str) -> QImage:
        image = QImage(1, 1, QImage.Format.Format_ARGB32)  # Given nothing, Qt would go and read the file itself.
        image.fill(0)
        return image

    def show_html(self, html: str) -> None:
        self.document().setDefaultStyleSheet(document_style())
        self.setHtml(html)


class AnswerText(SafeBrowser):
    citation_clicked = Signal(int)
    link_clicked = Signal(QUrl)

    def __init__(self) -> None:
        self._shown = CitedText()
        super().__init__("Answer")
        self._code_blocks: list[str] = []
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFixedHeight(0)
        self.document().documentLayout().documentSizeChanged.connect(self._fit)
        self.anchorClicked.connect(self._follow)

    def show_markdown(self, cited: CitedText) -> None:
        self._shown = cited
        rendered = render(cited)
        self._code_blocks = rendered.code_blocks
        self.show_html(rendered.html)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.StyleChange and self._shown.text:
            self.show_markdown(self._shown)

    def _fit(self, size: QSizeF) -> None:
        too_wide = size.width() > self.viewport().width() + 1
        self.setFixedHeight(int(size.height()) + 2 + too_wide * self.horizontalScrollBar().sizeHint().height())

    def _follow(self, url: QUrl) -> None:
        if url.scheme() == CITATION_SCHEME:
            self.citation_clicked.emit(int(url.path()))
        elif url.scheme() == COPY_SCHEME:
            QApplication.clipboard().setText(self._code_blocks[int(url.path())])
        elif url.scheme() != MARK_SCHEME:
            self.link_clicked.emit(url)
