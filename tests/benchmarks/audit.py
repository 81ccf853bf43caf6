"""The audit viewer's queries, Verify, export and a backup at a million entries, beside a plain scan of the table.

Usage: python -m tests.benchmarks.audit [ENTRIES]
"""

import itertools
import random
import statistics
import sys
import tempfile
import time
from dataclasses import replace
from datetime import date, timedelta
from pathlib import Path
from unittest import mock

from stillroom.accounts.backups import restore
from stillroom.audit.entries import AuditFilter
from stillroom.core.paths import Folders
from stillroom.workspace import Workspace

USERS = [f"user{number}" for number in range(10)]


def fill(workspace, count):
    """A year of calls, each with its start and its outcome."""
    chance, start, tools, log = (
        random.Random(0),
        time.time() - 365 * 86400,
        list(workspace.toolbox.tools),
        workspace.log,
    )
    heads = log.head.read()
    now = start

    def clock():
        return now

    with mock.patch.object(log.head, "read", new=heads.copy), mock.patch("time.time", new=clock):
        for batch in range(0, count, 10_000):
            with workspace.data.library.transaction():
                for number in range(batch, batch + 10_000):
                    user, tool = replace(workspace.user, user=chance.choice(USERS)), chance.choice(tools)
                    (status,) = chance.choices(["ok", "failed", "denied", "cancelled"], [94, 3, 2, 1])
                    now = start + number / count * 365 * 86400
                    entry = log.record(user, tool, "started", is_call=True)
                    log.record(user, tool, status, 0.1, ends=entry, is_call=True)


def timed(work, *arguments):
    started = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - started


def main(count):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        folders = Folders(folder / "home", folder / "models", folder / "keys")
        with Workspace(folders) as workspace:
            fill(workspace, count)
        with Workspace(folders) as workspace:
            audit, owner, spring = workspace.audit, workspace.user, date.today() - timedelta(250)
            periods = [(None, None), (spring, spring + timedelta(30))]
            kinds = itertools.product(["", "user3"], ["", "ocr"], ["", "cancelled", "started"], periods)
            filters = [AuditFilter(*kind, *period) for *kind, period in kinds]

            def scan(wanted):
                sql = (
                    "SELECT * FROM audit NOT INDEXED WHERE ? IN ('', user) AND ? IN ('', action) AND ? IN ('', status)"
                )
                sql += " AND time BETWEEN ? AND ? ORDER BY time DESC LIMIT 200"
                workspace.data.library.run(sql, *wanted.kind, *wanted.period)

            for label, work in (
                ("a page of 200", lambda wanted: audit.page(owner, wanted, 200)),
                ("the chart", lambda wanted: audit.chart(owner, wanted)),
                ("a plain scan", scan),
            ):
                seconds = [timed(work, wanted) for wanted in filters]
                print(f"{label}: median {statistics.median(seconds) * 1000:.0f} ms, worst {max(seconds) * 1000:.0f} ms")
            print(f"verify: {timed(audit.verify, owner):.1f} s. {audit.verify(owner).description}")
            print(f"export: {timed(audit.export, owner, folder / 'log.csv'):.1f} s")
            print(f"backup: {timed(list, workspace.backups.write(owner, folder / 'backup', 'a passphrase')):.1f} s")
        seconds = timed(list, restore(replace(folders, home=folder / "abroad"), folder / "backup", "a passphrase"))
        print(f"restore: {seconds:.1f} s, for {(folder / 'backup').stat().st_size / 1e6:.0f} MB")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1_000_000)
