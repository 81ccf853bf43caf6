"""The documents of one store that a search may return, as a condition in SQL."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from stillroom.core.text import fold, printable
from stillroom.knowledge.filters import Filters

_IN_LIST = "IN (SELECT value FROM json_each(?))"
_DAY = "coalesce(documents.date, date(added, 'unixepoch', 'localtime'))"


@dataclass(frozen=True)
class Selection:
    source_ids: Sequence[str]
    filters: Filters

    @property
    def is_filtered(self) -> bool:
        return self.filters != Filters()

    def condition(self) -> tuple[str, list[str]]:
        """On the table `documents`, with the values for its placeholders."""
        name, kinds, since, until = self.filters.name, self.filters.kinds, self.filters.since, self.filters.until
        clauses = {
            f"documents.source_id {_IN_LIST}": json.dumps(self.source_ids),
            "instr(folded_name, ?)": fold(printable(name)),
            f"lower(kind) {_IN_LIST}": json.dumps(kinds).lower() if kinds else "",
            f"{_DAY} >= ?": since.isoformat() if since else "",
            f"{_DAY} <= ?": until.isoformat() if until else "",
        }
        used = {clause: value for clause, value in clauses.items() if value}
        return " AND ".join(used), list(used.values())
