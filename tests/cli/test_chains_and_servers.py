"""`chain`, `serve`, `key` and `mcp`."""

import asyncio
import re
import subprocess
import sys

import httpx2

from tests.support.documents import LEASE

CHAIN = """
name: twice
description: Double a number
inputs: [{name: n, type: integer}]
actions: [{name: a, type: javascript, code: env.state.n * 2}]
datasets: {Few: [{inputs: {n: 2}, expected: 4}]}
"""
COMMAND = [sys.executable, "-m", "stillroom"]


def test_a_chain_from_its_file_to_its_run(stillroom, library):
    stillroom("chain", "import", library.write("twice.yaml", CHAIN))
    assert stillroom("chain", "test", "twice", "--json").rows[0]["passed"]
    stillroom("chain", "deploy", "twice", "--promote")
    rows = stillroom("chain", "run", "twice@1", "--batch", "-", "--json", input='{"n": 4}\n{}\n', status=1).rows
    assert [(row["tool_name"], row["status"], row["result"].get("output")) for row in rows] == [
        ("twice", "ok", 8),
        ("twice", "failed", None),
    ]


def test_serve_answers_a_key_and_ends_at_vault_mode(stillroom, environment, workspace, owner):
    key = stillroom("key", "add", "script").stdout.strip()
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([*COMMAND, "serve", "--port", "0"], env=environment, **pipes) as server:
        try:
            url = re.search(r"http://127\.0\.0\.1:\d+/v1", server.stdout.readline())[0]
            assert [
                httpx2.get(f"{url}/models", headers={"Authorization": f"Bearer {each}"}).status_code
                for each in (key, "x")
            ] == [200, 401]
        finally:
            workspace.switches.set_vault_mode(owner, True)
        assert ("Vault Mode" in server.communicate()[1], server.returncode) == (True, 1)


def test_mcp_serves_nothing_else_while_its_source_is_away(environment, library, firm):
    from mcp import Client, StdioServerParameters

    library.put("lease.md", LEASE)
    firm.admin.put("rent.txt", "The firm's rent is EUR 9,000.", "Firm")
    firm.sql("UPDATE format SET version = 99")

    async def search():
        words = [*COMMAND[1:], "mcp", "--source", "Firm"]
        async with Client(StdioServerParameters(command=COMMAND[0], args=words, env=environment)) as client:
            return (await client.call_tool("search_knowledge", {"query": "rent"})).content[0].text

    assert "Found 0 passages" in asyncio.run(search())


def test_the_official_client_searches_through_mcp_until_vault_mode(
    environment, library, workspace, owner, use, tmp_path
):
    from mcp import Client, StdioServerParameters, stdio_client

    library.put("lease.md", LEASE)
    saved = use("save_to_vault", title="Rent", content="My own rent is EUR 4,417.").result
    list(workspace.documents.wait(owner, saved["sourceId"], [saved["documentId"]]))

    async def talk(errors):
        server = StdioServerParameters(command=COMMAND[0], args=[*COMMAND[1:], "mcp"], env=environment)
        async with Client(stdio_client(server, errors)) as client:
            names = {tool.name for tool in (await client.list_tools()).tools}
            found = (await client.call_tool("search_knowledge", {"query": "rent"})).content[0].text
            refused = await client.call_tool("create_source", {"name": "New"})
            workspace.switches.set_vault_mode(owner, True)
            while "Vault Mode is on" not in (tmp_path / "errors").read_text():
                await asyncio.sleep(0.02)
        return names, found, refused

    with (tmp_path / "errors").open("w") as errors:
        names, found, refused = asyncio.run(talk(errors))
    assert (names & {"cite_check", "search_history", "web_search", "save_to_vault", "read_file"}) == {"cite_check"}
    assert ("1,275" in found, "4,417" in found, refused.is_error) == (True, False, True)
