"""A query on a large sheet, and the memory that the largest files take.

python -m tests.benchmarks.tables query [ROWS]    on stored cells, beside reading the file again for it
python -m tests.benchmarks.tables sheet           a CSV of 850,000 rows, beside one of 85,000
python -m tests.benchmarks.tables mailbox         a mailbox of 2 GB, beside one of 200 MB
python -m tests.benchmarks.tables messages        the list of 100,000 messages, beside that of 10,000
"""

import base64
import os
import random
import sys
import tempfile
import time
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path

from stillroom.core.paths import Folders
from stillroom.state.mailbox import Mailbox, listing_of
from stillroom.tools.tool import Caller
from stillroom.workspace import Workspace
from tests.benchmarks.memory import Peak

SQL = "SELECT region, SUM(amount) FROM data WHERE day >= '2024-01-01' GROUP BY 1"


def write_sheet(path, rows):
    chance = random.Random(0)
    with path.open("w", encoding="utf-8") as file:
        file.write("id,day,region,customer,count,amount\n")
        for n in range(rows):
            day = f"{chance.randint(2022, 2025)}-{chance.randint(1, 12):02}-{chance.randint(1, 28):02}"
            region, customer = chance.choice(("North", "South", "East", "West")), f"Customer {chance.randrange(9999)}"
            file.write(f"{n + 1},{day},{region},{customer},{chance.randint(1, 99)},{chance.uniform(1, 9999):.2f}\n")


def write_mailbox(path, megabytes):
    """As in real ones, most of it is attachments. These are of no kind that can be read."""
    chance = random.Random(0)
    with path.open("w", encoding="ascii") as file:
        for n in range(megabytes * 10):
            file.write(
                f"From x Mon Jan  1 10:00:00 2024\nFrom: p{n % 50}@example.org\nSubject: Order {n}\n"
                "Content-Type: multipart/mixed; boundary=b\n\n--b\n\n"
                f"{'The order is ready, and can be collected at the yard. ' * 20}\n--b\n"
                "Content-Type: application/octet-stream\nContent-Transfer-Encoding: base64\n\n"
                f"{base64.encodebytes(chance.randbytes(73_000)).decode()}--b--\n\n"
            )


def write_threads(path, messages):
    with path.open("w", encoding="ascii") as file:
        for n in range(messages):
            reply = f"In-Reply-To: <{n - 1}@example.org>\nSubject: Re:" if n % 4 else "Subject:"
            file.write(
                f"From x Mon Jan  1 10:00:00 2024\nFrom: p{n % 50}@example.org\nTo: p{n % 49}@example.org\n"
                f"Date: {n % 28 + 1} May {2000 + n // 5000} 10:00 +0000\nMessage-ID: <{n}@example.org>\n"
                f"{reply} Order {n // 4}\n\nCrate {n} can be collected at the yard.\n\n"
            )


@contextmanager
def searchable(write, name, size):
    """Yield the workspace once the file can be searched by keyword. Nothing more is embedded then."""
    with tempfile.TemporaryDirectory() as folder:
        write(path := Path(folder, name), size)
        folders = replace(Folders.from_environment(), home=Path(folder, "home"), keys=Path(folder, "keys"))
        with Workspace(folders) as workspace:
            with closing(Peak()) as peak:
                started = time.monotonic()
                list(workspace.intake.add(workspace.user, [path]))
                while workspace.indexing.backlog(workspace.user).unread:
                    time.sleep(0.2)
            workspace.indexing.set_paused(workspace.user, True)
            assert not [each.error for each in workspace.documents.in_source(workspace.user, "Documents") if each.error]
            took = f"{time.monotonic() - started:.0f} s, with at most {peak.bytes / 1e6:.0f} MB in memory"
            print(f"{name} of {path.stat().st_size / 1e6:.0f} MB: searchable after {took}", flush=True)
            yield workspace


def query(rows=200_000):
    with searchable(write_sheet, "sales.csv", int(rows)) as workspace:
        results = []
        for what, reader in (("stored cells", 2), ("the file read again", 1)):
            workspace.data.library.run("UPDATE documents SET reader = ?", reader)
            started, arguments = time.monotonic(), {"document": "sales.csv", "question": SQL}
            results.append(workspace.toolbox.call(Caller(workspace.user), "query_table", arguments).result["rows"])
            print(f"{what}: {time.monotonic() - started:.2f} s")
        assert results[0] == results[1]


def sheet():
    for rows in (85_000, 850_000):
        with searchable(write_sheet, "sales.csv", rows):
            pass


def mailbox():
    for megabytes in (200, 2000):
        with searchable(write_mailbox, "inbox.mbox", megabytes):
            pass


def messages():
    for count in (10_000, 100_000):
        with searchable(write_threads, "inbox.mbox", count) as workspace:
            user, started = workspace.user, time.monotonic()
            found = Mailbox(workspace.mail.messages(user, workspace.mail.holders(user)))
            for query in ("", "from:p7 date:2001", "4711"):
                status = listing_of(workspace, user, found, query, as_threads=True).status
                print(f"{query or 'opening'}: {status}, in {time.monotonic() - started:.2f} s")
                started = time.monotonic()


if __name__ == "__main__":
    os.environ["PYTHON_KEYRING_BACKEND"] = "keyring.backends.fail.Keyring"
    {job.__name__: job for job in (query, sheet, mailbox, messages)}[sys.argv[1]](*sys.argv[2:])
