"""Which source a name stands for, and which names a source may have."""

import re
from collections.abc import Sequence

from stillroom.core.errors import InvalidInput
from stillroom.core.principal import Principal
from stillroom.core.text import checked_name, fold, one_line
from stillroom.knowledge.records import Source
from stillroom.knowledge.team.membership import Standing

DEFAULT_SOURCE = "Documents"
VAULT = "My vault"
MAX_DESCRIPTION = 2000
_TEAM_LABEL = re.compile(r" \(team(, [^()]+)?\)$")


def matching(sources: Sequence[Source], viewer: Principal, reference: str) -> list[Source]:
    """By id, or else by name or label."""
    wanted = fold(one_line(reference))
    named = [each for each in sources if wanted in (fold(each.name), fold(each.label(viewer)))]
    return [each for each in sources if each.id == wanted] or named


def meant(sources: Sequence[Source], viewer: Principal, reference: str) -> list[Source]:
    """To add to. An admin sees everybody's default source, and must not add to another's by naming none."""
    found = matching(sources, viewer, reference)
    own = [source for source in found if source.is_of(viewer)]
    return own if own or fold(one_line(reference)) == fold(DEFAULT_SOURCE) else found


def away_with(team: Standing, reference: str) -> list[str]:
    """The ids of the team's sources that this stood for, if its server is away."""
    wanted = _TEAM_LABEL.sub("", fold(one_line(reference)))
    return [id for id, name in team.last_seen.items() if team.away and wanted in (id, fold(name))]


def checked(beside: Sequence[Source], name: str, about: str, *, is_vault: bool = False) -> tuple[str, str]:
    """A name and a description. `beside` has the creator's other sources in the same place."""
    name = checked_name(name, "source")
    if any(fold(source.name) == fold(name) for source in beside):
        raise InvalidInput(f"There is already a source named “{name}”.")
    if (fold(name) == fold(VAULT)) != is_vault:
        raise InvalidInput(f"“{VAULT}” is the name of your personal vault, and of nothing else.")
    if len(about) > MAX_DESCRIPTION:
        raise InvalidInput(f"A description can have at most {MAX_DESCRIPTION:,} characters.")
    return name, one_line(about)
