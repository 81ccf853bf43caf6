"""What a user stored with format 1 opens, whole."""

import json
import subprocess
import tarfile
import threading
from pathlib import Path

import pytest

from stillroom.accounts.backups import restore
from stillroom.core.errors import AccessDenied, InvalidInput, StillroomError
from stillroom.encoders.profile import PROBE
from stillroom.knowledge.search.options import Mode
from stillroom.knowledge.team import schema
from stillroom.rescue.rescue import rescue
from stillroom.storage.migrations import format_version
from stillroom.storage.unlocking import Credentials
from stillroom.tools.tool import Caller
from stillroom.workspace import Workspace
from tests.evidence.test_whole_reading import Clerk
from tests.formats.contents import contents_of
from tests.support.documents import LEASE
from tests.support.library import Library, credentials_of
from tests.support.postgres import running

STORED = Path(__file__).with_name("version_1")
EXPECTED = json.loads((STORED / "contents.json").read_text(encoding="utf-8"))
PASSPHRASE = "the backup's passphrase"


def unpack(folders):
    with tarfile.open(STORED / "library.tar.gz") as archive:
        archive.extractall(folders.home.parent, filter="data")


def restore_the_backup(folders):
    list(restore(folders, STORED / "library.backup", PASSPHRASE))


@pytest.mark.parametrize("bring", [unpack, restore_the_backup])
def test_the_library_and_its_backup_open_whole(folders, bring):
    bring(folders)
    with Workspace(folders, credentials_of("ann")) as anns:
        assert contents_of(anns) == EXPECTED["ann"]
    with Workspace(folders) as workspace:
        assert contents_of(workspace) == EXPECTED["owner"]
        assert workspace.audit.verify(workspace.user).ok
        assert "1,275" in Library(workspace, None).search("what does the flat cost a month")[0].text
        for database in workspace.data.databases:
            assert (format_version(database), database.fault(), database.value("PRAGMA auto_vacuum")) == (2, None, 2)


def reread(workspace, monkeypatch):
    """Return the texts that were embedded for it."""
    embedded, embed = [], workspace.embedder.embed
    monkeypatch.setattr(workspace.embedder, "embed", lambda texts, *more: embedded.extend(texts) or embed(texts, *more))
    for source in workspace.sources.all(workspace.user):
        ids = [each.id for each in workspace.documents.in_source(workspace.user, source.id)]
        for _, document in workspace.documents.wait(workspace.user, source.id, ids):
            assert document.error or (document.reader, document.warning) == (2, None)
    return [text for text in embedded if text != PROBE]


def test_it_gains_its_structure_without_embedding_unchanged_text_again(folders, monkeypatch):
    unpack(folders)
    with Workspace(folders) as workspace:
        user, name = workspace.user, "lease.md"
        query = {"document": name, "question": "SELECT COUNT(*) FROM data"}
        before = workspace.toolbox.call(Caller(user), "query_table", query).result["rows"]
        assert before == (("3",),)
        assert workspace.contents.outline(user, name) == []

        assert reread(workspace, monkeypatch) == []
        assert workspace.toolbox.call(Caller(user), "query_table", query).result["rows"] == before
        assert "120 days" in workspace.contents.clause(user, "agreement.pdf", "5")
        assert "1,275" in Library(workspace, None).search("what does the flat cost a month", Mode.VECTOR)[0].text
        turns = [
            turn for chat in workspace.conversations.all(user) for turn in workspace.conversations.turns(user, chat.id)
        ]
        on_pages = [each for turn in turns for each in turn.answer.citations if each.passage.page]
        assert on_pages
        assert all(workspace.pages.locate(user, each.passage, each.spans).support for each in on_pages)
        assert all(database.fault() is None for database in workspace.data.databases)


def test_the_unfinished_reading_is_finished(folders):
    unpack(folders)
    with Workspace(folders) as workspace:
        clerk, (job,) = Clerk(), workspace.jobs.waiting(workspace.user)
        workspace.models.open = lambda *_: clerk
        answer = workspace.chat.take_up(workspace.user, job, bool, threading.Event())
        assert "The total is 410 EUR" in answer.text
        assert len(clerk.read) == 4  # Replies are kept by their prompt, and this version words the question otherwise.


def test_an_answer_from_a_document_that_format_1_updated_goes_when_that_is_deleted(folders):
    unpack(folders)
    with Workspace(folders) as workspace:
        assert workspace.conversations.quoting_deleted(workspace.user) == 0
        workspace.documents.delete(workspace.user, "rates.txt")
        assert workspace.conversations.all(workspace.user, "hourly 410") == []


def test_an_owner_who_has_colleagues_and_no_password_is_told_at_each_start(folders, stillroom):
    unpack(folders)
    assert "any other user can open owner's vault" in stillroom("source", "list").stderr


def test_its_backup_is_replaced_by_its_own_library_alone(folders, workspace, owner, tmp_path):
    (file := tmp_path / "backup").write_bytes((STORED / "library.backup").read_bytes())
    for passphrase, refusal in ((PASSPHRASE, "backup of another library"), ("a new passphrase", "may be another")):
        with pytest.raises(InvalidInput, match=refusal):
            list(workspace.backups.write(owner, file, passphrase))
    workspace.close()
    list(restore(folders, file, PASSPHRASE, replace=True))
    with Workspace(folders) as restored:
        list(restored.backups.write(restored.user, file, PASSPHRASE))
    assert file.read_bytes() != (STORED / "library.backup").read_bytes()


def test_it_is_rescued_without_an_upgrade(folders, tmp_path):
    unpack(folders)
    rescued = rescue(folders, Credentials(), tmp_path / "out")
    assert (rescued.files, rescued.chats, rescued.problems) == (9, 4, [])
    assert "EUR 410" in (tmp_path / "out/Chats/What is the partner's hourly rate_.md").read_text(encoding="utf-8")


@pytest.fixture
def addresses(eager_team):
    """Of the people in the stored team, on a server of its own, since roles belong to a whole server."""
    with running() as server:
        if not server.run("SELECT 1 FROM pg_available_extensions WHERE name = 'vector'"):
            pytest.skip("PostgreSQL lacks pgvector, so the team store is not tested")
        load = [server.programs / "psql", "-q", "-v", "ON_ERROR_STOP=1", "-f", STORED / "team.sql", server.url()]
        subprocess.run(load, check=True, capture_output=True)
        yield {name: url.replace("PORT", str(server.port)) for name, url in EXPECTED["addresses"].items()}


def test_a_teams_store_is_upgraded_by_its_founder_whole_or_not_at_all(addresses, library, stillroom, monkeypatch):
    workspace, user, steps = library.workspace, library.owner, schema._run_steps
    assert "stillroom team upgrade" in stillroom("team", "join", addresses["bob"], status=1).stderr
    with pytest.raises(AccessDenied, match="founded"):
        workspace.team.upgrade(user, addresses["bob"])
    with monkeypatch.context() as patch, pytest.raises(StillroomError, match="division by zero"):  # noqa: PT012
        patch.setattr(schema, "_run_steps", lambda link, after: steps(link, after) or link.run("SELECT 1 / 0"))
        workspace.team.upgrade(user, addresses["ada"])
    assert "has been upgraded" in stillroom("team", "upgrade", addresses["ada"]).stderr
    assert not workspace.team.upgrade(user, addresses["ada"])

    workspace.team.join(user, addresses["bob"])
    assert contents_of(workspace, of_the_team=True) == EXPECTED["bob"]
    assert "18,400" in library.search("how large is the monthly fee")[0].text
    for text in ("First", "Second"):
        library.put("note.txt", text, "Matters")
    assert [entry.name for entry in workspace.trash.all(user)] == ["note.txt"]
    workspace.documents.delete(user, "note.txt")

    workspace.team.join(user, addresses["ada"])
    assert contents_of(workspace, of_the_team=True) == EXPECTED["ada"]
    assert not [text for text in reread(workspace, monkeypatch) if "120 days" in text]
    assert "120 days" in workspace.contents.clause(user, "agreement.pdf", "5")
    workspace.sources.create(user, "Leases")
    library.put("renamed.md", LEASE, "Leases")
    list(workspace.publishing.publish(user, "Leases"))
    assert [each.name for each in library.documents("Leases (team)")] == ["renamed.md"]
