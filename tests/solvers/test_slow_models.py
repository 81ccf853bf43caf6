"""What the encoders spare a model that reads slowly, and that a fast one still decides everything itself."""

import threading
import time

import pytest

from stillroom.agent.events import Outcome
from tests.support.contracts import ASSIGNMENT, add_contracts
from tests.support.scripted import ScriptedModel

ALDER = "the Alder distribution agreement"
STOCK = f"What stock does the Distributor keep under {ALDER}?"
SLOW, FAST = 20, 2000


def reading_at(speed, *replies, **script):
    model = ScriptedModel(*replies, **script)
    model.reading_speed = speed
    return model


@pytest.fixture
def library(library):
    add_contracts(library, 2)
    return library


@pytest.fixture
def reranking_library(full_library):
    list(full_library.workspace.answer_models.install(threading.Event()))
    add_contracts(full_library, 2)
    return full_library


@pytest.mark.parametrize(("speed", "plans"), [(SLOW, 0), (FAST, 1)])
def test_a_slow_model_is_not_asked_for_tools_about_a_plain_lookup(library, speed, plans):
    model = reading_at(speed, "A stock of 400 units.", kinds=["number"])
    assert library.ask(STOCK, model=model)[1].text.startswith("A stock of 400 units [1].")
    assert len(model.choices) == plans


@pytest.mark.parametrize(
    "request_",
    [
        f"Can you find the stock under {ALDER} and save it in my vault?",
        f"Jot down the stock under {ALDER}",
        f"Which files resemble {ALDER}?",
        "How many contracts does Documents have?",
        "Who won the cup in Uruguay?",
    ],
)
def test_any_hint_of_a_tool_is_left_to_the_model_whatever_kind_it_names(library, request_):
    model = reading_at(SLOW, "It is 400.", kinds=["number"] * 2)
    library.ask(request_, model=model)
    assert model.choices


def test_the_stages_add_up_to_the_clock(library):
    started = time.monotonic()
    _, answer = library.ask(STOCK, model=ScriptedModel("A stock of 400 units.", kinds=["number"]))
    assert list(answer.timing.stages)[-1] == "Checking"
    assert answer.seconds < sum(answer.timing.stages.values()) < time.monotonic() - started


@pytest.mark.model
def test_a_slow_model_reads_the_answering_sentence_and_a_fast_one_all(reranking_library):
    read = {}
    for speed, further in ((SLOW, False), (FAST, False), (SLOW, True)):
        model = reading_at(speed, "A stock of 400 units.", kinds=["number"])
        assert reranking_library.ask(STOCK, model=model, look_further=further)[1].marks[0].word == ""
        read[speed, further] = model.prompts[-1][-1].content
    assert all("a stock of 400 units" in each for each in read.values())
    assert 3 * len(read[SLOW, False]) < min(len(read[FAST, False]), len(read[SLOW, True]))


@pytest.mark.model
def test_a_slow_model_that_finds_no_answer_there_reads_on(reranking_library):
    model = reading_at(SLOW, "The documents do not say", "The documents do not say.", kinds=["number"])
    assert reranking_library.ask(STOCK, model=model)[1].outcome is Outcome.NOT_FOUND
    first, second = (each[-1].content for each in model.prompts)
    assert len(second) > len(first)


@pytest.mark.model
def test_a_slow_model_that_is_sure_of_the_likeliest_clause_reads_no_other(reranking_library):
    model = reading_at(SLOW, kinds=["yes or no"], odds=lambda text: [0.95, 0.05] if ASSIGNMENT in text else [0.1, 0.9])
    _, answer = reranking_library.ask(f"Is consent needed to transfer rights under {ALDER}?", model=model)
    assert answer.text.startswith("Yes.")
    assert ASSIGNMENT in answer.text
    assert (len(model.judged), model.prompts) == (1, [])


@pytest.mark.model
def test_a_slow_model_finds_no_clause_where_there_is_none(reranking_library):
    model = reading_at(SLOW, "The Maker must train the staff.", kinds=["yes or no"], odds=lambda _: [0.2, 0.8, 0])
    _, answer = reranking_library.ask(f"Must the Maker train the staff under {ALDER}?", model=model)
    assert answer.outcome is Outcome.NOT_FOUND


@pytest.mark.model
def test_a_list_keeps_its_whole_document_and_loses_the_others(reranking_library):
    library, rules = reranking_library, "Visitors must wear a helmet on the site.\n\nVisitors also sign the book."
    library.put("a.txt", rules)
    library.put("b.txt", "The visitors to our web site must like cats, since they wear them on their shirts.")
    model = reading_at(SLOW, "A helmet.", kinds=["list"])
    library.ask("What protective equipment must visitors wear on the site?", model=model)
    read = model.prompts[0][-1].content
    assert ("helmet" in read, "sign the book" in read, "Distributor" in read) == (True, True, False)


@pytest.mark.model
@pytest.mark.parametrize(("spare_bytes", "stays"), [(0, True), (2**60, False)])
def test_the_checker_stays_in_memory_while_there_is_room(reranking_library, monkeypatch, spare_bytes, stays):
    monkeypatch.setattr("stillroom.evidence.checking.checker._SPARE_BYTES", spare_bytes)
    _, answer = reranking_library.ask(STOCK, model=ScriptedModel("A stock of 400 units.", kinds=["number"]))
    assert (answer.marks[0].word, reranking_library.workspace.checker.entailment.loaded) == ("", stays)
