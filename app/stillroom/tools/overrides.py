"""What a user has done to single tools: switched them off, or given them canned replies."""

import itertools
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

from stillroom.audit.log import AuditLog
from stillroom.core.changes import Changes, Topic
from stillroom.core.errors import InvalidInput
from stillroom.core.principal import Principal
from stillroom.core.text import on_or_off, printable
from stillroom.storage.data_folder import DataFolder
from stillroom.storage.own_settings import OwnSettings
from stillroom.tools.tool import Output, Step

MAX_MOCK_CHARACTERS = 100_000


class Overrides:
    def __init__(self, data: DataFolder, log: AuditLog, changes: Changes) -> None:
        self._off = OwnSettings(data, "tools_off", changes, Topic.TOOLS)
        self._mocks = OwnSettings(data, "mocks", changes, Topic.TOOLS)
        self._turns: dict[str, Iterator[int]] = defaultdict(itertools.count)
        self._log = log

    def off(self, principal: Principal) -> set[str]:
        return {name for name, is_off in self._off.read(principal).items() if is_off}

    def switch(self, principal: Principal, tool: str, on: bool) -> None:
        with self._off.changing(principal) as off:
            off[tool] = not on
        self._log.note(principal, "setting", tool=tool, to=on_or_off(on))

    def mock(self, principal: Principal, tool: str) -> list[str]:
        return list(self._mocks.read(principal).get(tool, ()))

    def set_mock(self, principal: Principal, tool: str, replies: Sequence[str]) -> None:
        """The replies are given in turn, over and over. With none, the tool runs again."""
        if sum(map(len, replies)) > MAX_MOCK_CHARACTERS:
            raise InvalidInput(f"A tool's mock replies can have at most {MAX_MOCK_CHARACTERS:,} characters.")
        with self._mocks.changing(principal) as mocks:
            mocks[tool] = kept = [printable(reply).strip() for reply in replies if reply.strip()]
        self._turns.pop(tool, None)
        self._log.note(principal, "setting", tool=tool, mock=on_or_off(bool(kept)))

    def forget(self, principal: Principal, tools: Collection[str]) -> None:
        for settings in (self._off, self._mocks):
            with settings.changing(principal) as entries:
                for tool in tools:
                    entries.pop(tool, None)

    def mocked_step(self, principal: Principal, tool: str) -> Step | None:
        if not (replies := self.mock(principal, tool)):
            return None

        def run() -> Output:
            result = {"mock": True, "text": replies[next(self._turns[tool]) % len(replies)]}
            notice = f"Mock: {tool} did not run, and its reply is a canned one."
            return Output(f"Mock reply of {tool}.", result, notices=(notice,), changed_nothing=True)

        return Step(f"give the mock reply of {tool}", run)
