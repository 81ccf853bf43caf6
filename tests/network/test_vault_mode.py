"""The gate: what it refuses, cuts and records."""

import socket
import sys
import threading
from contextlib import closing, suppress
from functools import partial
from pathlib import Path

import pytest

from stillroom.connectors.records import Connection, Offer
from stillroom.connectors.store import ConnectionStore
from stillroom.core.errors import AccessDenied, StillroomError, VaultModeOn
from stillroom.core.principal import Role
from stillroom.encoders.profile import EmbedderChoice
from stillroom.network.probe import children_are_denied
from stillroom.tools.approval import Decision
from stillroom.tools.tool import Caller, Origin
from stillroom.workers.worker import Worker
from stillroom.workspace import Workspace
from tests.support.calls import CALLS
from tests.support.documents import LEASE
from tests.support.library import credentials_of
from tests.support.search_services import enter_credentials


def allow(approval):
    return Decision.ONCE


@pytest.fixture
def ways_out(workspace, owner, web, monkeypatch):
    """All pointed at one server."""
    monkeypatch.setenv("HF_ENDPOINT", web.url)
    monkeypatch.setenv("TESSDATA_PREFIX", "nowhere")
    workspace.languages.address = f"{web.url}/"
    workspace.preferences(owner).secrets.set("cohere", "key")
    enter_credentials(workspace, web.url)
    caller, stop, schema = Caller(owner, allow), threading.Event(), {"type": "object", "properties": {}}
    kinds = {"streamed": "mcp http", "events": "mcp sse", "clerk": "a2a microsoft", "orders": "http GET"}
    known = [
        Connection(
            name, Origin(kind.split()[0]), kind.split()[1], f"{web.url}/x", offers=(Offer(name, "", schema, ""),)
        )
        for name, kind in kinds.items()
    ]
    for connection in known:
        ConnectionStore(workspace.data, workspace.changes).put(owner, connection)
    services = ("wikipedia", "tavily_search", "tavily_extract", "brave_search", "serper_search", "azure_web_search")
    calls = {name: CALLS[name] for name in services} | {name: {"message": "Hello"} for name in kinds}
    return [
        *((name, partial(workspace.toolbox.call, caller, name, arguments)) for name, arguments in calls.items()),
        *(("connect", partial(workspace.connections.add, owner, each, stop)) for each in known[:3]),
        ("web_search", lambda: workspace.toolbox.call(caller, "web_search", {"query": "law"})),
        ("read_url", lambda: workspace.toolbox.call(caller, "read_url", {"url": f"{web.url}/picture"})),
        ("cohere_rerank", lambda: workspace.toolbox.call(caller, "cohere_rerank", {"query": "a", "texts": ["b"]})),
        ("add_url", lambda: workspace.web_pages.add(owner, f"{web.url}/missing")),
        ("download", lambda: list(workspace.models.pull(owner, "smollm2-1.7b"))),
        ("download", lambda: list(workspace.embedders[EmbedderChoice("multilingual")].install(stop))),
        ("download", lambda: workspace.cross_encoder.rank("a", ["b"], stop)),
        ("download", lambda: workspace.languages.install("kor")),
    ]


def test_the_server_sees_nothing_and_each_refusal_is_logged(workspace, owner, web, ways_out):
    """Scenario 26."""
    workspace.switches.set_vault_mode(owner, True)
    for _, attempt in ways_out:
        with suppress(VaultModeOn):
            attempt()
    refusals = [(e.action, e.details["refused_by"]) for e in workspace.audit.entries(owner) if e.status == "denied"]
    assert refusals == [(name, "Vault Mode") for name, _ in ways_out]
    assert web.requests == workspace.contacts.all(owner) == []


def test_the_record_of_contacts_is_what_the_server_saw(workspace, owner, web, ways_out, library):
    for _, attempt in ways_out:
        with suppress(StillroomError):
            attempt()
    workspace.toolbox.call(Caller(owner, allow), "read_url", {"url": f"{web.url}/redirect?/picture"})
    contacts = workspace.contacts.all(owner)
    purposes = {name for name, _ in ways_out} - {"connect"}
    assert {(each.host, each.purpose.split()[0]) for each in contacts} == {("127.0.0.1", name) for name in purposes}
    assert sum(each.requests for each in contacts) == len(web.requests)
    # The headers of a web search are written by ddgs's own client, so only its query is counted.
    with_headers = [each for each in web.requests if each.path != "/search"]
    headers = sum(len(f"{name}: {value}\r\n") for each in with_headers for name, value in each.headers.items())
    received = headers + sum(len(each.raw_requestline) + 2 + len(each.body) for each in with_headers)
    assert sum(each.sent_bytes for each in contacts if each.purpose != "web_search") == received
    assert [each.sent_bytes for each in contacts if each.purpose == "web_search"] == [len("q=law")]
    for other in (library.colleague("member"), library.colleague("chief", Role.ADMIN, "other")):
        assert workspace.contacts.all(other) == []


def test_another_process_switching_it_on_cuts_a_stalled_download(workspace, owner, folders, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as server:
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.getsockname()[1]}")
        hung_up = threading.Event()

        def stall():
            with server.accept()[0] as connection, Workspace(folders) as other:
                connection.recv(65536)
                other.switches.set_vault_mode(owner, True)
                connection.settimeout(10)
                if not connection.recv(1):
                    hung_up.set()

        (thread := threading.Thread(target=stall)).start()
        with pytest.raises(VaultModeOn):
            list(workspace.models.pull(owner, "granite-4.1-3b"))
        thread.join()
    assert hung_up.is_set()


def test_an_admin_forces_it_and_switches_tools_for_their_organisation_alone(workspace, owner, library, folders):
    member, outsider = library.colleague("member"), library.colleague("chief", Role.ADMIN, "other")
    switches, toolbox = workspace.switches, workspace.toolbox
    switches.set_vault_mode(member, True)
    assert [switches.vault_mode(user) for user in (owner, member)] == [False, True]
    switches.force_vault_mode(owner, True)
    toolbox.switch(owner, "list_sources", False)
    for attempt in (
        lambda: switches.set_vault_mode(member, False),
        lambda: switches.force_vault_mode(member, False),
        lambda: toolbox.switch(member, "list_sources", True),
    ):
        with pytest.raises(AccessDenied):
            attempt()
    with Workspace(folders, credentials_of()) as again:
        assert [again.switches.vault_mode(user) for user in (owner, member, outsider)] == [True, True, False]
        statuses = [again.toolbox.call(Caller(user), "list_sources", {}).status for user in (member, outsider)]
        assert statuses == ["denied", "ok"]


def test_a_chat_that_has_used_the_vault_asks_each_time(library, workspace, owner, web):
    home = library.put("lease.md", LEASE).source_id
    library.put("lock.txt", "The code of the safe is 1234.", source="My vault")
    workspace.permissions.grant(owner, "web_search", "127.0.0.1", None)

    def asks_after(name, arguments, ticked=None):
        asked, chat = [], workspace.conversations.create(owner, "A chat").id
        caller = Caller(
            owner, lambda approval: asked.append(approval) or Decision.ONCE, chat=chat, sources=lambda: ticked
        )
        for call in ((name, arguments), *[("web_search", {"query": "law"})] * 2):
            assert workspace.toolbox.call(caller, *call).status == "ok"
        assert all(approval.choices == (Decision.DENY, Decision.ONCE) for approval in asked)
        return len(asked)

    assert asks_after("search_knowledge", {"query": "monthly rent", "topK": 1}) == 0
    assert asks_after("search_knowledge", {"query": "code of the safe"}) == 2
    assert asks_after("search_metadata_index", {"query": "lock"}) == 2
    assert asks_after("search_metadata_index", {"query": "lock"}, [home]) == 0
    assert asks_after("save_to_vault", {"title": "Note", "content": "Words"}, [home]) == 2


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has the means")
def test_the_kernel_denies_the_network_to_children_and_to_theirs(web, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[2]))
    monkeypatch.setenv("STILLROOM_PASSWORD", "a secret")
    fetch = f"import socket; socket.create_connection(('127.0.0.1', {web.url.rpartition(':')[2]}))"
    with closing(Worker("A toy", "tests.support.services:Toy")) as toy:
        assert "PermissionError" in toy.call("run_python", fetch)
        assert "KeyError" in toy.call("run_python", "import os; os.environ['STILLROOM_PASSWORD']")
    assert children_are_denied()[0]
