"""What has become of the documents that a user once saw. Whatever cannot be shown to be open to them is not."""

from collections.abc import Collection, Mapping
from contextlib import suppress

from stillroom.core.errors import Away
from stillroom.core.principal import Principal
from stillroom.knowledge.records import TEAM_MARK
from stillroom.knowledge.sources import Sources
from stillroom.knowledge.store import Store

Whereabouts = Mapping[str, tuple[str, str]]
"""By a document's id: the id of the source that it was in, and its name."""


def standing(
    sources: Sources, principal: Principal, ids: Collection[str], seen_at: Whereabouts
) -> tuple[set[str], set[str]]:
    """Those that have been deleted, and those that the user may not read or that cannot be asked for just now."""
    here, theirs = ({id for id in ids if id.startswith(TEAM_MARK) == in_team} for in_team in (False, True))
    readable = {source.id for source in sources.local(principal)}
    deleted, withheld = _sort(sources.stores, here, readable, seen_at) if here else (set(), set())
    if theirs and (team := sources.team.standing(principal)).me:
        with suppress(Away):
            gone, closed = _sort([sources.team.store], theirs, {source.id for source in team.sources}, seen_at)
            return deleted | gone, withheld | closed
    return deleted, withheld | theirs


def _sort(
    stores: Collection[Store], ids: set[str], readable: set[str], seen_at: Whereabouts
) -> tuple[set[str], set[str]]:
    homes, gone = dict[str, str](), dict[str, bool]()
    for store in stores:
        with store.database.transaction(write=False):
            homes |= store.sources_of(list(ids))
            homes |= {id: source for id, (source, _) in store.trash.latest(list(ids - homes.keys())).items()}
            for id, is_certain in store.gone_among(list(ids - homes.keys())).items():
                gone[id] = gone.get(id, False) or is_certain
    # Format 1 kept no trace of an update, so a document of the same name in the same source stands for one.
    for id in (id for id, is_certain in gone.items() if not is_certain and id not in homes and id in seen_at):
        if any(store.named(*seen_at[id]) for store in stores):
            homes[id] = seen_at[id][0]
    deleted = gone.keys() - homes.keys()
    return deleted, {id for id in ids - deleted if homes.get(id) not in readable}
