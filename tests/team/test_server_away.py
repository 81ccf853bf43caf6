"""A server that stops, hangs or may not be used."""

import os
import signal
import threading
from contextlib import ExitStack

import pytest

from stillroom.chat.quotes import WITHHELD
from stillroom.core.errors import Away, Cancelled, VaultModeOn
from stillroom.knowledge.team.index import TeamIndex
from stillroom.knowledge.team.vectors import TeamVectors
from tests.support.documents import LEASE, pdf
from tests.support.library import wait_until
from tests.support.postgres import running
from tests.support.scripted import ScriptedModel
from tests.support.team import Firm

QUESTION, SAID = "What is the monthly rent or fee?", "The rent is EUR 1,275 a month."


@pytest.fixture(scope="module")
def own_server():
    with running() as server:
        yield server


@pytest.fixture
def firm(own_server, library, folders, eager_team):
    with ExitStack() as stack:
        firm = Firm(own_server, library, folders, stack)
        firm.admin.put("agreement.pdf", pdf(), source="Firm")
        library.put("lease.md", LEASE)
        yield firm
    if own_server.process.poll() is not None:
        own_server.start()


def once_before(monkeypatch, owner, method, action):
    plain = getattr(owner, method)

    def wrapped(*given):
        monkeypatch.setattr(owner, method, plain)
        action()
        return plain(*given)

    monkeypatch.setattr(owner, method, wrapped)


def found_in(library):
    return {hit.document for hit in library.search(QUESTION)}


def test_a_stop_in_the_middle_of_ingestion_loses_and_doubles_nothing(firm, library, workspace, owner, monkeypatch):
    plain, saved = TeamIndex.publish, []

    def publish(*given):
        plain(*given)
        saved.append(given[1].name)
        if len(saved) == 3:  # Its chunks are written, and not yet committed.
            firm.server.crash()

    monkeypatch.setattr(TeamIndex, "publish", publish)
    workspace.indexing.set_paused(owner, True)
    firm.admin.submit(*(library.write(f"{n}.txt", f"Letter number{n} is short.") for n in range(8)), source="Firm")
    workspace.indexing.set_paused(owner, False)
    wait_until(lambda: workspace.team.standing(owner).away)
    assert library.put("local.txt", "Local work goes on.").chunks == 1

    firm.server.start()
    wait_until(lambda: workspace.team.standing(owner).me and len(library.texts("letter", top_k=20)) == 8)
    assert saved == ["0.txt", "1.txt", "2.txt", *(f"{n}.txt" for n in range(2, 8))]
    counts = "SELECT (SELECT count(*) FROM chunks), (SELECT count(*) FROM vectors), (SELECT count(*) FROM chunk_words)"
    assert firm.sql(counts) == [(sum(each.chunks for each in library.documents("Firm")),) * 3]
    assert firm.sql("SELECT count(*) FROM audit WHERE action = 'document indexed'") == [(9,)]


def test_a_stop_in_the_middle_of_a_search_leaves_the_team_out_and_says_so(firm, library, workspace, owner, monkeypatch):
    fee = "The monthly fee is GBP 18,400, invoiced in arrears."
    chat, whole = library.ask(QUESTION, model=ScriptedModel(fee), sources=["Firm", "Documents"])
    once_before(monkeypatch, TeamVectors, "read", firm.server.crash)
    _, answer = library.ask(QUESTION, model=ScriptedModel(SAID))
    assert [citation.passage.document for citation in answer.citations] == ["lease.md"]
    assert str(answer.coverage) == "Searched 1 document; team sources were left out"
    assert "127.0.0.1 cannot be used" in answer.notice

    assert not library.ask(QUESTION, model=ScriptedModel(SAID), sources=["Documents"])[1].coverage.team_left_out
    assert library.ask("rent", chat=chat, model=ScriptedModel(SAID), sources=["Firm", "Documents"])[
        1
    ].coverage.team_left_out
    assert workspace.conversations.quoting_deleted(owner) == 0
    assert workspace.conversations.turns(owner, chat)[0].answer.notice == WITHHELD
    with pytest.raises(Away):  # It must not make a local source of that name.
        library.put("note.txt", "A note.", source="Firm")

    firm.server.start()
    wait_until(lambda: found_in(library) == {"lease.md", "agreement.pdf"})
    assert len(workspace.conversations.get(owner, chat).source_ids) == 2
    assert workspace.conversations.turns(owner, chat)[0].answer.citations == whole.citations


def test_vault_mode_closes_every_connection_and_leaves_the_team_out(firm, library, workspace, owner):
    assert {(each.host, each.purpose) for each in workspace.contacts.all(owner)} == {("127.0.0.1", "team store")}
    workspace.switches.set_vault_mode(owner, True)
    wait_until(lambda: not firm.sql("SELECT 1 FROM pg_stat_activity WHERE application_name = 'Stillroom'"))
    contacts = workspace.contacts.all(owner)
    _, answer = library.ask(QUESTION, model=ScriptedModel(SAID))
    assert (answer.coverage.team_left_out, answer.notice) == (True, "Team sources were left out. Vault Mode is on.")
    with pytest.raises(VaultModeOn):
        workspace.team.join(owner, firm.url)
    assert workspace.contacts.all(owner) == contacts
    workspace.switches.set_vault_mode(owner, False)
    assert found_in(library) == {"lease.md", "agreement.pdf"}


def test_stop_and_a_time_limit_end_the_wait_for_a_server_that_hangs(firm, library, workspace, owner, monkeypatch):
    frozen, stop = [], threading.Event()

    def freeze():
        frozen.append(workspace.team.store.database.value("SELECT pg_backend_pid()"))
        os.kill(frozen[-1], signal.SIGSTOP)

    try:
        once_before(monkeypatch, TeamVectors, "read", lambda: freeze() or stop.set())
        with pytest.raises(Cancelled):
            workspace.search.find(owner, QUESTION, stop=stop)
        with workspace.team.store.database.holding(seconds=0.2):
            freeze()
            with pytest.raises(Away, match=r"no answer within 0\.2 seconds"):
                workspace.team.store.database.run("SELECT 1")
    finally:
        for pid in frozen:
            os.kill(pid, signal.SIGCONT)
    wait_until(lambda: len(found_in(library)) == 2)
