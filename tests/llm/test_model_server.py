"""Chat and embeddings from a model server."""

import json
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from typer.testing import CliRunner

from stillroom.agent.events import Outcome
from stillroom.agent.remote import WITHOUT_HISTORY, WITHOUT_VAULT
from stillroom.agent.specs.spec import AgentSpec
from stillroom.cli.main import app
from stillroom.core.errors import AccessDenied, InvalidInput, NotFound, VaultModeOn
from stillroom.encoders.profile import EmbedderChoice
from stillroom.knowledge.search.options import Mode
from stillroom.network.gate import NetworkError
from stillroom.tools.approval import Decision
from stillroom.tools.tool import Caller
from tests.support.documents import LEASE
from tests.support.library import wait_until
from tests.support.model_server import CHAT, CUT, EMBEDDER, HANG, llama_server, ollama
from tests.support.reports import NORCROFT, do

QUESTION, SAID = "How much is the rent?", ["The rent is ", "EUR 1,275."]
SECRET = "The rent money is hidden behind the walnut dresser."


def fill_vault(workspace, owner):
    workspace.toolbox.call(Caller(owner), "save_to_vault", {"title": "Rent", "content": SECRET})
    wait_until(lambda: not workspace.indexing.backlog(owner).documents)


def test_an_answer_streams_with_its_reasoning_and_is_marked_as_remote(library, workspace, owner, model_server):
    library.put("lease.md", LEASE)
    model_server.replies = [[{"reasoning_content": "Let me see."}, *SAID]] * 2
    _, answer = library.ask(QUESTION)
    assert (answer.text, answer.reasoning, answer.model) == ("The rent is EUR 1,275 [1].", "Let me see.", CHAT)
    assert workspace.models.current(owner).name == "large (on this computer)"
    assert workspace.models.open(owner).load(threading.Event()).context == 8192
    assert {(each.host, each.purpose) for each in workspace.contacts.all(owner)} == {("127.0.0.1", "model server")}
    plan, _, *answers = sent(model_server)
    assert (plan["reasoning_effort"], plan["temperature"]) == ("none", 0)
    assert [(each.get("reasoning_effort"), each["temperature"]) for each in answers] == [(None, 0), (None, 0.6)]


def test_yes_or_no_is_decided_by_a_server_that_gives_no_odds(library, model_server):
    library.put("lease.md", LEASE)
    model_server.kind, model_server.replies = "yes or no", [["Yes"]] * 2
    _, answer = library.ask("Are cats allowed?")
    assert answer.flagged_text.startswith("Yes.\n\n> ")
    assert "Cats are allowed." in answer.text


@pytest.mark.parametrize(("inputs", "opening"), [((2022, 2023), "The change is **$60 million**"), ((2023,), "It rose")])
def test_a_server_chooses_cells_and_a_wrong_count_of_them_is_no_formula(library, model_server, inputs, opening):
    library.put("Norcroft results.md", NORCROFT)
    model_server.kind, model_server.replies = "calculation", [["Yes"], ["It rose."]]
    model_server.forms = [{"tools": ["search_knowledge"]}, do("change", *(f"Inventories | {n}" for n in inputs))]
    assert library.ask("How did inventories change?")[1].text.startswith(opening)
    assert "anyOf" not in sent(model_server)[2]["response_format"]["json_schema"]["schema"]


def sent(server):
    return [json.loads(request.body) for request in server.requests if request.body]


@pytest.mark.parametrize("complaint", ["Unsupported parameter: '{field}'.", "Bad request"])
def test_a_field_that_is_refused_is_sent_only_once(library, model_server, complaint):
    """One that names the field is OpenAI with a reasoning model."""
    is_named = "{field}" in complaint
    library.put("lease.md", LEASE)
    model_server.refuses = {
        "chat_template_kwargs",
        "reasoning_effort",
        *(["max_tokens", "temperature"] if is_named else []),
    }
    model_server.replies, model_server.complaint = [SAID, SAID], complaint
    library.ask(QUESTION)
    model_server.requests.clear()
    assert library.ask(QUESTION)[1].text == "The rent is EUR 1,275 [1]."
    _, _, answer = sent(model_server)
    assert ("stream_options" in answer, "max_completion_tokens" in answer) == (is_named, is_named)


def test_json_is_also_taken_from_the_reasoning(library, workspace, owner, model_server):
    """As LM Studio gives it."""
    model_server.forms = [
        [{"reasoning_content": json.dumps(each)}] for each in ({"tools": ["create_source"]}, {"name": "Taxes"})
    ]
    library.ask("Make a source called Taxes")
    assert [source.name for source in workspace.sources.all(owner)] == ["Taxes"]


@pytest.fixture
def nearby(imitation, endpoint, monkeypatch):
    """On ports of the test's own. What is on the second is no model server."""
    addresses = {"Ollama": f"{imitation.url}/v1", "LM Studio": f"{endpoint.url}/v1"}
    monkeypatch.setattr("stillroom.network.model_server.USUAL_ADDRESSES", addresses)
    return imitation


def test_servers_on_this_computer_are_looked_for_only_on_a_click(nearby, person):
    person.open_settings("Models")
    person.wait(lambda: person.buttons("Look for Ollama"))
    assert nearby.requests == []
    person.click("Look for Ollama")
    person.wait_to_see("Ollama, on this computer: large, vectors")
    assert not person.buttons("Connect to LM Studio")
    person.click("Connect to Ollama")
    person.click("Use large (on this computer)")
    person.wait(lambda: (model := person.workspace.models.current(person.workspace.user)) and model.id == CHAT)


def test_the_command_finds_them_but_not_in_vault_mode(nearby, workspace, owner, environment):
    found = CliRunner().invoke(app, ["model", "find", "--json"], env=environment)
    assert json.loads(found.stdout) == {"program": "Ollama", "url": f"{nearby.url}/v1", "models": ["large", "vectors"]}
    workspace.switches.set_vault_mode(owner, True)
    with pytest.raises(VaultModeOn):
        workspace.model_server.look_nearby(owner)


@pytest.mark.parametrize("refuses", [set(), {"response_format", "stream_options"}])
def test_tools_work_by_a_schema_or_by_a_function_call(library, workspace, owner, model_server, refuses):
    model_server.refuses, model_server.replies = refuses, [["I made it."]]
    model_server.forms = [{"tools": ["create_source"]}, {"name": "Taxes"}]
    library.ask("Make a source called Taxes")
    assert [source.name for source in workspace.sources.all(owner)] == ["Taxes"]


@pytest.mark.parametrize(
    ("forms", "reply", "cause"),
    [
        ([], [SAID[0], CUT], "broke off"),
        ([], [{"error": {"message": "Out of memory"}}], "says: Out of memory"),
        ([{"tools": ["format_the_disk"]}], [], "did not keep to the form"),
    ],
)
def test_a_failure_names_its_cause(library, model_server, forms, reply, cause):
    library.put("lease.md", LEASE)
    model_server.forms, model_server.replies = forms, [reply]
    _, answer = library.ask(QUESTION)
    assert (answer.outcome, cause in answer.notice) == (Outcome.FAILED, True)


def test_a_key_goes_only_to_its_own_address_and_shows_in_no_error(library, workspace, owner, imitation, endpoint):
    imitation.key, server = "sk-very-secret", workspace.model_server
    with pytest.raises(NetworkError, match="wants a key"):
        server.connect(owner, imitation.url)
    server.connect(owner, imitation.url, imitation.key)
    imitation.refuses = {"model"}
    notice = library.ask("Hello", model=CHAT)[1].notice
    assert ("Unknown field model" in notice, imitation.key in notice) == (True, False)

    endpoint.replies = {"*": (307, {}, {"Location": f"{imitation.url}/v1/models"})}
    with pytest.raises(NetworkError, match="307"):
        server.connect(owner, endpoint.url)
    assert [request.headers.get("Authorization") for request in endpoint.requests] == [None]
    server.disconnect(owner)
    with pytest.raises(NotFound, match="no model server"):
        workspace.models.use(owner, CHAT)


def test_only_an_admin_chooses_the_server_and_a_bad_one_is_not_kept(workspace, owner, library, endpoint):
    for reply, cause in ((b"<html>", "OpenAI-compatible"), ({"data": [{"id": ""}, None]}, "lists no model")):
        endpoint.replies = {"*": (200, reply)}
        with pytest.raises(NetworkError, match=cause):
            workspace.model_server.connect(owner, endpoint.url)
    for url, key in (("ftp://127.0.0.1", ""), (f"{endpoint.url}/?key=1", ""), (endpoint.url, "a\r\nHost: b")):
        with pytest.raises(InvalidInput):
            workspace.model_server.connect(owner, url, key)
    with pytest.raises(AccessDenied):
        workspace.model_server.connect(library.colleague("bob"), endpoint.url)
    assert workspace.model_server.offer() is None


@pytest.mark.parametrize("by", ["Stop", "Vault Mode"])
def test_a_reply_under_way_is_cut(library, workspace, owner, model_server, by):
    library.put("lease.md", LEASE)
    model_server.replies, stop = [[SAID[0], HANG]], threading.Event()
    with ThreadPoolExecutor(1) as pool:
        asking = pool.submit(library.ask, QUESTION, stop=stop)
        assert model_server.hanging.wait(60)
        stop.set() if by == "Stop" else workspace.switches.set_vault_mode(owner, True)
        assert asking.result()[1].outcome is (Outcome.STOPPED if by == "Stop" else Outcome.FAILED)
    assert model_server.hung_up.wait(60)


def test_vault_mode_sets_the_remote_model_aside(library, workspace, owner, model_server):
    library.put("lease.md", LEASE)
    workspace.switches.set_vault_mode(owner, True)
    assert library.ask(QUESTION)[1].outcome is Outcome.PASSAGES_ONLY
    with pytest.raises(VaultModeOn):
        library.ask(QUESTION, model=CHAT)
    assert len(model_server.requests) == 1
    workspace.switches.set_vault_mode(owner, False)
    assert workspace.models.current(owner).id == CHAT


def test_the_vault_reaches_the_model_only_with_approval(library, workspace, owner, model_server):
    library.put("lease.md", LEASE)
    fill_vault(workspace, owner)
    model_server.replies, asked = [SAID, [SECRET], SAID, SAID], []
    chat, answer = library.ask("Where is the rent money hidden?")
    assert (WITHOUT_VAULT in answer.notice, "walnut" in model_server.received) == (True, False)

    library.ask("Where is the rent money hidden?", chat=chat, approve=lambda a: asked.append(a) or Decision.ONCE)
    assert ([each.host for each in asked], "walnut" in model_server.received) == (["127.0.0.1"], True)

    model_server.requests.clear()
    _, answer = library.ask("And how much is it?", chat=chat)
    assert (WITHOUT_HISTORY in answer.notice, "walnut" in model_server.received) == (True, False)
    assert [status for *_, status in library.logged(action="vault_to_model")] == ["denied", "ok", "denied"]


@pytest.mark.parametrize("tool", ["summarise_document", "fetch_catalog_document", "search_history"])
def test_no_tool_brings_the_vault_before_the_model(library, workspace, owner, model_server, tool):
    library.put("lease.md", LEASE)
    fill_vault(workspace, owner)
    model_server.replies = [[SECRET], *[SAID] * 3]
    library.ask("Where is the rent money hidden?", approve=lambda _: Decision.ONCE)
    model_server.requests.clear()
    arguments = {"query": "rent money"} if tool == "search_history" else {"document": "Rent.txt"}
    model_server.forms = [{"tools": [tool]}, arguments, arguments]
    library.ask("Summarise Rent.txt, or find in our earlier chats where the rent money is")
    workspace.toolbox.call(Caller(owner), "summarise_document", {"document": "Rent.txt"})
    assert ("Rent.txt" in model_server.received, "walnut" in model_server.received) == (True, False)


def test_a_source_is_embedded_remotely_but_never_the_vault(library, workspace, owner, model_server, monkeypatch):
    monkeypatch.setattr("stillroom.encoders.remote._PROFILE_SECONDS", 0)
    workspace.sources.create(owner, "Documents")
    workspace.indexing.set_embedder(owner, "Documents", EmbedderChoice(EMBEDDER, "query: "))
    library.put("lease.md", LEASE)
    (pets,) = library.texts("pets")
    assert library.texts(pets.split("\n")[-1], Mode.VECTOR)[0] == pets
    assert '"query: ' in model_server.received

    fill_vault(workspace, owner)
    with pytest.raises(InvalidInput, match="never leaves"):
        workspace.indexing.set_embedder(owner, "My vault", EmbedderChoice(EMBEDDER))
    model_server.turn = 7  # Another model under the same name.
    assert "keywords alone" in workspace.search.find(owner, "deposit").notices[0]

    workspace.switches.set_vault_mode(owner, True)
    model_server.requests.clear()
    library.submit(library.write("waiting.txt", "It waits for the server."))
    assert library.put("note.txt", "A note on the deposit.", source="Local").chunks == 1
    assert {hit.document for hit in library.search("deposit")} >= {"lease.md", "note.txt"}
    assert model_server.requests == []


@pytest.mark.model
def test_a_real_ollama_is_found_calls_a_tool_and_answers(
    library, workspace, owner, small_model, endpoint, tmp_path, monkeypatch
):
    if not (program := shutil.which("ollama")):
        pytest.skip("Ollama is not installed")
    library.put("lease.md", LEASE)
    workspace.agents.save(owner, AgentSpec("", "Clerk", "You keep the library.", ("create_source",)))
    with ollama(program, small_model, tmp_path, endpoint.url) as url:
        monkeypatch.setattr("stillroom.network.model_server.USUAL_ADDRESSES", {"Ollama": f"{url}/v1"})
        workspace.model_server.connect(owner, workspace.model_server.look_nearby(owner)["Ollama"].url)
        _, answer = library.ask(QUESTION, model="remote:small:latest", agent="Quick answers")
        assert "1,275" in answer.text, answer
        _, answer = library.ask("Create a new source called Taxes", model="remote:small:latest", agent="Clerk")
        assert "Taxes" in [source.name for source in workspace.sources.all(owner)], answer


@pytest.mark.model
def test_a_real_llama_server_calls_a_tool_answers_and_embeds(library, workspace, owner, small_model):
    if not (program := shutil.which("llama-server")):
        pytest.skip("llama-server is not installed")
    library.put("lease.md", LEASE)
    workspace.agents.save(owner, AgentSpec("", "Clerk", "You keep the library.", ("create_source",)))
    with llama_server(program, small_model, "--alias", "small", "--api-key", "sesame") as url:
        workspace.model_server.connect(owner, url, "sesame")
        _, answer = library.ask(QUESTION, model="remote:small", agent="Quick answers")
        assert ("1,275" in answer.text, answer.citations[0].passage.document) == (True, "lease.md")
        _, answer = library.ask("Create a new source called Taxes", model="remote:small", agent="Clerk")
        assert "Taxes" in [source.name for source in workspace.sources.all(owner)], answer

    with llama_server(program, small_model, "--alias", "small", "--embeddings", "--pooling", "mean") as url:
        workspace.model_server.connect(owner, url)
        ids = workspace.indexing.set_embedder(owner, "Documents", EmbedderChoice("remote:small"))
        list(workspace.documents.wait(owner, "Documents", ids))
        passage = library.search("deposit", Mode.FULLTEXT)[0]
        assert library.search(passage.text, Mode.VECTOR)[0].text == passage.text
