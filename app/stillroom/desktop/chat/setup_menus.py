"""Choose a chat's agent, and attach skills to it."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QComboBox, QListView, QMenu, QToolButton, QWidget

from stillroom.agent.specs.agents import Loaded
from stillroom.agent.specs.skills import Skill
from stillroom.desktop.backend import Backend
from stillroom.desktop.controls import caption, row, tooltip
from stillroom.desktop.icons import icon

_LAST_AGENT = "last_agent"


class SetupMenus(QWidget):
    chosen = Signal()
    """By the user."""
    manager_wanted = Signal()

    def __init__(self, backend: Backend) -> None:
        super().__init__()
        self.skills: list[str] = []
        self._backend = backend
        self._agent: str | None = None
        self._last: str | None = None
        """A new chat starts with the one that the user chose last."""
        self._all_skills: list[Skill] = []
        self._told: list[str] = []
        self.agents = QComboBox(minimumContentsLength=10)
        self.agents.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.agents.setAccessibleName("Agent")
        self.agents.setView(QListView())
        self.agents.view().setMinimumWidth(220)
        self.agents.activated.connect(self._choose)
        self.menu = QMenu(self, toolTipsVisible=True)
        self.menu.aboutToShow.connect(self._fill_menu)
        self._attach = QToolButton(popupMode=QToolButton.ToolButtonPopupMode.InstantPopup)
        self._attach.setIcon(icon("sparkles"))
        self._attach.setAccessibleName("Skills of this chat")
        self._attach.setMenu(self.menu)
        self.setLayout(row(self.agents, self._attach, gap=2))
        backend.agents_changed.connect(self._reload)
        backend.recall(_LAST_AGENT, "", self._on_recalled)

    @property
    def agent(self) -> str | None:
        """Its id, or None for the default."""
        return self.agents.currentData() or None

    def show_chat(self, agent: str | None, skills: Sequence[str]) -> None:
        self._agent, self.skills = agent, list(skills)
        self._mark()

    def showEvent(self, event: QShowEvent) -> None:
        self._reload()

    def _on_recalled(self, last: str) -> None:
        self._last = self._last or last
        self._mark()

    def _reload(self) -> None:
        workspace, user = self._backend.workspace, self._backend.user
        self._backend.tasks.run(
            lambda: (workspace.agents.load(user), workspace.skills.all(user)), lambda found: self._show(*found)
        )

    def _show(self, loaded: Loaded, skills: list[Skill]) -> None:
        self._all_skills = skills
        self.agents.clear()
        for number, agent in enumerate(loaded.agents):
            self.agents.addItem(agent.name, agent.id)
            self.agents.setItemData(number, tooltip(agent.description or agent.name), Qt.ItemDataRole.ToolTipRole)
        self.agents.addItem("Edit agents…")
        self._mark()
        if loaded.broken and loaded.broken != self._told:
            self._backend.notices.post("agents", "\n".join(loaded.broken[:4]), caution=True)
        self._told = loaded.broken

    def _mark(self) -> None:
        wanted = self._agent or self._last
        self.agents.setCurrentIndex(max(0, self.agents.findData(wanted)) if wanted else 0)
        if self._all_skills:
            self.skills = [skill.id for skill in self._all_skills if skill.id in self.skills]
        names = [skill.name for skill in self._all_skills if skill.id in self.skills]
        styles = Qt.ToolButtonStyle
        self._attach.setText(str(len(names)))
        self._attach.setToolButtonStyle(styles.ToolButtonTextBesideIcon if names else styles.ToolButtonIconOnly)
        self._attach.setToolTip(tooltip(f"Skills of this chat: {', '.join(names) or 'none'}"))

    def _choose(self, index: int) -> None:
        if index == self.agents.count() - 1:
            self._mark()
            self.manager_wanted.emit()
        else:
            self._agent = self._last = self.agents.itemData(index)
            self._backend.remember(_LAST_AGENT, self._last)
            self.chosen.emit()

    def _fill_menu(self) -> None:
        self.menu.clear()
        category = None
        for skill in self._all_skills:
            if skill.category != category:
                self.menu.addAction((category := skill.category).capitalize()).setEnabled(False)
            action = self.menu.addAction(caption(skill.name))
            action.setToolTip(tooltip(skill.description or skill.name))
            action.setCheckable(True)
            action.setChecked(skill.id in self.skills)
            action.toggled.connect(partial(self._toggle, skill.id))

    def _toggle(self, id: str, on: bool) -> None:
        self.skills = [*(each for each in self.skills if each != id), *[id] * on]
        self._mark()
        self.chosen.emit()
