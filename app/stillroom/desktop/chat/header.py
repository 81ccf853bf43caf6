"""The bar above a chat: the agent, the model, whether it can use tools, and Vault Mode."""

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QSizePolicy, QWidget

from stillroom.desktop.backend import Backend
from stillroom.desktop.chat.model_menu import ModelMenu
from stillroom.desktop.chat.setup_menus import SetupMenus
from stillroom.desktop.controls import button, column, frame, label, row, show_text, tooltip
from stillroom.desktop.icons import icon
from stillroom.desktop.theme import GAP, MARGIN, ON_ACCENT
from stillroom.llm.shelf import ModelInfo

_HEIGHT = 52
_LEAST_MENU_WIDTH = 100
"""They give way to a cited page."""
_NO_TOOLS = "No tools: search only"
_WITH_TOOLS = "This model can list, compare, add and delete documents, and use the web."
_WITHOUT_TOOLS = "This model cannot use tools. It answers from a search of your documents."


class Header(QFrame):
    def __init__(self, backend: Backend, *buttons: QWidget) -> None:
        super().__init__()
        self._backend = backend
        self.setup = SetupMenus(backend)
        self.models = ModelMenu(backend)
        for menu in (self.setup.agents, self.models):
            menu.setMinimumWidth(_LEAST_MENU_WIDTH)
        self._badge = label(role="muted", wrap=False)
        self._badge.setMinimumWidth(1)
        self._badge_text = ""
        self.vault = button("Vault Mode", self._switch, "vault", "shield-off")
        self.vault.setCheckable(True)
        self._others = (self.setup, self.models, self.vault, *buttons)
        self._below, bar = (
            label(role="muted"),
            frame(row(self.setup, self.models, self._badge, None, self.vault, *buttons)),
        )
        self._below.hide()
        bar.setFixedHeight(_HEIGHT)
        self.setLayout(column(bar, self._below, gap=0))
        self.setContentsMargins(MARGIN, 0, MARGIN, 0)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.models.listed.connect(self._show_badge)
        backend.vault_mode_known.connect(self._show_vault_mode)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_badge()

    def _fit_badge(self) -> None:
        """It is shown whole, or not at all. That the model has no tools is then said on a line below."""
        others = sum(each.sizeHint().width() + GAP for each in self._others) + 2 * MARGIN
        fits = self.width() - others >= self.fontMetrics().horizontalAdvance(self._badge_text)
        show_text(self._badge, self._badge_text if fits else None)
        show_text(self._below, _NO_TOOLS if _NO_TOOLS in self._badge_text and not fits else None)

    def _show_badge(self, models: list[ModelInfo], current: ModelInfo | None) -> None:
        tools = bool(current and current.uses_tools)
        badges = [
            *(() if tools else [_NO_TOOLS]),
            *map(str.capitalize, current.badges if current else ()),
        ]
        self._badge_text = "  ·  ".join(badges) if current else ""
        self._fit_badge()
        self._badge.setToolTip(tooltip(_WITH_TOOLS if tools else _WITHOUT_TOOLS))

    def _switch(self) -> None:
        backend, on = self._backend, self.vault.isChecked()
        self.vault.setChecked(not on)  # It shows only what has really been stored.
        backend.tasks.run(lambda: backend.workspace.switches.set_vault_mode(backend.user, on))

    def _show_vault_mode(self, on: bool, forced: bool) -> None:
        about = "An admin has forced it on for your organisation." if forced else "It cuts all use of the network."
        self.vault.setToolTip(tooltip(about))
        self.vault.setChecked(on)
        self.vault.setText(f" Vault Mode {'on' if on else 'off'}")
        self.vault.setIcon(icon("shield-check", ON_ACCENT) if on else icon("shield-off"))
