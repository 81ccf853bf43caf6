"""The form of one skill. A built-in one can only be read, and copied."""

from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from stillroom.agent.specs.skills import ICONS, Category, Skill
from stillroom.core.errors import InvalidInput
from stillroom.core.text import one_line
from stillroom.desktop.agents.choices import Choices
from stillroom.desktop.backend import Backend
from stillroom.desktop.controls import Part, button, column, field, label, row
from stillroom.desktop.editing import Checklist, Status, text_box, titled
from stillroom.desktop.forms import Choice
from stillroom.desktop.icons import icon
from stillroom.desktop.theme import GAP


class SkillEditor(QWidget):
    saved = Signal(str)
    copy_wanted = Signal(Skill)

    def __init__(self, backend: Backend, skill: Skill, choices: Choices) -> None:
        super().__init__()
        self._backend = backend
        self._skill = skill
        self._status = Status()
        self.setLayout(column(*(self._to_read() if skill.is_built_in else self._to_edit(choices)), None, gap=GAP + 4))

    def _to_read(self) -> list[Part]:
        skill = self._skill
        copy = replace(skill, id="", name=f"My {skill.name.lower()}")
        return [
            label(skill.name, "heading"),
            label(f"{skill.description}\nBuilt in  ·  {skill.category.capitalize()}", "muted"),
            label(skill.instructions or "It has no instructions.", selectable=True),
            label(f"Tools: {', '.join(skill.tools) or 'none'}", "muted"),
            row(button("Make my own copy", lambda: self.copy_wanted.emit(copy)), None),
        ]

    def _to_edit(self, choices: Choices) -> list[Part]:
        skill = self._skill
        self.name = field("Name", skill.name)
        self.description = field("Description", skill.description)
        self.category = Choice("Category", {each: each.capitalize() for each in Category})
        self.picture = Choice("Icon", {name: name.replace("-", " ").capitalize() for name in ICONS})
        for number, name in enumerate(ICONS):
            self.picture.setItemIcon(number, icon(name))
        self.category.put(skill.category)
        self.picture.put(skill.icon)
        self.instructions = text_box(
            "Instructions", skill.instructions, 5, "A small model follows one or two short sentences best"
        )
        self.tools = Checklist("Tools", choices.tools, skill.tools)
        actions = [button("Save skill", self._save, "primary")]
        actions += [button("Delete skill…", self._ask_to_delete)] if skill.id else []
        self.setFocusProxy(self.name)
        return [
            titled(self.name),
            titled(self.description),
            row(titled(self.category), titled(self.picture)),
            titled(self.instructions),
            titled(self.tools, "One that lacks its credentials is skipped."),
            self._status,
            row(*actions, None),
        ]

    def _save(self) -> None:
        backend = self._backend
        try:
            about = (one_line(self.description.text()), self.category.get(), self.picture.get())
            skill = Skill(
                self._skill.id, one_line(self.name.text()), self.instructions.toPlainText(), self.tools.get(), *about
            )
        except InvalidInput as error:
            self._status.fail(error)
            return
        backend.tasks.run(lambda: backend.workspace.skills.save(backend.user, skill), self._on_saved, self._status.fail)

    def _on_saved(self, skill: Skill) -> None:
        self._status.say(None)
        self._backend.notices.post("saved", f"Saved {skill.name}. Attach it to an agent, or to a chat from its header.")
        self.saved.emit(skill.id)

    def _ask_to_delete(self) -> None:
        backend, skill = self._backend, self._skill

        def delete() -> None:
            backend.tasks.run(lambda: backend.workspace.skills.delete(backend.user, skill.id))

        backend.notices.confirm(f"Delete the skill “{skill.name}”? This cannot be undone.", "Delete", delete)
