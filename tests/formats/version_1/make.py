"""How the files beside this one were made. It runs with the code of commit 1b2dc0f, and with no later one.

    PYTHONPATH=CHECKOUT/app:CHECKOUT:tests/formats python -P tests/formats/version_1/make.py

The files are what a user of that release has. Never make them again with other code.
"""

import json
import re
import shutil
import subprocess
import tarfile
import threading
from contextlib import ExitStack
from pathlib import Path

import pymupdf
from contents import contents_of

from stillroom.access.rules import Level
from stillroom.agent.specs.spec import AgentSpec
from stillroom.builtin import reading
from stillroom.core.paths import Folders
from stillroom.storage import sealing
from stillroom.storage.unlocking import Credentials
from stillroom.tools.tool import Caller
from stillroom.workspace import Workspace
from tests.evidence.test_whole_reading import Clerk
from tests.support.chains import chain_of
from tests.support.documents import LEASE, pdf
from tests.support.library import FIRST_PASSWORD, Library, password_of
from tests.support.postgres import running
from tests.support.scripted import ScriptedModel
from tests.support.team import Firm

HERE, WORK = Path(__file__).parent, Path("/tmp/example")
PASSPHRASE = "the backup's passphrase"


def fill_as_owner(library):
    workspace, owner = library.workspace, library.owner
    library.put("agreement.pdf", pdf(), "Contracts")
    library.put("lease.md", LEASE, "Contracts")
    locked = pdf([[("Salary", "The director earns GBP 91,000.")]], encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="x9")
    (receipt,) = workspace.intake.add(owner, [library.write("salary.pdf", locked)], "Contracts", password="x9")
    list(workspace.documents.wait(owner, "Contracts", [receipt.document_id]))
    library.put("safe.txt", "The code of the safe is 4471.", workspace.sources.vault(owner).id)

    for number in range(1, 5):
        library.write(f"inbox/{number:02}.txt", f"Statement {number}.\n\nTotal: EUR {100 + number}")
    workspace.watches.follow(owner, "Statements", library.folder / "inbox")
    workspace.watches.update(owner, "Statements")
    list(workspace.documents.wait(owner, "Statements", [each.id for each in library.documents("Statements")]))

    model = ScriptedModel("The monthly fee is GBP 18,400.", "Invoices are payable within 45 days.")
    chat, _ = library.ask("What is the monthly fee?", model=model)
    library.ask("And when is it due?", chat=chat, model=model)
    library.ask("total them", sources=["Statements"], model=Clerk("for_each_document", question="total them"))

    # An answer from a document that has been updated since.
    library.put("rates.txt", "The partner's hourly rate is EUR 410.", "Contracts")
    library.ask("What is the partner's hourly rate?", model=ScriptedModel("The partner's hourly rate is EUR 410."))
    library.put("rates.txt", "The partner's hourly rate is EUR 440.", "Contracts")

    reading.LONG_SECONDS = 0
    model = Clerk("for_each_document", question="total them")
    library.ask("total them again", sources=["Statements"], model=model, may_defer=True)
    stop, clerk, (job,) = threading.Event(), Clerk(), workspace.jobs.waiting(owner)
    workspace.models.open = lambda *_: clerk
    workspace.chat.take_up(owner, job, lambda told: told.done == 2 and stop.set(), stop)

    workspace.agents.save(owner, AgentSpec("", "Lease reader", "Answer as a tenant's adviser.", ("search_knowledge",)))
    workspace.chains.save(owner, chain_of("actions: [{name: sum, type: javascript, code: 'return 6 * 7'}]"))
    workspace.chains.promote(owner, f"job@{workspace.chains.deploy(owner, 'job', threading.Event())}")
    assert workspace.chains.call(Caller(owner), "job", {}).result["output"] == 42


def fill_as_member(library):
    library.put("diary.txt", "Ann's dentist is on Thursday.", library.workspace.sources.vault(library.owner).id)
    library.ask("Are cats allowed?", model=ScriptedModel("Cats are allowed."))


def make_library(folders):
    with Workspace(folders) as workspace:
        fill_as_owner(library := Library(workspace, WORK / "files"))
        library.colleague("ann")
        workspace.sharing.share(library.owner, "Contracts", "ann", Level.READ)
        with Workspace(folders, Credentials("ann", FIRST_PASSWORD, new_password=password_of("ann"))) as anns:
            fill_as_member(Library(anns, WORK / "ann"))
            found = {"owner": contents_of(workspace), "ann": contents_of(anns)}
        list(workspace.backups.write(library.owner, HERE / "library.backup", PASSPHRASE))
    with tarfile.open(HERE / "library.tar.gz", "w:gz") as archive:
        for path in (folders.home, folders.keys):
            archive.add(path, path.name)
    return found


def make_team(folders):
    with running() as server, Workspace(folders) as workspace, ExitStack() as stack:
        firm = Firm(server, Library(workspace, WORK / "files"), folders, stack)
        firm.admin.put("agreement.pdf", pdf(), "Matters")
        firm.admin.put("private.txt", "The partners meet on Friday.", "Partners")
        Library(workspace, WORK / "files").put("lease.md", LEASE, "Leases")
        list(workspace.publishing.publish(workspace.user, "Leases"))
        bob = firm.colleague("bob")
        firm.share("Matters", "bob", Level.WRITE)
        bob.workspace.team.outdate()
        found = {"ada": contents_of(workspace, of_the_team=True), "bob": contents_of(bob.workspace, of_the_team=True)}
        found["addresses"] = {name: url.replace(str(server.port), "PORT") for name, url in firm.addresses.items()}
        dump = [server._programs / "pg_dumpall", "-d", server.url(), "--exclude-database=postgres"]
        sql = subprocess.run([*dump, "--exclude-database=template1"], check=True, capture_output=True, text=True).stdout
    (HERE / "team.sql").write_text(re.sub(r"(?m)^(CREATE|ALTER) ROLE tester\b.*\n|^--.*\n|^\n(?=\n)", "", sql))
    return found


if __name__ == "__main__":
    sealing.COST.update(iterations=1, lanes=1, memory_cost=8)
    shutil.rmtree(WORK, ignore_errors=True)
    models = Folders.from_environment().models
    expected = make_library(Folders(WORK / "home", models, WORK / "keys"))
    expected |= make_team(Folders(WORK / "team-home", models, WORK / "team-keys"))
    (HERE / "contents.json").write_text(json.dumps(expected, indent=1, ensure_ascii=False) + "\n")
