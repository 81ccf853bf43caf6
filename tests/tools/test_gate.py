"""Every registered tool passes the same gate. A tool without an entry in CALLS fails here."""

import re
import threading
from dataclasses import replace

import pytest

from stillroom.core.paths import RESOURCES
from stillroom.core.principal import Role
from stillroom.storage.database import StorageError
from stillroom.tools.approval import Decision
from stillroom.tools.tool import Caller, Effect
from tests.support.calls import CALLS, ONE_COLUMN, arguments_for, furnish
from tests.support.documents import LEASE
from tests.support.scripted import ScriptedModel


def allow(approval):
    return Decision.ONCE


def test_every_tool_is_gated_obeys_vault_mode_and_is_audited(library, workspace, owner, web, mail, postgres):
    furnish(library, web.url, mail.address, postgres)
    toolbox, stopped = workspace.toolbox, threading.Event()
    stopped.set()
    member = library.colleague("member")
    assert toolbox.tools.keys() == CALLS.keys()

    def state():
        return (
            workspace.sources.all(owner),
            workspace.documents.names(owner),
            sum(each.requests for each in workspace.contacts.all(owner)),
            len(web.requests),
            set(library.folder.rglob("*")),
        )

    for name, tool in toolbox.tools.items():
        arguments = arguments_for(name, web.url)
        sends, asks = Effect.NETWORK in tool.effects, bool(tool.effects & {Effect.NETWORK, Effect.DESTROYS})

        def call(caller, status, arguments=arguments, name=name):
            before, logged = state(), len(list(workspace.audit.entries(owner)))
            result = toolbox.call(
                replace(caller, model=ScriptedModel("Rent is due.", arguments=[ONE_COLUMN, *[{"answer": "Rent"}] * 4])),
                name,
                arguments,
            )
            *within, entry = [e for e in list(workspace.audit.entries(owner))[logged:] if e.action in CALLS]
            assert not within or name == "for_each_document"
            assert (result.tool_name, result.status) == (name, status), result.summary
            assert (entry.action, entry.status, entry.user) == (name, status, caller.principal.user)
            assert result.summary
            return state() != before

        assert tool.effects
        assert not call(Caller(owner, allow), "failed", arguments | {"principal": "someone"})
        assert not call(Caller(owner, allow, stopped), "cancelled")
        if asks:
            assert not call(Caller(owner), "denied")
        if tool.role is Role.ADMIN or "sourceId" in arguments:
            assert not call(Caller(member, allow), "denied")
        workspace.switches.set_vault_mode(owner, True)
        assert (tool in toolbox.offered(owner)) == (tool.listed and not sends)
        if sends:
            assert not call(Caller(owner, allow), "denied")
            workspace.switches.set_vault_mode(owner, False)
        assert call(Caller(owner, allow), "ok") == bool(tool.effects - {Effect.NONE, Effect.FILES})
        workspace.switches.set_vault_mode(owner, False)

    logged = str(workspace.data.library.run("SELECT action, details FROM audit WHERE is_call"))
    assert ("secretword" in logged, "127.0.0.1" in logged) == (False, True)
    assert workspace.audit.verify(owner).ok


def test_every_tool_is_documented_with_its_arguments(workspace):
    manual = "".join(
        (RESOURCES.parent / "docs" / name).read_text("utf-8") for name in ("tools.md", "catalogue.md", "chains.md")
    )
    documented = {
        name: re.findall(r"[A-Za-z]\w+", inside) for name, inside in re.findall(r"\| `(\w+)\((.*)\)` \|", manual)
    }
    assert documented == {name: list(tool.parameters["properties"]) for name, tool in workspace.toolbox.tools.items()}


def test_tool_names_are_unique(workspace):
    with pytest.raises(ValueError, match="already"):
        workspace.toolbox.register(workspace.toolbox.tools["list_sources"])


def test_a_tool_does_not_run_if_its_entry_cannot_be_written(workspace, owner, monkeypatch):
    def full(*_, **__):
        raise StorageError("The disk is full.")

    monkeypatch.setattr(workspace.log, "record", full)
    result = workspace.toolbox.call(Caller(owner), "create_source", {"name": "New"})
    assert (result.status, workspace.sources.all(owner)) == ("failed", [])


def test_a_name_that_no_tool_has_stays_out_of_the_log(workspace, owner):
    workspace.toolbox.call(Caller(owner), "a name from a document", {})
    assert [entry.action for entry in workspace.audit.entries(owner)] == ["unknown tool"]


@pytest.mark.parametrize(
    ("decision", "asked_in"), [(Decision.ONCE, "aab"), (Decision.FOR_CHAT, "ab"), (Decision.ALWAYS, "a")]
)
def test_sending_is_allowed_once_for_a_chat_or_always(workspace, owner, web, decision, asked_in):
    chats, asked = {name: workspace.conversations.create(owner, name).id for name in "ab"}, []
    for name in "aab":
        caller = Caller(owner, lambda approval, name=name: asked.append((name, approval)) or decision, chat=chats[name])
        assert workspace.toolbox.call(caller, "web_search", {"query": "deposit law"}).status == "ok"
    assert "".join(name for name, _ in asked) == asked_in
    assert (asked[0][1].text, asked[0][1].host) == ("deposit law", "127.0.0.1")
    assert workspace.toolbox.call(Caller(owner, chat=chats["a"]), "read_url", {"url": web.url}).status == "denied"
    workspace.permissions.revoke(owner, "web_search", "127.0.0.1")
    assert workspace.toolbox.call(Caller(owner, chat=chats["a"]), "web_search", {"query": "x"}).status == "denied"


def test_deleting_cannot_be_allowed_for_good(library, workspace, owner):
    library.put("lease.md", LEASE)
    result = workspace.toolbox.call(
        Caller(owner, lambda _: Decision.ALWAYS), "delete_document", {"documentId": "lease.md"}
    )
    assert result.summary == "Did not delete lease.md from Documents. It was not approved."


def test_vault_mode_holds_when_it_comes_on_during_the_approval(workspace, owner, web):
    def allow_too_late(approval):
        workspace.switches.set_vault_mode(owner, True)
        return Decision.ONCE

    result = workspace.toolbox.call(Caller(owner, allow_too_late), "web_search", {"query": "x"})
    assert (result.status, web.requests) == ("denied", [])


def test_the_web_tools_have_their_own_switch(workspace, owner, web):
    before = workspace.toolbox.offered(owner)
    workspace.switches.set_web_tools(owner, False)
    assert len(before) - len(workspace.toolbox.offered(owner)) == 8
    assert workspace.toolbox.call(Caller(owner, allow), "web_search", {"query": "x"}).status == "denied"


@pytest.mark.parametrize("ids", ["Home", '["Home"]', ["home"]])
def test_a_list_sent_as_a_string_is_repaired(library, workspace, owner, ids):
    """Scenario 13."""
    library.put("lease.md", LEASE, source="Home")
    result = workspace.toolbox.call(Caller(owner), "search_knowledge", {"query": "rent", "sourceIds": ids, "topK": "2"})
    assert len(result.result["passages"]) == 2


@pytest.mark.parametrize(
    "arguments", ["{not json", "[1]", "[" * 100_000, {"query": ""}, {"query": "x", "topK": 0}], ids=range(5)
)
def test_bad_arguments_get_a_short_error(workspace, owner, arguments):
    result = workspace.toolbox.call(Caller(owner), "search_knowledge", arguments)
    assert result.status == "failed"
    assert "arguments" in result.summary
    assert len(result.summary) < 300
