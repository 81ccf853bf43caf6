"""List and remove the old copies in the data folder that are a user's to decide on."""

import shutil

from stillroom.access.rules import Rules
from stillroom.audit.log import AuditLog
from stillroom.core.changes import Changes, Topic
from stillroom.core.errors import NotFound
from stillroom.core.principal import Principal
from stillroom.core.text import shorten
from stillroom.storage.data_folder import DataFolder
from stillroom.storage.layout import explaining_faults
from stillroom.storage.old_copies import OldCopy, damaged_stores, replaced_libraries


class OldCopies:
    def __init__(self, data: DataFolder, rules: Rules, log: AuditLog, changes: Changes) -> None:
        self._data = data
        self._rules = rules
        self._log = log
        self._changes = changes

    def all(self, principal: Principal) -> list[OldCopy]:
        """Everyone is shown the replaced libraries, since their deleted documents may be in one."""
        self._rules.require_active(principal)
        self._data.personal(principal)
        return [*replaced_libraries(self._data.path), *damaged_stores(self._data.path, self._data.store)]

    def remove(self, principal: Principal, name: str) -> None:
        """For good. A replaced library is for an admin to remove."""
        if (copy := next((each for each in self.all(principal) if each.path.name == name), None)) is None:
            raise NotFound(f"There is no old copy “{shorten(name, 80)}”.")
        if copy.is_a_library:
            self._rules.require_library_admin(principal)
        self._log.note(principal, "old copy removed", name=name)
        with explaining_faults(copy.path):
            shutil.rmtree(copy.path)
        self._changes.publish(Topic.PRIVACY)
