"""One named part of each user's preferences, whose every change is announced."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from stillroom.core.changes import Changes, Topic
from stillroom.core.principal import Principal
from stillroom.storage.data_folder import DataFolder
from stillroom.storage.preferences import Preferences


class OwnSettings:
    """It is a JSON object, whose entries stay in the order in which they were added."""

    def __init__(self, data: DataFolder, name: str, changes: Changes, topic: Topic) -> None:
        self._data = data
        self._name = name
        self._changes = changes
        self._topic = topic

    def read(self, principal: Principal) -> dict[str, Any]:
        """Empty for anybody but the user who has signed in."""
        if principal.user != self._data.user:
            return {}
        return dict(Preferences(self._data, principal).get(self._name, {}))

    @contextmanager
    def changing(self, principal: Principal) -> Iterator[dict[str, Any]]:
        with self._data.personal(principal).transaction():
            yield (entries := self.read(principal))
            Preferences(self._data, principal).set(self._name, entries)
        self._changes.publish(self._topic)
