"""Settings: the chat model, search, OCR, web tools, accounts and backups."""

from PySide6.QtWidgets import QWidget

from stillroom.core.principal import Role
from stillroom.desktop.backend import Backend
from stillroom.desktop.controls import page_of_cards
from stillroom.desktop.downloads import Downloads
from stillroom.desktop.serving import Serving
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
        is_admin = backend.user.role is Role.ADMIN
        cards = (
            *([ModelsCard(backend, downloads)] if is_admin else []),
            SearchCard(backend),
            LanguagesCard(backend),
            WebCard(backend),
            CredentialsCard(backend),
            FoldersCard(backend),
            TeamCard(backend),
            ModelServerCard(backend),
            ApiCard(backend, serving),
            AccountCard(backend),
            RecoveryCard(backend),
            *([PeopleCard(backend), BackupCard(backend)] if is_admin else []),
        )
        self.setLayout(page_of_cards("Settings", *cards))
