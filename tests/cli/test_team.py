"""A team and a model server, from the command line."""

from tests.support.documents import LEASE
from tests.support.model_server import CHAT


def test_from_nothing_to_two_connected_computers(stillroom, postgres_server, tmp_path):
    (lease := tmp_path / "lease.md").write_text(LEASE)
    bob = {"STILLROOM_HOME": tmp_path / "bob"}
    founded = stillroom("team", "init", postgres_server.new_database(), "--name", "ada", "--json")
    assert (founded.rows[0]["role"], "a-password" in founded.stdout) == ("admin", False)
    stillroom("add", lease, "--source", "Flat")
    assert stillroom("team", "publish", "Flat", "--json").rows[0]["copied"] == 1
    url = stillroom("team", "add", "bob", "--json").rows[0]["url"]
    assert "0 team sources" in stillroom("team", "join", STILLROOM_TEAM_URL=url, **bob).stdout
    stillroom("source", "share", "Flat (team)", "--user", "bob", "--access", "read")
    assert stillroom("search", "deposit", "--json", **bob).rows[0]["hits"][0]["document"] == "lease.md"
    assert ("bob", "search") in [
        (row["user"], row["action"]) for row in stillroom("audit", "list", "--team", "--json").rows
    ]
    stillroom("team", "change", "bob", "--disable")
    assert "left out" in stillroom("team", "status", status=1, **bob).stdout


def test_a_model_server_answers(stillroom, imitation):
    imitation.key, imitation.forms, imitation.replies = "sesame", [{"tools": ["none"]}], [["Good morning."]]
    models = stillroom("model", "connect", imitation.url, "--key", "--json", STILLROOM_MODEL_KEY="sesame").rows
    assert (models[0]["id"], models[0]["host"]) == (CHAT, "127.0.0.1")
    assert stillroom("ask", "Hello", "--model", CHAT, "--json").rows[0]["answer"] == "Good morning."
    assert "Vault Mode" in stillroom("ask", "Hello", "--model", CHAT, "--vault", status=1).stderr
