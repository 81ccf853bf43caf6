"""With nothing set, no file is overwritten and nothing is left in the open."""

import os
import subprocess
import sys

import pytest

from stillroom.agent.specs.spec import AgentSpec
from stillroom.core.errors import InvalidInput, StillroomError
from stillroom.storage.unlocking import Credentials, PasswordNeeded
from stillroom.tools.tool import Caller
from stillroom.workspace import Workspace
from tests.support.documents import LEASE
from tests.support.library import password_of
from tests.support.peers import Endpoint
from tests.support.scripted import ScriptedModel

SECRET = "a good password"


def test_an_export_overwrites_a_file_only_with_force(library, stillroom):
    library.put("lease.md", LEASE)
    chat, _ = library.ask("Are cats allowed?", model=ScriptedModel("Cats are allowed."))
    for name, words in {
        "chat.md": ("export", chat),
        "hits.csv": ("search", "rent", "--mode", "fulltext", "--export"),
        "log.csv": ("audit", "export"),
    }.items():
        file = library.write(name, "Mine")
        assert "add --force" in stillroom(*words, file, status=1).stderr
        assert file.read_text() == "Mine"
        stillroom(*words, file, "--force")
        assert len(file.read_bytes()) > 100


def test_an_export_that_fails_leaves_the_file_as_it_was(library, workspace, owner):
    file = library.write("hits.csv", "Mine")
    with pytest.raises(StillroomError, match="no source"):
        workspace.exports.hits(owner, workspace.search.every_match(owner, "rent", ["Nowhere"]), file, replace=True)
    assert [path.read_text() for path in library.folder.iterdir()] == ["Mine"]


def test_nobody_is_added_until_the_owner_has_a_password_which_then_stays(workspace, owner, stillroom):
    assert "stillroom user password" in stillroom("user", "add", "ann", status=1, STILLROOM_NEW_PASSWORD=SECRET).stderr
    workspace.account.set_password(owner, "", password_of("owner"))
    workspace.users.add(owner, "ann", SECRET)
    with pytest.raises(InvalidInput, match="other users"):
        workspace.account.set_password(owner, password_of("owner"), None)


def test_a_script_keeps_the_key_file_and_is_told_once(stillroom):
    assert "the key is in a file" in stillroom("source", "list").stderr
    assert stillroom("source", "list").stderr == ""


@pytest.mark.skipif(os.name != "posix", reason="It needs a pseudo-terminal")
@pytest.mark.parametrize("typed", [[SECRET, SECRET], [""]])
def test_a_terminal_is_asked_for_a_first_password(environment, folders, typed):
    keyboard, terminal = os.openpty()
    command = [sys.executable, "-m", "stillroom", "source", "list"]
    with subprocess.Popen(
        command, env=environment, stdin=terminal, stderr=subprocess.PIPE, start_new_session=True
    ) as run:
        for line in typed:
            told = b""
            while not told.endswith((b"file): ", b"Again: ")):
                told += (byte := run.stderr.read(1))
                assert byte, told
            os.write(keyboard, f"{line}\n".encode())
        run.stderr.read()
    for end in (keyboard, terminal):
        os.close(end)
    assert run.returncode == 0
    assert len(list(folders.keys.glob("*"))) == (typed == [""])
    Workspace(folders, Credentials(password=typed[0])).close()


def test_the_window_asks_for_a_first_password(open_window, folders):
    person = open_window(wait=False)
    person.wait_to_see("no keyring")
    person.fill({"New password": SECRET, "New password, again": SECRET})
    person.click("Create the library")
    person.wait(lambda: person.view)
    assert not folders.keys.exists()
    with pytest.raises(PasswordNeeded):
        Workspace(folders)


def test_a_saved_agent_lies_in_no_file_and_files_still_work(workspace, owner, folders):
    agents = workspace.agents
    agents.save(owner, AgentSpec("", "Merger", "Project Quillfeather is secret."))
    agents.save(owner, AgentSpec(agents.load(owner).agents[0].id, "Assistant", "Never name Quillfeather."))
    (agents.folder(owner) / "plain.md").write_text("---\nname: Plain\ntools: []\n---\nBe brief.")
    assert [path for path in folders.home.rglob("*") if path.is_file() and b"Quillfeather" in path.read_bytes()] == []
    loaded = agents.load(owner)
    assert (loaded.agents[0].prompt, loaded.broken) == ("Never name Quillfeather.", [])
    assert [each.name for each in loaded.agents[-2:]] == ["Merger", "Plain"]


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
def test_a_server_on_this_computer_is_never_reached_through_a_proxy(
    workspace, owner, imitation, endpoint, connect, monkeypatch, host
):
    with Endpoint() as proxy:
        for name in ("NO_PROXY", "no_proxy"):
            monkeypatch.delenv(name, raising=False)
        for name in ("HTTP_PROXY", "http_proxy", "ALL_PROXY"):
            monkeypatch.setenv(name, proxy.url)
        workspace.model_server.connect(owner, imitation.url.replace("127.0.0.1", host))
        with pytest.raises(StillroomError):
            connect("peer", "mcp", "http", url=endpoint.url.replace("127.0.0.1", host))
    assert (bool(imitation.requests), bool(endpoint.requests), proxy.requests) == (True, True, [])


def test_an_empty_choice_of_sources_never_means_all(library, workspace, owner):
    library.put("lease.md", LEASE)
    found = workspace.toolbox.call(Caller(owner), "search_knowledge", {"query": "rent", "sourceIds": []})
    assert (found.status, found.citations) == ("failed", ())
    assert library.search("rent", sources=[]) == []
    assert library.ask("How much is the rent?", sources=[], model=ScriptedModel("None."))[1].passages == ()
