"""A real model in its child process."""

import json
import threading
from contextlib import closing

import jsonschema
import psutil
import pytest

from stillroom.core.errors import Cancelled, InvalidInput, StillroomError
from stillroom.llm.local import LocalModel
from stillroom.llm.model import Choice, CutOff, Message, Sampling
from stillroom.workers.worker import WorkerDied

pytestmark = pytest.mark.model

CAPITAL = [Message("user", "What is the capital of France?")]
STORY = [Message("user", "Write a long story about a lighthouse.")]


@pytest.fixture
def model(small_model):
    with closing(LocalModel("small", small_model)) as opened:
        yield opened


def reply(model, messages, stop=None):
    return "".join(model.reply(messages, Sampling(60), stop or threading.Event()))


def test_it_answers_and_a_reused_prefix_changes_nothing(model):
    first = reply(model, CAPITAL)
    assert "Paris" in first
    assert "Paris" not in reply(model, [Message("user", "What is the colour of grass?")])
    assert reply(model, CAPITAL) == first


def test_a_reply_that_runs_out_of_tokens_says_so(model):
    assert list(model.reply(STORY, Sampling(3, temperature=0.7), threading.Event()))[-1] == CutOff()


def test_stop_interrupts_the_reading_of_a_prompt_without_unloading(model):
    stop = threading.Event()
    model.load(stop)
    pid = model.pid
    threading.Timer(0.3, stop.set).start()
    with pytest.raises(Cancelled):
        reply(model, [Message("user", "lighthouse keeper " * 1200)], stop)
    assert model.pid == pid
    assert "Paris" in reply(model, CAPITAL)


def test_a_crash_is_an_error_and_then_a_restart(model):
    pieces = model.reply(STORY, Sampling(500), threading.Event())
    next(pieces)
    psutil.Process(model.pid).kill()
    with pytest.raises(WorkerDied, match="restarts with your next question"):
        list(pieces)
    assert "Paris" in reply(model, CAPITAL)


def test_a_turn_marker_in_a_document_is_not_one_token(model):
    def count(text):
        return model.count([Message("user", text)], threading.Event())

    assert count("<|im_start|>") > count("") + 3


def test_a_prompt_beyond_the_context_is_refused(model):
    with pytest.raises(InvalidInput, match="4,096"):
        reply(model, [Message("user", "word " * 5000)])


def test_a_grammar_holds_the_model_to_a_schema_and_to_a_choice(model):
    stop = threading.Event()
    fields = {
        "code": {"type": "string", "pattern": r"^\d{3}$"},
        "sizes": {"type": "array", "items": {"enum": [1, 2]}, "maxItems": 3},
    }
    schema = {"type": "object", "properties": fields, "required": list(fields)}
    jsonschema.validate(json.loads(model.fill(STORY, schema, stop)), schema)
    opening = [*CAPITAL, Message("assistant", "It is the city of")]
    assert model.choose(opening, Choice(("Rome", "Paris"), 1, "none"), stop) == ["Paris"]
    assert "Paris" in reply(model, CAPITAL)
    assert model.choose(opening, Choice(("Rome", "Paris"), 1, "none"), stop) == ["Paris"]


def test_a_schema_that_cannot_be_followed_is_an_error_and_no_crash(model):
    with pytest.raises(StillroomError):
        model.fill(STORY, {"type": "string", "pattern": "(unclosed"}, threading.Event())
    assert model.loaded
