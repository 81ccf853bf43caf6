"""`connect`, `credential`, `agent` and `skill`."""


def test_a_server_is_connected_listed_called_and_refused_in_vault_mode(stillroom, everything):
    assert "no-such-program" in stillroom("connect", "mcp", "bad", "--", "no-such-program", "--flag", status=1).stderr
    stillroom("connect", "mcp", "all", "--env", "KEY=${GIVEN}", "--", *everything, "stdio", GIVEN="hunter2-hunter2")
    tools = {row["name"]: row for row in stillroom("tool", "list", "--json").rows}
    assert (tools["all__echo"]["origin"], "brave-key" in tools["brave_search"]["missing"]) == ("mcp", True)
    assert "[secret]" in stillroom("tool", "run", "all__get-env", "--yes").stdout
    stillroom("vault", "on")
    assert stillroom("tool", "run", "all__get-env", "--yes", "--json", status=1).rows[0]["status"] == "denied"


def test_what_is_added_by_command_is_what_the_library_holds(stillroom, workspace, owner, library):
    stillroom("credential", "set", "brave-key", input="a-key\n")
    stillroom("connect", "http", "logs", "--example", "opensearch_search", "--url", "http://127.0.0.1:9/x/_search")
    stillroom("skill", "add", library.write("s.md", "---\nname: Rhyme\ntools: [logs]\n---\nAnswer in rhyme."))
    agent = library.write("a.md", "---\nname: Poet\ntools: [brave_search, lute]\nskills: [Rhyme]\n---\n")
    assert "lute" in stillroom("agent", "add", agent).stderr
    assert workspace.setups.named(owner, "poet").tools == {"brave_search", "logs"}
    assert workspace.credentials.get(owner, "brave-key") == "a-key"
    assert "Poet" in stillroom("ask", "Hello", "--agent", "Bard", status=1).stderr
