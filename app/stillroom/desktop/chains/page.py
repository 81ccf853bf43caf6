"""The list of a user's chains, and the ways to a new one."""

from collections import Counter
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFileDialog, QWidget

from stillroom.chains.definition import Chain
from stillroom.chains.files import read_chain, templates
from stillroom.chains.store import DRAFT, Listing
from stillroom.core.errors import InvalidInput
from stillroom.desktop.backend import Backend
from stillroom.desktop.chains.builder import Builder
from stillroom.desktop.controls import button, column, field, frame, icon_button, row
from stillroom.desktop.editing import Entry, ListAndEditor, Status, titled
from stillroom.desktop.forms import Choice
from stillroom.desktop.theme import GAP

_EMPTY = "When the steps of a job are known, build them into a chain. An agent calls it as one tool."


class ChainsPage(QWidget):
    def __init__(self, backend: Backend) -> None:
        super().__init__()
        self._backend = backend
        self._drafts: dict[str, Chain] = {}
        self._tools: list[str] = []
        self._replacements = Counter[str]()
        """A builder is made anew only when its draft has been replaced, and not for its own edits."""
        new = button("New chain", self._begin, icon_name="plus")
        importing = icon_button("file-plus", "Import a chain from YAML", self._import)
        self.chains = ListAndEditor("Chains", self._editor, _EMPTY, row(new, importing))
        self.setLayout(column(self.chains))
        for changed in (backend.tools_changed, backend.chains_changed):
            changed.connect(lambda: self._reload() if self.isVisible() else None)

    def showEvent(self, event: QShowEvent) -> None:
        self._reload()

    def _reload(self, replaced: str = "") -> None:
        workspace, user = self._backend.workspace, self._backend.user

        def read() -> tuple[list[Listing], dict[str, Chain], list[str]]:
            listings = workspace.chains.all(user)
            drafts = {each.name: workspace.chains.get(user, f"{each.name}@{DRAFT}").chain for each in listings}
            return listings, drafts, sorted(workspace.toolbox.all(user))

        self._backend.tasks.run(read, lambda found: self._show(*found, replaced))

    def _show(self, listings: list[Listing], drafts: dict[str, Chain], tools: list[str], replaced: str) -> None:
        self._drafts, self._tools = drafts, tools
        self._replacements[replaced] += 1
        self.chains.show_entries(
            [Entry(each.name, each.name, "workflow", each.name, self._replacements[each.name]) for each in listings]
        )
        if replaced:
            self.chains.saved(replaced)

    def _editor(self, value: str | list[Chain]) -> QWidget:
        if isinstance(value, list):
            return self._new_form(value)
        builder = Builder(self._backend, self._drafts[value], lambda: self._tools)
        builder.replacement_wanted.connect(self._ask_to_replace)
        return builder

    def _begin(self) -> None:
        self._backend.tasks.run(templates, self.chains.begin)

    def _new_form(self, starts: list[Chain]) -> QWidget:
        name, status = field("Name of the chain"), Status()
        start = Choice("Start from", {-1: "Nothing"} | {n: each.description for n, each in enumerate(starts)})

        def create() -> None:
            chain = replace(
                Chain("") if start.get() < 0 else starts[start.get()], name=name.text().strip().replace(" ", "_")
            )
            if chain.name in self._drafts:
                status.fail(InvalidInput(f"There is already a chain named {chain.name}."))
            else:
                self._put(chain, status)

        name.returnPressed.connect(create)
        form = frame(
            column(
                titled(name), titled(start), status, row(button("Create", create, "primary"), None), None, gap=GAP + 4
            )
        )
        form.setFocusProxy(name)
        return form

    def _import(self) -> None:
        if name := QFileDialog.getOpenFileName(self, "Import a chain", filter="YAML (*.yaml *.yml);;All files (*)")[0]:
            self._backend.tasks.run(lambda: read_chain(Path(name)), self._ask_to_replace, slow=True)

    def _ask_to_replace(self, chain: Chain) -> None:
        if chain.name in self._drafts:
            self._backend.notices.confirm(
                f"Replace the draft of {chain.name}? Its versions stay.", "Replace", partial(self._put, chain)
            )
        else:
            self._put(chain)

    def _put(self, chain: Chain, status: Status | None = None) -> None:
        backend = self._backend
        save = partial(backend.workspace.chains.save, backend.user, chain)
        backend.tasks.run(save, lambda _: self._reload(chain.name), status.fail if status else None)
