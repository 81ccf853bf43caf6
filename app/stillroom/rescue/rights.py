"""The access rules, worked out from whatever can be read of the library. What cannot be shown is not allowed."""

from stillroom.access.rules import EVERYONE, Level, level_on
from stillroom.core.errors import AccessDenied
from stillroom.core.principal import OWNER, Principal, Role
from stillroom.storage.data_folder import DISABLED
from stillroom.storage.salvage import Salvage

_FIRST_ORGANISATION = "default"


class Rights:
    def __init__(self, library: Salvage, user: str) -> None:
        users, sources = list(library.rows("users")), list(library.rows("sources"))
        own = next((row for row in users if row["name"] == user), None)
        self.principal: Principal | None = None
        """None if the list of users does not show who they are."""
        if user == OWNER:  # Nobody can disable the owner, or change their role.
            self.principal = Principal(OWNER, _FIRST_ORGANISATION, Role.ADMIN)
        elif own and own["disabled"]:
            raise AccessDenied(DISABLED)
        elif own:
            self.principal = Principal(user, own["organisation"], Role.ADMIN if own["role"] == "admin" else Role.MEMBER)
        self.names = {row["id"]: str(row["name"]) for row in sources}
        self._levels = dict.fromkeys(self.names, Level.NONE)
        self._unlisted = Level.NONE
        """The level on a source that is missing from the list."""
        if principal := self.principal:
            grants = [row for row in library.rows_at_once("grants") if row["user"] in (user, EVERYONE)]
            for source in sources:
                given = {row["level"] for row in grants if row["source_id"] == source["id"]}
                granted = next((level for level in (Level.WRITE, Level.READ) if level in given), None)
                self._levels[source["id"]] = level_on(principal, source["organisation"], source["creator"], granted)
            organisations = {row["organisation"] for row in (*users, *sources) if row.is_sure}
            if principal.role is Role.ADMIN and organisations <= {principal.organisation}:
                self._levels, self._unlisted = dict.fromkeys(self.names, Level.MANAGE), Level.MANAGE

    def allow(self, source_id: str | None, need: Level = Level.READ) -> bool:
        return self._levels.get(source_id, self._unlisted).allows(need)
