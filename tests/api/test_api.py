"""The local API."""

import json
import re
import threading
from concurrent.futures import ThreadPoolExecutor

import httpx2
import pytest

from stillroom.api import guard
from stillroom.api.server import ApiServer
from stillroom.core.errors import InvalidInput, VaultModeOn
from tests.support.documents import LEASE, pdf
from tests.support.library import wait_until
from tests.support.scripted import WAIT_FOR_STOP, ScriptedModel

QUESTION = {"model": "Assistant", "messages": [{"role": "user", "content": "How much is the rent?"}]}


def test_the_official_client_holds_a_streamed_chat(server, key, library, script, workspace, owner):
    import openai

    library.put("lease.md", LEASE)
    model = script(ScriptedModel("The rent is EUR 1,275.", "The deposit is EUR 2,550."))
    with openai.OpenAI(base_url=f"{server.url}/v1", api_key=key) as client:
        agent = client.models.list().data[0].id
        chunks = list(client.chat.completions.create(model=agent, messages=QUESTION["messages"], stream=True))
        said = "".join(chunk.choices[0].delta.content or "" for chunk in chunks)
        assert (said, chunks[-1].choices[0].finish_reason) == ("The rent is EUR 1,275.", "stop")
        assert (len(chunks) > 4, chunks[-1].citations[0]["document"]) == (True, "lease.md")

        more = [
            {"role": "assistant", "content": said},
            {"role": "user", "content": [{"type": "text", "text": "And the deposit?"}]},
        ]
        reply = client.chat.completions.create(
            model=agent, messages=[{"role": "system", "content": "Be kind."}, *QUESTION["messages"], *more]
        )
        assert (reply.choices[0].message.content, "2,550" in reply.citations[0]["quote"]) == (
            "The deposit is EUR 2,550 [1].",
            True,
        )
        assert ("Be kind." in model.prompts[1][0].content, model.prompts[1][2].content) == (True, said)
        with pytest.raises(openai.NotFoundError, match="There are: Assistant"):
            client.chat.completions.create(**QUESTION | {"model": "gpt-4"})
    assert workspace.conversations.all(owner) == []


def test_messages_in_a_row_are_one_turn_and_a_tools_result_is_part_of_a_reply(client, library, script):
    library.put("lease.md", LEASE)
    model = script(ScriptedModel("The rent is EUR 1,275."))
    said = [("user", "Which flat?"), ("assistant", None), ("tool", "Flat 4"), ("assistant", "The fourth.")]
    said += [("user", "How much is the rent?"), ("user", "In euros, please.")]
    messages = [{"role": role, "content": text} for role, text in said]
    assert client.post("/v1/chat/completions", json=QUESTION | {"messages": messages}).status_code == 200
    _, asked, answered, question = (" ".join(each.content.split()) for each in model.prompts[0])
    assert (asked, answered) == ("Which flat?", "The fourth. Flat 4")
    assert question.endswith("How much is the rent? In euros, please.")


def test_a_chat_is_confined_to_the_documents_that_it_names(client, library, script):
    library.put("lease.md", LEASE)
    library.put("garage.md", "The rent of the garage is EUR 90.")
    model = script(ScriptedModel("The rent is EUR 90."))
    reply = client.post("/v1/chat/completions", json=QUESTION | {"documents": ["garage.md"]}).json()
    assert [each["document"] for each in reply["citations"]] == ["garage.md"]
    assert "1,275" not in model.prompts[0][-1].content
    assert client.post("/v1/chat/completions", json=QUESTION | {"documents": ["barn.md"]}).status_code == 404


def test_only_a_key_and_our_own_host_get_in(client, server, key, workspace, owner, library):
    def status(**headers):
        return client.get("/v1/models", headers=headers).status_code

    assert [status(Authorization=each) for each in ("", "Bearer wrong", f"Basic {key}", f"bearer {key}")] == [
        401,
        401,
        401,
        200,
    ]
    assert [status(Host=each) for each in ("evil.example", "127.0.0.1.evil.example", "x@localhost", "localhost:1")] == [
        403
    ] * 3 + [200]
    assert [status(Origin=each) for each in ("https://evil.example", "null", "http://127.0.0.1:1", server.url)] == [
        403
    ] * 3 + [200]
    page = httpx2.get(f"{server.url}/docs").text
    assert ("POST /v1/search" in page, re.findall(r"https?:|<script|src=", page)) == (True, [])
    assert key not in str(workspace.data.personal(owner).run("SELECT * FROM settings"))
    workspace.api_keys.revoke(owner, "tests")
    assert (status(), len(library.logged(action="API key refused"))) == (401, 4)


def test_size_and_rate_are_limited(client, monkeypatch):
    long = b" " * (guard.MAX_BODY + 1)
    assert [client.post("/v1/search", content=each).status_code for each in (long, iter([long]))] == [413, 413]
    for body in (b"[" * 100_000, b"\xff", b'{"query": "\\ud800"}', b'{"query": "a", "top_k": NaN}'):
        assert client.post("/v1/search", content=body, headers={"Content-Type": "application/json"}).status_code == 400
    monkeypatch.setattr(guard, "MAX_PER_MINUTE", 3)
    assert ((reply := client.get("/v1/tools")).status_code, "Retry-After" in reply.headers) == (429, True)


def test_a_file_is_uploaded_with_progress_and_found(client):
    assert client.post("/v1/sources", json={"name": "Work"}).status_code == 201
    events = client.post("/v1/sources/Work/documents", params={"name": "../a.pdf"}, content=pdf()).text
    assert re.fullmatch("(progress )+done", " ".join(re.findall("event: (.*)", events)))
    assert "event: error" in client.post("/v1/sources/Work/documents?name=a.pdf", content=b"%PDF-1.7 broken").text
    assert sorted(each["status"] for each in client.get("/v1/sources/Work/documents").json()["data"]) == [
        "failed",
        "ready",
    ]
    assert client.get("/v1/sources").json()["data"][0]["ready"] == 1
    assert client.post("/v1/search", json={"query": "notice", "top_k": 1}).json()["hits"][0]["document"] == "a.pdf"


def test_approval_and_the_vault_are_only_for_a_key_that_allows_them(client, workspace, owner, library, use):
    library.put("lease.md", LEASE)
    saved = use("save_to_vault", title="Code", content="The locker code is 4417.").result
    list(workspace.documents.wait(owner, saved["sourceId"], [saved["documentId"]]))
    trusted = {
        "Authorization": f"Bearer {workspace.api_keys.add(owner, 'mine', ['delete_document'], opens_vault=True)}"
    }
    for headers, allowed in (({}, False), (trusted, True)):
        assert ("4417" in client.post("/v1/search", json={"query": "locker code"}, headers=headers).text) == allowed
        assert client.get(f"/v1/sources/{saved['sourceId']}/documents", headers=headers).is_success == allowed
        reply = client.post("/v1/tools/delete_document", json={"documentId": "lease.md"}, headers=headers)
        assert (reply.status_code, reply.json()["status"]) == ((200, "ok") if allowed else (403, "denied"))
    assert client.post("/v1/tools/delete_source", json={"sourceId": "Documents"}, headers=trusted).status_code == 403


def test_a_chain_runs_by_version(client, deploy):
    for number in (1, 2):
        deploy(
            f"inputs: [{{name: n, type: integer}}]\n"
            f"actions: [{{name: a, type: javascript, code: env.state.n * {number}}}]"
        )
    replies = [
        client.post(f"/v1/chains/job/versions/{each}/runs", json={"n": 7}) for each in ("1", "live", "3", "draft")
    ]
    assert [each.json()["result"]["output"] if each.is_success else each.status_code for each in replies] == [
        7,
        14,
        404,
        404,
    ]
    assert {"name": "job", "description": "Do the job", "latest": 2, "live": 2} in client.get("/v1/chains").json()[
        "data"
    ]


@pytest.mark.parametrize("stream", [True, False])
def test_a_client_that_leaves_cancels_its_turn(client, server, library, script, stream):
    import socket

    library.put("lease.md", LEASE)
    model, body = (
        script(ScriptedModel(["The", WAIT_FOR_STOP, " end"], "1,275.")),
        json.dumps(QUESTION | {"stream": stream}),
    )
    head = f"Host: localhost\r\nAuthorization: {client.headers['Authorization']}\r\nContent-Type: application/json"
    with socket.create_connection(("127.0.0.1", httpx2.URL(server.url).port)) as line:
        line.sendall(
            f"POST /v1/chat/completions HTTP/1.1\r\n{head}\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode()
        )
        wait_until(lambda: model.prompts)
    assert client.post("/v1/chat/completions", json=QUESTION, timeout=25).is_success


def test_twenty_at_once_get_their_own_answer_or_a_clear_busy(client, library, script):
    def reply(messages, *_):
        assert all_sent.wait(60)
        yield re.search(r"flat \d+", messages[-1].content)[0]

    def ask(number):
        question = [{"role": "user", "content": f"How much is the rent of flat {number}?"}]
        found = client.post("/v1/chat/completions", json=QUESTION | {"messages": question})
        return found.status_code, found.json()

    library.put("lease.md", LEASE)
    script(ScriptedModel()).reply, all_sent = reply, threading.Event()
    with ThreadPoolExecutor(20) as pool:
        asked = [pool.submit(ask, number) for number in range(20)]
        wait_until(lambda: sum(each.done() for each in asked) == 20 - guard.AT_ONCE["chat"])
        assert client.get("/v1/models").is_success
        all_sent.set()
    for number, (status, body) in enumerate(each.result() for each in asked):
        assert (
            body["error"]["type"] == "busy"
            if status == 503
            else re.match(rf"flat {number}\b", body["choices"][0]["message"]["content"])
        )


def test_vault_mode_stops_it_and_a_taken_port_is_named(server, client, workspace, owner):
    with pytest.raises(InvalidInput, match="in use"):
        ApiServer(workspace, httpx2.URL(server.url).port)
    workspace.switches.set_vault_mode(owner, True)
    server.wait()
    with pytest.raises(httpx2.ConnectError):
        client.get("/v1/models")
    with pytest.raises(VaultModeOn):
        ApiServer(workspace, 0)
