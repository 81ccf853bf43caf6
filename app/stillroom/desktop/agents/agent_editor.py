"""The form of one agent."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from stillroom.agent.specs.spec import AgentSpec, Pipeline
from stillroom.core.errors import InvalidInput
from stillroom.core.text import one_line
from stillroom.desktop.agents.choices import Choices
from stillroom.desktop.backend import Backend
from stillroom.desktop.controls import button, column, field, frame, row
from stillroom.desktop.editing import Checklist, Status, text_box, titled
from stillroom.desktop.forms import Choice, Form, Number, Switch
from stillroom.desktop.theme import GAP
from stillroom.knowledge.search.options import MAX_TOP_K, Preset
from stillroom.state.settings import named

_PIPELINES = {Pipeline.AGENT: "Choose tools, then answer", Pipeline.QA: "Only search, then answer"}
_YOURS = "As in Settings"


class AgentEditor(QWidget):
    saved = Signal(str)

    def __init__(self, backend: Backend, spec: AgentSpec, choices: Choices) -> None:
        super().__init__()
        self._backend = backend
        self._spec = spec
        self._search = dict(spec.search)
        self.name = field("Name", spec.name)
        self.description = field("Description", spec.description)
        self.prompt = text_box("Instructions", spec.prompt, 5, "Who it is, and how it should answer")
        self.tools = Checklist("Tools", choices.tools, spec.tools)
        self.skills = Checklist("Skills", {skill.id: skill.name for skill in choices.skills}, spec.skills, 130)
        self.sources = Checklist("Only these sources", {name: name for name in choices.sources}, spec.sources, 130)
        self.settings = Form(
            self._change,
            pipeline=Choice("For each question", _PIPELINES),
            preset=Choice("Search results", {"": _YOURS} | {each: each.capitalize() for each in Preset}),
            top_k=Number("Top k", 0, MAX_TOP_K, 1, zero=_YOURS),
            mode=Choice("Search mode", {"": _YOURS} | dict(named("mode").choices)),
            concise=Switch("Concise", "Keep answers to a sentence or two"),
        )
        shown = {"preset": "", "mode": "", **spec.search, "top_k": int(spec.search.get("top_k", 0))}
        self.settings.show_values(shown | {"pipeline": spec.pipeline, "concise": spec.concise})
        self._status = Status()
        actions = [button("Save agent", self._save, "primary")]
        actions += [button("Delete agent…", self._ask_to_delete)] if spec.id else []
        more = frame(column(row(titled(self.skills), titled(self.sources)), self.settings, gap=GAP + 4))
        more.hide()
        toggle = button("Skills, sources and search", lambda: more.setVisible(more.isHidden()), "cited")
        parts = (
            titled(self.name),
            titled(self.description),
            titled(self.prompt),
            titled(self.tools),
            row(toggle, None),
            more,
        )
        self.setLayout(column(*parts, self._status, row(*actions, None), None, gap=GAP + 4))
        self.setFocusProxy(self.name)

    def _change(self, name: str, value: Any) -> None:
        if name not in ("pipeline", "concise"):
            self._search = {key: each for key, each in (self._search | {name: value}).items() if key != name or value}

    def _save(self) -> None:
        backend, controls = self._backend, self.settings.controls
        try:
            spec = replace(
                self._spec,
                name=one_line(self.name.text()),
                description=one_line(self.description.text()),
                prompt=self.prompt.toPlainText(),
                tools=self.tools.get(),
                skills=self.skills.get(),
                sources=self.sources.get(),
                search=self._search,
                pipeline=controls["pipeline"].get(),
                concise=controls["concise"].get(),
            )
        except InvalidInput as error:
            self._status.fail(error)
            return
        backend.tasks.run(lambda: backend.workspace.agents.save(backend.user, spec), self._on_saved, self._status.fail)

    def _on_saved(self, spec: AgentSpec) -> None:
        self._status.say(None)
        self._backend.notices.post("saved", f"Saved {spec.name}. It holds from the next question.")
        self.saved.emit(spec.id)

    def _ask_to_delete(self) -> None:
        backend, spec = self._backend, self._spec

        def delete() -> None:
            backend.tasks.run(lambda: backend.workspace.agents.delete(backend.user, spec.id))

        backend.notices.confirm(
            f"Delete the agent “{spec.name}” and its file? This cannot be undone.", "Delete", delete
        )
