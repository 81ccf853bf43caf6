"""What each user has chosen, which is as private as their chats."""

from dataclasses import asdict
from typing import Any

from stillroom.core.fields import T, changed
from stillroom.core.principal import Principal
from stillroom.storage.data_folder import DataFolder
from stillroom.storage.secrets import Secrets
from stillroom.storage.settings import Settings


class Preferences(Settings):
    def __init__(self, data: DataFolder, principal: Principal) -> None:
        super().__init__(data.personal(principal))
        self.secrets = Secrets(self)

    def group(self, name: str, defaults: T) -> T:
        return changed(defaults, self.get(name, {}))

    def change_group(self, name: str, defaults: T, values: dict[str, Any]) -> T:
        """Only what differs from the defaults is stored, so that a better default reaches those who never chose."""
        new, usual = changed(self.group(name, defaults), values), asdict(defaults)
        self.set(name, {field: value for field, value in asdict(new).items() if value != usual[field]})
        return new
