"""A user's folder of agents. It is read afresh each time, so a change to a file holds for the next question."""

import shutil
import tempfile
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import quote

from stillroom.agent.specs.front_matter import MAX_BYTES, new_id
from stillroom.agent.specs.spec import AgentSpec, read_spec
from stillroom.audit.log import AuditLog
from stillroom.core.changes import Changes, Topic
from stillroom.core.errors import Ambiguous, InvalidInput, NotFound, StillroomError
from stillroom.core.paths import AGENTS, RESOURCES
from stillroom.core.principal import OWNER, Principal
from stillroom.core.text import fold, printable, shorten
from stillroom.storage.data_folder import explaining_faults
from stillroom.storage.files import write_private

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
    def __init__(self, home: Path, log: AuditLog, changes: Changes) -> None:
        self._home = home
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
        agents, broken = [], []
        for path in _files(self.folder(principal)):
            try:
                if printable(path.name) != path.name:
                    raise InvalidInput("Its name has a stray character.")
                if path.suffix != ".md":
                    raise InvalidInput("Its name must end in .md, in lower case.")
                agents.append(read_spec(path))
            except StillroomError as error:
                broken.append(f"The agent file {shorten(path.name, 120)} is left out. {error}")
        return Loaded(agents or [replace(read_spec(_files(_SHIPPED)[0]), id="")], broken)

    def save(self, principal: Principal, spec: AgentSpec) -> AgentSpec:
        """Without an id it is a new one."""
        folder = self.folder(principal)
        taken = [path.stem for path in _files(folder)]
        if any(
            fold(each.name) == fold(spec.name) and each.id not in ("", spec.id) for each in self.load(principal).agents
        ):
            raise InvalidInput(f"There is already an agent named {spec.name}.")
        if spec.id not in taken:
            spec = replace(spec, id=new_id(spec.name, taken))
        if len((text := spec.as_file()).encode()) > MAX_BYTES:
            raise InvalidInput("The agent is too long.")
        with explaining_faults(folder):
            write_private(folder / f"{spec.id}.md", text)
        self._tell(principal, spec.id, "saved")
        return spec

    def delete(self, principal: Principal, reference: str) -> None:
        """A broken file goes by its name."""
        folder = self.folder(principal)
        if (path := next((each for each in _files(folder) if reference in (each.name, each.stem)), None)) is None:
            if not (id := self.load(principal).find(reference).id):
                raise InvalidInput("That one stands in while there is no other, and has no file.")
            path = folder / f"{id}.md"
        with explaining_faults(folder):
            path.unlink(missing_ok=True)
        self._tell(principal, printable(path.stem), "deleted")

    def _tell(self, principal: Principal, id: str, what: str) -> None:
        self._log.note(principal, "setting", agent=id, to=what)
        self._changes.publish(Topic.AGENTS)


def _files(folder: Path) -> list[Path]:
    """Not the hidden ones, which editors and macOS leave behind."""
    return sorted(
        (path for path in folder.glob("*.[mM][dD]") if not path.name.startswith(".")), key=lambda p: fold(p.name)
    )
