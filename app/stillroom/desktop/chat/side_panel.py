"""The Sources and Citations tabs beside a chat. They take more room while a cited page is open."""

from PySide6.QtWidgets import QFrame, QSplitter, QTabWidget

from stillroom.agent.events import Answer
from stillroom.core.citation import Citation
from stillroom.desktop.backend import Backend
from stillroom.desktop.chat.citation_pane import CitationPane
from stillroom.desktop.chat.source_picker import SourcePicker
from stillroom.desktop.controls import column, styled

_LEAST_WIDTH = 260
_PAGE_SHARE = 0.48


class SidePanel(QFrame):
    def __init__(self, backend: Backend, splitter: QSplitter) -> None:
        super().__init__()
        self.sources = SourcePicker(backend)
        self.citations = CitationPane(backend)
        self._splitter = splitter
        self._narrow: list[int] = []
        self._tabs = QTabWidget()
        self._tabs.addTab(self.sources, "Sources")
        self._tabs.addTab(self.citations, "Citations")
        styled(self, "panel").setLayout(column(self._tabs))
        self.setMinimumWidth(_LEAST_WIDTH)
        self._tabs.currentChanged.connect(self._give_room_back)

    @property
    def usual_sizes(self) -> list[int]:
        """The splitter's, as they are with no page open."""
        return self._narrow or self._splitter.sizes()

    def toggle(self) -> None:
        self.setVisible(self.isHidden())

    def reset(self) -> None:
        self.citations.show_passages((), ())
        self._tabs.setCurrentWidget(self.sources)

    def show_citation(self, answer: Answer, citation: Citation) -> None:
        self._widen()
        self.citations.show_passages(answer.citations, answer.passages, answer.citations.index(citation))

    def show_document(self, id: str, name: str) -> None:
        self._widen()
        self.citations.show_document(id, name)

    def _widen(self) -> None:
        self.show()
        whole = self._splitter.width()
        if self.width() < (wide := int(_PAGE_SHARE * whole)):
            self._narrow = self.usual_sizes
            self._splitter.setSizes([whole - wide, wide])
        self._tabs.setCurrentWidget(self.citations)

    def _give_room_back(self) -> None:
        if self._narrow and self._tabs.currentWidget() is self.sources:
            self._splitter.setSizes(self._narrow)
            self._narrow = []
