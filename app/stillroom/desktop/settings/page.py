"""Settings, in tabs. The first has all that a newcomer needs."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QTabWidget, QWidget

from stillroom.core.principal import Role
from stillroom.desktop.backend import Backend
from stillroom.desktop.controls import cards, column, frame
from stillroom.desktop.downloads import Downloads
from stillroom.desktop.editing import page_of_tabs
from stillroom.desktop.serving import Serving
from stillroom.desktop.settings.about import AboutCard
from stillroom.desktop.settings.account import AccountCard
from stillroom.desktop.settings.api import ApiCard
from stillroom.desktop.settings.backup import BackupCard
from stillroom.desktop.settings.credentials import CredentialsCard
from stillroom.desktop.settings.folders import FoldersCard
from stillroom.desktop.settings.languages import LanguagesCard
from stillroom.desktop.settings.model_server import ModelServerCard
from stillroom.desktop.settings.models import ModelsCard
from stillroom.desktop.settings.people import PeopleCard
from stillroom.desktop.settings.recovery import RecoveryCard
from stillroom.desktop.settings.search import SearchCard
from stillroom.desktop.settings.team import TeamCard
from stillroom.desktop.settings.web import WebCard


class SettingsPage(QWidget):
    def __init__(self, backend: Backend, downloads: Downloads, serving: Serving) -> None:
        super().__init__()

        def of_admins(card: Callable[[], QWidget]) -> list[QWidget]:
            return [card()] if backend.user.role is Role.ADMIN else []

        self._cards: dict[str, Callable[[], Sequence[QWidget]]] = {
            "Models": lambda: [*of_admins(lambda: ModelsCard(backend, downloads)), ModelServerCard(backend)],
            "Account": lambda: [AccountCard(backend), RecoveryCard(backend), *of_admins(lambda: BackupCard(backend))],
            "Search and scans": lambda: [SearchCard(backend), LanguagesCard(backend)],
            "People": lambda: [*of_admins(lambda: PeopleCard(backend)), TeamCard(backend)],
            "Web, files and API": lambda: [
                WebCard(backend),
                FoldersCard(backend),
                CredentialsCard(backend),
                ApiCard(backend, serving),
            ],
            "About": lambda: [AboutCard(backend)],
        }
        self.tabs = QTabWidget()
        self.setLayout(page_of_tabs("Settings", self.tabs, {name: frame(column()) for name in self._cards}))
        self.tabs.currentChanged.connect(self._build)
        self._build(0)

    def _build(self, index: int) -> None:
        """Each tab is made when it is first shown."""
        page = self.tabs.widget(index)
        if page and (layout := page.layout()) and not layout.count():
            layout.addWidget(cards(*self._cards[self.tabs.tabText(index)]()))
