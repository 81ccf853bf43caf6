"""A user's agents: those saved in their encrypted personal store, and those in their folder of Markdown files.

The folder is read afresh each time, so a change to a file holds for the next question.
"""

import shutil
import tempfile
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import quote

from stillroom.agent.specs.front_matter import MAX_BYTES, new_id
from stillroom.agent.specs.spec import AgentSpec, read_spec, spec_from
from stillroom.audit.log import AuditLog
from stillroom.core.changes import Changes, Topic
from stillroom.core.errors import Ambiguous, InvalidInput, NotFound, StillroomError
from stillroom.core.paths import AGENTS, RESOURCES
from stillroom.core.principal import OWNER, Principal
from stillroom.core.text import fold, printable, shorten
from stillroom.storage.data_folder import DataFolder
from stillroom.storage.layout import explaining_faults
from stillroom.storage.own_settings import OwnSettings

_SHIPPED = RESOURCES / "agents"


@dataclass(frozen=True)
class Loaded:
    agents: list[AgentSpec]
    """Never empty. The first is the default."""
    broken: list[str]
    """For each file that is left out, its name and why."""

    def find(self, reference: str) -> AgentSpec:
        wanted = fold(reference).removesuffix(".md")
        found = [each for each in self.agents if fold(each.id) == wanted]
        found = found or [each for each in self.agents if fold(each.name) == fold(reference)]
        if len(found) > 1:
            raise Ambiguous(f"Several agents have that name. Give one of: {', '.join(each.id for each in found)}.")
        if not found:
            names = ", ".join(each.name for each in self.agents)
            raise NotFound(
                " ".join([f"There is no agent “{shorten(reference, 60)}”. There are: {names}.", *self.broken])
            )
        return found[0]


class Agents:
    def __init__(self, data: DataFolder, log: AuditLog, changes: Changes) -> None:
        self._home = data.path
        self._stored = OwnSettings(data, "agents", changes, Topic.AGENTS)
        """Each one's Markdown, by its id."""
        self._log = log
        self._changes = changes

    def folder(self, principal: Principal) -> Path:
        """It starts with copies of the agents that Stillroom ships."""
        folder = self._home / (
            AGENTS if principal.user == OWNER else f"{AGENTS}-{quote(principal.user, safe='')[:200]}"
        )
        if not folder.exists():
            with suppress(OSError), tempfile.TemporaryDirectory(dir=self._home) as draft:
                (copies := Path(draft, AGENTS)).mkdir(mode=0o700)
                for path in _SHIPPED.glob("*.md"):
                    shutil.copyfile(path, copies / path.name)
                copies.rename(folder)  # It fails if another process was first.
        return folder

    def load(self, principal: Principal) -> Loaded:
        agents = {fold(id): spec_from(id, text) for id, text in self._stored.read(principal).items()}
        broken = []
        for path in _files(self.folder(principal)):
            try:
                if printable(path.name) != path.name:
                    raise InvalidInput("Its name has a stray character.")
                if path.suffix != ".md":
                    raise InvalidInput("Its name must end in .md, in lower case.")
                if fold(path.stem) in agents:
                    raise InvalidInput("Another of your agents has that id. Rename the file.")
                agents[fold(path.stem)] = read_spec(path)
            except StillroomError as error:
                broken.append(f"The agent file {shorten(path.name, 120)} is left out. {error}")
        in_order = [agents[id] for id in sorted(agents, key=lambda id: f"{id}.md")]
        return Loaded(in_order or [replace(read_spec(_files(_SHIPPED)[0]), id="")], broken)

    def save(self, principal: Principal, spec: AgentSpec) -> AgentSpec:
        """In the personal store, and in place of its file if it had one. Without an id it is a new one."""
        folder, others = self.folder(principal), self.load(principal).agents
        if any(fold(each.name) == fold(spec.name) and each.id not in ("", spec.id) for each in others):
            raise InvalidInput(f"There is already an agent named {spec.name}.")
        with self._stored.changing(principal) as stored:
            had_a_file = spec.id not in stored
            if spec.id not in (taken := [*stored, *(path.stem for path in _files(folder))]):
                spec = replace(spec, id=new_id(spec.name, taken))
            if len((text := spec.as_file()).encode()) > MAX_BYTES:
                raise InvalidInput("The agent is too long.")
            stored[spec.id] = text
        if had_a_file:
            with explaining_faults(folder):
                (folder / f"{spec.id}.md").unlink(missing_ok=True)
        self._tell(principal, "saved")
        return spec

    def delete(self, principal: Principal, reference: str) -> None:
        """A broken file goes by its name."""
        folder, is_stored = self.folder(principal), reference in self._stored.read(principal)
        path = None if is_stored else next((p for p in _files(folder) if reference in (p.name, p.stem)), None)
        if path is None:
            if not (id := self.load(principal).find(reference).id):
                raise InvalidInput("That one stands in while there is no other, and has no file.")
            with self._stored.changing(principal) as stored:
                path = None if stored.pop(id, None) else folder / f"{id}.md"
        if path:
            with explaining_faults(folder):
                path.unlink(missing_ok=True)
        self._tell(principal, "deleted")

    def _tell(self, principal: Principal, what: str) -> None:
        """Without its name, which admins have no right to."""
        self._log.note(principal, "setting", agent=what)
        self._changes.publish(Topic.AGENTS)


def _files(folder: Path) -> list[Path]:
    """Not the hidden ones, which editors and macOS leave behind."""
    return sorted(
        (path for path in folder.glob("*.[mM][dD]") if not path.name.startswith(".")), key=lambda p: fold(p.name)
    )
