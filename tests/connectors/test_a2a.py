"""Remote agents, in both formats."""

import json

import pytest

from stillroom.core.errors import StillroomError
from stillroom.tools.approval import Decision
from stillroom.tools.tool import Caller


def old_card(url, version="0.3.0"):
    modes = {"defaultInputModes": ["text"], "defaultOutputModes": ["text"], "capabilities": {}, "skills": []}
    return {"name": "Old", "description": "Is old", "version": "1", "protocolVersion": version, "url": url, **modes}


@pytest.mark.parametrize(("binding", "version"), [("JSONRPC", "1.0"), ("JSONRPC", "0.3"), ("HTTP+JSON", "1.0")])
def test_messages_tasks_failures_and_questions(connect, use, workspace, owner, binding, version):
    from tests.support.a2a_server import A2aServer

    with A2aServer(binding, version) as server:
        (offer,) = connect("clerk", "a2a", url=server.url).offers
        assert offer.description == "Ask the agent Clerk: Looks up court files. Tells the dates of hearings"
        assert use("clerk", message="say Good day").result["text"] == "Good day"
        assert use("clerk", message="find the file").result["text"] == "Done: the file"
        assert use("clerk", message="fail now").summary.endswith("“failed”. The archive is closed.")

        caller = Caller(owner, lambda _: Decision.ONCE, chat=workspace.conversations.create(owner, "Dates").id)
        assert workspace.toolbox.call(caller, "clerk", {"message": "ask me"}).summary == "clerk asks: Which year?"
        assert workspace.toolbox.call(caller, "clerk", {"message": "in 2024"}).result["text"] == "Resumed: 2024"
        assert len(set(server.clerk.contexts)) == 4
    assert use("clerk", message="say Anyone?").status == "failed"


@pytest.mark.parametrize(
    ("path", "given", "version"),
    [
        ("/.well-known/agent.json", "", "0.2.6"),
        ("/agent-card.json", "", "0.3.0"),
        ("/.well-known/agent.json", "/rpc", "0.3"),
    ],
)
def test_an_older_agent_is_found_and_its_task_is_waited_for(connect, use, endpoint, path, given, version):
    def rpc(request):
        asked = json.loads(request.body)
        done = asked["method"] == "tasks/get"
        task = {"kind": "task", "id": "1", "contextId": "c", "status": {"state": "completed" if done else "working"}}
        task["artifacts"] = [{"artifactId": "a", "parts": [{"kind": "data", "data": {"day": "Monday"}}]}] * done
        return 200, {"jsonrpc": "2.0", "id": asked["id"], "result": task}

    endpoint.replies |= {path: (200, old_card("http://0.0.0.0:9/rpc", version)), "/rpc": rpc}
    assert connect("old", "a2a", url=endpoint.url + given).style == "google"
    assert use("old", message="When?").result["text"] == '{"day": "Monday"}'


def test_the_card_at_the_root_is_not_taken_for_another_agent_of_the_host(connect, endpoint):
    endpoint.replies["/.well-known/agent-card.json"] = (200, old_card(f"{endpoint.url}/billing"))
    with pytest.raises(StillroomError, match="no Agent Card"):
        connect("old", "a2a", url=f"{endpoint.url}/archive")


def test_a_card_cannot_send_messages_to_another_host(connect, endpoint):
    endpoint.replies["/.well-known/agent-card.json"] = (200, old_card("https://elsewhere.invalid/rpc"))
    with pytest.raises(StillroomError, match=r"elsewhere\.invalid"):
        connect("old", "a2a", url=endpoint.url)
    with pytest.raises(StillroomError, match="no Agent Card at /v1/card"):
        connect("old", "a2a", "microsoft", url=endpoint.url)


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ((200, {"parts": [{"kind": "text", "text": "Monday"}]}), "Monday"),
        ((200, {"result": {"parts": [{"text": "Monday"}]}}), "Monday"),
        ((200, {"id": "7", "status": {"state": "submitted"}}), "Tuesday"),
        ((200, {"error": {"message": "Too busy"}}), "Too busy"),
        ((200, b"<html>"), "not JSON"),
        ((200, []), "neither a message nor a task"),
        ((500, {}), "HTTP 500"),
    ],
)
def test_the_microsoft_format(connect, use, endpoint, reply, expected):
    done = {"id": "7", "status": {"state": "completed"}, "artifacts": [{"parts": [{"text": "Tuesday"}]}]}
    endpoint.replies |= {
        "/x/v1/card": (200, {"name": "Desk"}),
        "/x/v1/message:send": reply,
        "/x/v1/tasks/7": (200, done),
    }
    assert connect("desk", "a2a", url=f"{endpoint.url}/x/").style == "microsoft"
    result = use("desk", message="When?")
    assert (expected in str(result.result), result.status == "ok") == (True, expected.endswith("day"))
    (sent,) = [json.loads(each.body)["message"] for each in endpoint.requests if each.command == "POST"]
    assert (sent["kind"], sent["role"], sent["parts"]) == ("message", "user", [{"kind": "text", "text": "When?"}])
    assert sent["contextId"]
