"""The Agents page: the user's agents, and the skills."""

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices, QShowEvent
from PySide6.QtWidgets import QTabWidget, QWidget

from stillroom.agent.specs.skills import Skill
from stillroom.agent.specs.spec import AgentSpec
from stillroom.desktop.agents.agent_editor import AgentEditor
from stillroom.desktop.agents.choices import Choices, read_choices
from stillroom.desktop.agents.skill_editor import SkillEditor
from stillroom.desktop.backend import Backend
from stillroom.desktop.controls import button, column, frame, icon_button, row
from stillroom.desktop.editing import Entry, ListAndEditor, Status, page_of_tabs
from stillroom.tools.tool import Origin

_NEW_AGENT = AgentSpec("", "My agent", "You answer questions about the user's documents.", (str(Origin.BUILT_IN),))


class AgentsPage(QWidget):
    def __init__(self, backend: Backend) -> None:
        super().__init__()
        self._backend = backend
        self._choices: Choices | None = None
        new_agent = button("New agent", lambda: self.agents.begin(_NEW_AGENT), icon_name="plus")
        new_skill = button("New skill", lambda: self.skills.begin(Skill("", "My skill")), icon_name="plus")
        folder = icon_button("external-link", "Open the folder of agent files", self._open_folder)
        self.agents = ListAndEditor("Agents", self._agent_editor, "", row(new_agent, folder))
        self.skills = ListAndEditor("Skills", self._skill_editor, "", new_skill)
        self._problems = Status()
        self._problems.setContentsMargins(0, 8, 0, 0)
        self.tabs = QTabWidget()
        self.tabs.setEnabled(False)
        pages = {"Agents": frame(column(self._problems, self.agents, gap=0)), "Skills": self.skills}
        self.setLayout(page_of_tabs("Agents", self.tabs, pages))
        backend.agents_changed.connect(self._reload)

    def showEvent(self, event: QShowEvent) -> None:
        self._reload()

    def _reload(self) -> None:
        self._backend.tasks.run(lambda: read_choices(self._backend.workspace, self._backend.user), self._show)

    def _show(self, choices: Choices) -> None:
        self._choices = choices
        self._problems.say("\n".join(choices.problems[:8]), "error")
        # An editor is out of date too when what it offers has changed.
        offers = (choices.tools, choices.sources, [(skill.id, skill.name) for skill in choices.skills])
        agents = enumerate(choices.loaded.agents)
        self.agents.show_entries([Entry(a.id, a.name + " (default)" * (not n), "bot", a, offers) for n, a in agents])
        self.skills.show_entries([Entry(each.id, each.name, each.icon, each, choices.tools) for each in choices.skills])
        self.tabs.setEnabled(True)

    def _agent_editor(self, spec: AgentSpec) -> QWidget:
        assert self._choices
        (editor := AgentEditor(self._backend, spec, self._choices)).saved.connect(self.agents.saved)
        return editor

    def _skill_editor(self, skill: Skill) -> QWidget:
        assert self._choices
        (editor := SkillEditor(self._backend, skill, self._choices)).saved.connect(self.skills.saved)
        editor.copy_wanted.connect(self.skills.begin)
        return editor

    def _open_folder(self) -> None:
        backend = self._backend
        backend.tasks.run(
            lambda: backend.workspace.agents.folder(backend.user),
            lambda folder: QDesktopServices.openUrl(QUrl.fromLocalFile(folder)),
        )
