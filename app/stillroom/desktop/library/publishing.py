"""Publish a source to the team, with a notice that tells how far it has come."""

from functools import partial

from stillroom.access.rules import EVERYONE, Level
from stillroom.desktop.backend import Backend
from stillroom.knowledge.records import Source
from stillroom.knowledge.team.publishing import Publication


def offer_to_publish(backend: Backend, source: Source) -> None:
    asked = f"Copy “{source.name}”, with its files, to the team's server? It also stays on this computer."
    backend.notices.confirm(asked, "Publish", partial(_publish, backend, source))


def _publish(backend: Backend, source: Source) -> None:
    workspace, user, notices, topic = backend.workspace, backend.user, backend.notices, f"publishing {source.id}"
    seen: list[Publication] = []

    def advance(state: Publication) -> None:
        seen[:] = [state]
        notices.post(topic, f"Publishing {source.name}: {state.done:,} of {state.total:,}", {"Stop": stop.set})

    def finish() -> None:
        notices.withdraw(topic)
        for end in (state for state in seen if state.done == state.total):
            backend.tasks.run(partial(workspace.sharing.grants, user, end.target.id), partial(conclude, end))

    def conclude(end: Publication, grants: dict[str, Level]) -> None:
        share = partial(backend.tasks.run, partial(workspace.sharing.share, user, end.target.id, EVERYONE, Level.READ))
        if grants:
            notices.post(topic, end.description)
        else:
            told = f"{end.description} Only you and the team's admins can read it yet."
            notices.post(topic, told, {"Let everyone read it": share})

    stop = backend.tasks.stream(partial(workspace.publishing.publish, user, source.id), advance, finish)
