"""What each user has chosen, which is as private as their chats."""

from stillroom.core.principal import Principal
from stillroom.storage.data_folder import DataFolder
from stillroom.storage.secrets import Secrets
from stillroom.storage.settings import Settings


class Preferences(Settings):
    def __init__(self, data: DataFolder, principal: Principal) -> None:
        super().__init__(data.personal(principal))
        self.secrets = Secrets(self)
