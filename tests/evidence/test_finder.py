"""Reranking, other wordings, and the user's search settings."""

import json
import threading

import pytest

from stillroom.core.errors import InvalidInput
from stillroom.knowledge.search.options import Expansion, Preset, Reranker, SearchOptions
from stillroom.tools.approval import Decision
from stillroom.tools.tool import Caller
from tests.support.documents import LEASE
from tests.support.scripted import ScriptedModel

COHERE = SearchOptions(top_k=2, reranker=Reranker.COHERE)


def allow(approval):
    return Decision.ONCE


@pytest.mark.model
def test_the_cross_encoder_prefers_an_answer_to_an_echo(full_library):
    full_library.put("echo.txt", "How many people live in Berlin? People often ask how many people live in a city.")
    full_library.put("answer.txt", "Berlin has a population of 3,520,031 registered inhabitants.")
    texts = ["Berlin is known for its museums.", "Berlin has a population of 3,520,031.", "Lentil soup is cheap."]
    question = "How many live in Berlin?"
    near, right, unrelated = full_library.workspace.cross_encoder.rank(question, texts, threading.Event())
    assert 1 > right > 0.8 > near > unrelated > 0
    first, again = full_library.search(question), full_library.search(question, reranker=Reranker.CROSS_ENCODER)
    score = {hit.document: hit.score for hit in first}["answer.txt"]
    assert {hit.document: hit.score for hit in again}["answer.txt"] > score


@pytest.mark.model
def test_a_real_model_reranks_and_rewords(library, workspace, owner, small_model):
    library.put("lease.md", LEASE)
    options = SearchOptions(top_k=2, reranker=Reranker.CHAT_MODEL, expansion=Expansion.ALWAYS)
    caller = Caller(owner, model=workspace.models.open(owner, str(small_model)))
    found = workspace.finder.find(caller, "How much is the rent?", None, options)
    assert (found.notices, "1,275" in found.passages[0].text) == ([], True)


def test_cohere_gets_nothing_without_a_key_and_approval_or_in_vault_mode(library, workspace, owner, web):
    library.put("lease.md", LEASE)
    usual = library.search("rent", top_k=2)

    def left_out(caller, cause):
        found = workspace.finder.find(caller, "rent", None, COHERE)
        return found.passages == usual and cause in found.notices[0] and not web.requests

    assert left_out(Caller(owner, allow), "no key")
    workspace.preferences(owner).secrets.set("cohere", "k-123")
    assert left_out(Caller(owner), "not approved")
    workspace.switches.set_vault_mode(owner, True)
    assert left_out(Caller(owner, allow), "Vault Mode")
    workspace.switches.set_vault_mode(owner, False)

    found = workspace.finder.find(Caller(owner, allow), "rent", None, COHERE)
    (request,) = web.requests
    assert request.headers["Authorization"] == "Bearer k-123"
    assert found.passages[0].with_labels == json.loads(request.body)["documents"][-1]
    assert list(workspace.audit.entries(owner))[-1].details["host"] == "127.0.0.1"
    web.search_status = 401
    assert "refused the key" in workspace.finder.find(Caller(owner, allow), "rent", None, COHERE).notices[0]


def test_the_personal_vault_never_goes_to_cohere(library, workspace, owner, web):
    workspace.preferences(owner).secrets.set("cohere", "k-123")
    library.put("lease.md", LEASE, source=workspace.sources.vault(owner).id)
    assert "never sent" in workspace.finder.find(Caller(owner, allow), "rent", None, COHERE).notices[0]
    assert web.requests == []


def test_other_wordings_are_tried_only_when_the_results_are_weak(library, workspace, owner):
    library.put("lease.md", LEASE)
    model = ScriptedModel(arguments=[{"first": "cats and pets", "second": "keeping animals"}])
    options = SearchOptions(expansion=Expansion.WHEN_WEAK)
    for query, heading in (("How much is the monthly rent?", "Rent"), ("Darf Mieze mit?", "Pets")):
        assert heading in workspace.finder.find(Caller(owner, model=model), query, None, options).passages[0].heading
    assert model.argument_prompts == ["Darf Mieze mit?"]
    assert "No chat model" in workspace.finder.find(Caller(owner), "Darf Mieze mit?", None, options).notices[0]


def test_a_chat_follows_the_settings_and_says_what_was_left_out(library, workspace, owner):
    library.put("a.md", "".join(f"# Flat {n}\nThe rent of flat {n} is {n}00.\n" for n in range(8)))
    workspace.finder.change_options(owner, preset="precise", reranker="cohere")
    with pytest.raises(InvalidInput, match="one of precise, balanced, broad"):
        workspace.finder.change_options(owner, preset="huge")
    assert workspace.finder.options(owner) == SearchOptions(Preset.PRECISE, reranker=Reranker.COHERE)
    _, answer = library.ask("What is the rent?")
    assert (len(answer.passages), "not reranked" in answer.notice) == (3, True)
