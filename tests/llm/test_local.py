"""A real model in its child process."""

import itertools
import json
import threading
import zlib
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import jsonschema
import psutil
import pytest

from stillroom.core.errors import Cancelled, InvalidInput, StillroomError
from stillroom.core.paths import Folders
from stillroom.llm import checkpoints, engine, local
from stillroom.llm.local import LocalModel
from stillroom.llm.model import Choice, Message, Randomness, Sampling, Thought
from stillroom.llm.options import ModelOptions
from stillroom.storage.cache import Cache
from stillroom.workers.worker import WorkerDied
from tests.support.library import wait_until

pytestmark = pytest.mark.model

CAPITAL = [Message("user", "What is the capital of France?")]
STORY = [Message("user", "Write a long story about a lighthouse.")]


@pytest.fixture
def model(small_model):
    with closing(LocalModel("small", small_model)) as opened:
        yield opened


def reply(model, messages, stop=None):
    return "".join(list(model.reply(messages, Sampling(60), stop or threading.Event()))[:-1])


def ending(model, messages):
    return list(model.reply(messages, Sampling(2), threading.Event()))[-1]


def briefed(*turns):
    """A chat under a long system prompt."""
    first, *rest = (Message(("user", "assistant")[n % 2], text, settled=None) for n, text in enumerate(turns))
    messages = [Message("system", "The password is quince. Be brief. " * 10), replace(first, fixed=0), *rest]
    return [*messages[:-1], replace(messages[-1], settled=0)]


def test_a_fixed_prompt_is_read_once_even_across_a_restart_and_is_never_on_disk_in_the_clear(small_model, tmp_path):
    cache, question = Cache(tmp_path / "cache", bytes(32)), briefed("What is the password?")
    with closing(LocalModel("small", small_model, cache=cache)) as model:
        cold, answer = ending(model, question), reply(model, question)
    (file,) = cache.folder.iterdir()
    start = file.read_bytes()[:100_000]
    assert len(zlib.compress(start)) > len(start)
    with closing(LocalModel("small", small_model, cache=cache)) as model:
        assert (cold.tokens_reused, ending(model, question).tokens_read < 20) == (0, True)
        assert reply(model, question) == answer
    file.write_bytes(start)
    with closing(LocalModel("small", small_model, cache=cache)) as model:
        assert ending(model, question).tokens_read == cold.tokens_read


@pytest.mark.filterwarnings("ignore:llama_token_get_attr")  # From llguidance.
@pytest.mark.parametrize("can_forget", [True, False])
def test_a_follow_up_reads_only_what_is_new_whatever_came_between(small_model, can_forget, monkeypatch):
    """Without `can_forget`, the model is held to what a hybrid one can do."""
    running = engine.Engine(threading.Event(), small_model, None, 1024, None, False)
    running._weights.can_forget = can_forget
    monkeypatch.setattr(checkpoints, "MOST_BYTES", 0)
    turns = ["Tell me of lighthouses. " * 12, "They shine.", "And of ships?", "They sail.", "And of gulls?"]
    list(running.reply(briefed(*turns[:3]), Sampling(2)))
    running.fill([Message("user", "Is Paris in France? Say so.", fixed=5, settled=19)], {"type": "boolean"})
    *_, end = running.reply(briefed(*turns), Sampling(2))
    assert (end.tokens_reused > 150, end.tokens_read < 40) == (True, True)


def test_a_thought_comes_apart_from_the_reply_and_is_ended_if_it_runs_on(small_model, monkeypatch):
    monkeypatch.setattr(engine, "THOUGHT_TOKENS", 4)
    monkeypatch.setattr(engine, "THOUGHT_SECONDS", 0)
    running = engine.Engine(threading.Event(), small_model, None, 1024, None, False)
    turns = "{% for m in messages %}<|im_start|>{{ m.role }}\n{{ m.content }}<|im_end|>\n{% endfor %}"
    source = turns + "<|im_start|>assistant\n<think>"
    running._encoding = running._weights.encoding(source)
    for think in (True, False):
        pieces = list(running.reply(STORY, Sampling(6, think=think)))
        assert any(isinstance(piece, Thought) for piece in pieces) == think
        assert "think>" not in (text := "".join(piece for piece in pieces if isinstance(piece, str)))
        assert text.strip()


def test_a_figure_is_copied_however_often_the_reply_has_had_it(model):
    line = "Account 4471-0093-5528-1176-3019 holds EUR 1,284,906.35."
    asked = Message("user", f"Write this line three times, exactly, each on a line of its own:\n{line}")
    written = "".join(
        list(model.reply([asked, Message("assistant", f"{line}\n")], Sampling(90), threading.Event()))[:-1]
    )
    assert written.count(line) >= 2


def test_a_reply_that_goes_round_in_circles_is_ended(model):
    opening = [Message("user", "Write the word grey 1000 times."), Message("assistant", "grey" + " grey" * 60)]
    *_, end = model.reply(opening, Sampling(600), threading.Event())
    assert end.looped
    assert end.tokens_written < 200


def test_a_thought_is_drawn_at_random_and_its_start_is_warmed_up(small_model):
    source = "{{ 'Think.' if enable_thinking }}{% for m in messages %}{{ m.content }}\n{% endfor %}<think>"
    thoughts = []
    for thinking in (Randomness(), Randomness(1.5), Randomness(1.5)):
        running = engine.Engine(threading.Event(), small_model, None, 256, None, False, thinking)
        running._encoding = running._weights.encoding(source)
        running.prepare(briefed(""), True)
        pieces = running.reply(briefed("Tell a story."), Sampling(1, think=True))
        thoughts.append([piece.text for piece in itertools.islice(pieces, 12)])
    assert thoughts[0] != thoughts[1] == thoughts[2]
    running.forget()
    assert list(running.reply(briefed("Tell another."), Sampling(1, think=True)))[-1].tokens_reused > 80


def test_a_figure_survives_the_thought_of_a_real_reasoning_model():
    if not (path := Folders.from_environment().models / "smollm3-3b.gguf").exists():
        pytest.skip("smollm3-3b is not installed")
    figure = "EUR 1,284,906,771.35"
    asked = Message("user", f"The ledger says: the closing balance is {figure}.\n\nWhat is the closing balance?")
    running = engine.Engine(threading.Event(), path, None, 512, None, False)
    *pieces, _ = running.reply([Message("system", "Think briefly in <think> tags."), asked], Sampling(40, think=True))
    assert figure in "".join(piece.text for piece in pieces if isinstance(piece, Thought))
    assert figure in "".join(piece for piece in pieces if isinstance(piece, str))


def test_the_likelihood_of_several_tokens_is_told_in_one_step(model):
    opening = [*CAPITAL, Message("assistant", "The capital of France")]
    right, wrong = model.likelihoods(opening, [" is Paris.", " is Rome."], threading.Event())
    assert 1 > right > 0.5 > 0.01 > wrong


def test_an_idle_model_leaves_the_memory_and_comes_back(small_model, monkeypatch):
    monkeypatch.setattr(local, "_SECONDS_PER_MINUTE", 0.5)
    with closing(LocalModel("small", small_model, ModelOptions(context=1024, idle_minutes=1))) as model:
        assert model.load(threading.Event()).context == 1024
        wait_until(lambda: not model.loaded)
        assert "Paris" in reply(model, CAPITAL)


def test_the_cpu_takes_over_if_loading_on_the_gpu_crashes(small_model, monkeypatch):
    monkeypatch.setattr(local, "SERVICE", "tests.support.engines:BadDriver")
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[2]))
    with closing(LocalModel("small", small_model)) as model:
        assert "Paris" in reply(model, CAPITAL)


def test_it_answers_and_a_reused_prefix_changes_nothing(model):
    first = reply(model, CAPITAL)
    assert "Paris" in first
    assert "Paris" not in reply(model, [Message("user", "What is the colour of grass?")])
    assert reply(model, CAPITAL) == first


def test_a_reply_that_runs_out_of_tokens_says_so(model):
    assert list(model.reply(STORY, Sampling(3, temperature=0.7), threading.Event()))[-1].cut_off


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
