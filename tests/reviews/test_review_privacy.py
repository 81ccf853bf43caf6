"""Reviews obey access rules, deletion and the audit log, and outlast a backup and damage."""

import dataclasses
import json

import pytest

from stillroom.access.rules import Level
from stillroom.accounts.backups import restore
from stillroom.audit.entries import AuditFilter
from stillroom.core.errors import AccessDenied, NotFound, StillroomError
from stillroom.rescue.rescue import rescue
from stillroom.storage.unlocking import Credentials
from stillroom.tools.tool import Caller
from stillroom.workspace import Workspace
from tests.support.damage import flip, pages_of
from tests.support.reviews import RENT, Copyist, add_leases, fill, lease, spot, state, values


def test_a_deleted_documents_row_is_erased(review, workspace, owner):
    fill(workspace)
    workspace.verifying.correct(owner, spot(workspace, "birch.txt"), "EUR 1,300")
    workspace.documents.delete(owner, "birch.txt")
    tables = ("review_rows", "review_cells", "review_evidence", "review_history")
    stored = json.dumps([workspace.data.personal(owner).run(f"SELECT * FROM {each}") for each in tables])
    assert [word for word in ("birch", "1,250", "1,300", "EUR 900") if word in stored] == ["EUR 900"]


def test_a_source_that_is_no_longer_shared_shows_nothing_until_it_is_again(library, workspace, owner, join):
    add_leases(library)
    ann = join("ann").workspace
    workspace.sharing.share(owner, "Documents", "ann", Level.READ)
    ann.reviews.create(ann.user, "Leases", ["Documents"], [RENT])
    fill(ann)
    seen = spot(ann, "alder.txt")
    workspace.sharing.share(owner, "Documents", "ann", Level.NONE)
    table = ann.reviews.table(ann.user, "Leases")
    assert (table.rows, dict(table.cells), table.withheld) == ((), {}, 4)
    assert b"alder" not in ann.review_exports.as_bytes(ann.user, "Leases", ".csv")
    with pytest.raises(NotFound):
        ann.verifying.evidence(ann.user, seen)
    workspace.sharing.share(owner, "Documents", "ann", Level.READ)
    assert values(ann)["alder.txt"] == ["EUR 900"]
    assert workspace.reviews.all(owner) == []
    with pytest.raises(AccessDenied):
        workspace.reviews.all(ann.user)


def test_it_works_in_vault_mode_and_the_log_has_its_calls_but_no_words(review, workspace, owner):
    workspace.switches.set_vault_mode(owner, True)
    fill(workspace)
    workspace.review_exports.as_bytes(owner, "Leases", ".xlsx")
    workspace.reviews.delete(owner, "Leases")
    entries = workspace.audit.entries(owner, AuditFilter())
    assert {"review created", "search_document", "export", "review deleted"} <= {each.action for each in entries}
    assert [word for word in ("Leases", "rent", "EUR") if word in repr(entries)] == []


def test_a_remote_model_does_not_read_the_vault(library, workspace, owner):
    workspace.sources.vault(owner)
    library.put("own.txt", lease("EUR 900"), "My vault")
    workspace.reviews.create(owner, "Leases", ["My vault"], [RENT])
    (model := Copyist()).host = "models.example.org"
    with pytest.raises(StillroomError, match="does not read your vault"):
        fill(workspace, model)
    assert (model.asked, model.judged) == ([], [])


def test_an_admin_who_switches_the_search_off_stops_reviews_too(review, workspace, owner):
    workspace.toolbox.switch(owner, "search_knowledge", False)
    with pytest.raises(AccessDenied):
        fill(workspace)


def test_a_chat_cannot_ask_a_review_of_a_source_that_is_not_ticked(review, workspace, owner):
    asked = {"review": "Leases", "question": "SELECT count(*) FROM data"}
    assert workspace.toolbox.call(Caller(owner, sources=lambda: []), "query_review", asked).status == "failed"


@pytest.fixture
def verified(review, workspace, owner):
    fill(workspace)
    workspace.verifying.correct(owner, spot(workspace, "birch.txt"), "EUR 1,300")


def test_a_backup_has_it(verified, workspace, owner, folders, tmp_path):
    other, file = dataclasses.replace(folders, home=tmp_path / "other"), tmp_path / "backup"
    list(workspace.backups.write(owner, file, "a long passphrase"))
    list(restore(other, file, "a long passphrase"))
    with Workspace(other) as restored:
        assert (values(restored), state(restored, "birch.txt")) == (values(workspace), "verified")


def test_it_is_rescued_from_a_damaged_store_and_outlasts_the_mending(verified, workspace, owner, folders, tmp_path):
    before, database = values(workspace), workspace.data.personal(owner)
    workspace.close()
    flip(database.path, pages_of(database.path, database.key, "settings")[0] + 1000)
    rescue(folders, Credentials(), tmp_path / "out")
    assert '"birch.txt","How much is the rent?","EUR 1,300"' in (tmp_path / "out/Reviews/Leases.csv").read_text("utf-8")
    with Workspace(folders) as again:
        assert "were damaged" in again.account.warnings(again.user)[0]
        assert (values(again), state(again, "birch.txt")) == (before, "verified")
