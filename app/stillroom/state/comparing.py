"""What can be compared, and which two a selection means."""

from collections.abc import Sequence
from dataclasses import dataclass

from stillroom.core.principal import Principal
from stillroom.knowledge.records import Document
from stillroom.workspace import Workspace


@dataclass(frozen=True)
class Versions:
    labels: dict[str, str]
    """Of every document, and of each version in the trash, by its id."""
    first: str | None
    second: str | None


def earlier_first(documents: Sequence[Document]) -> list[str]:
    """Their ids, by their own dates if all have one, and then by when they were added."""
    are_dated = all(each.date for each in documents)
    return [each.id for each in sorted(documents, key=lambda each: (each.date if are_dated else "", each.added))]


def versions_for(workspace: Workspace, user: Principal, ids: Sequence[str]) -> Versions:
    """A single document is set against its last version in the trash, and a single version against its document."""
    sources, trash = workspace.sources.all(user), workspace.trash.all(user)
    labels, newest = dict[str, str](), dict[str, str]()
    for source in sources:
        suffix = f"  ·  {source.label(user)}" if len(sources) > 1 else ""
        labels |= {id: name + suffix for id, name in workspace.documents.names(user, [source.id]).items()}
        newest |= workspace.documents.newest(user, source.id, [each.id for each in trash])
    labels = dict(sorted(labels.items(), key=lambda each: each[1].casefold())) | {each.id: each.label for each in trash}
    if len(ids) != 1:
        return Versions(labels, *([*ids, None, None][:2]))
    earlier = next((each.id for each in trash if newest.get(each.id) == ids[0] != each.id), None)
    if earlier:
        return Versions(labels, earlier, ids[0])
    later = newest.get(ids[0])
    return Versions(labels, ids[0], later if later in labels and later != ids[0] else None)
