"""Guessing the tokens that a model copies, and a context that grows."""

import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stillroom.llm import context, drafting
from stillroom.llm.drafting import Drafter, guess
from stillroom.llm.engine import Engine
from stillroom.llm.model import Message, Sampling

CLAUSE = "The tenant shall repaint the hall and both bedrooms in the last month of the tenancy."
COPY = [Message("user", f"{CLAUSE}\n\nRepeat that sentence, word for word.")]
TOKENS = st.lists(st.integers(0, 3), max_size=30)


class Tape:
    def __init__(self, tokens, size):
        self.tokens, self.size, self.outputs = list(tokens), size, 1

    def keep(self, count):
        del self.tokens[count:]

    def append(self, tokens, outputs):
        self.tokens, self.outputs = [*self.tokens, *tokens], outputs


def test_the_longest_match_is_continued():
    assert guess([1, 2, 3, 4, 5, 9, 2, 3, 7, 8, 1, 2, 3], 2) == [4, 5]
    assert guess([1, 2, 3, 4, 5, 2], 2) == []


@given(TOKENS, TOKENS)
def test_the_logits_are_always_those_after_what_the_model_chose(prompt, reply):
    drafter = Drafter(tape := Tape(prompt, len(prompt) + len(reply)), guesses=True)
    for count, token in enumerate(reply, 1):
        drafter.append([token])
        assert tape.tokens[: len(tape.tokens) + drafter.place + 1] == prompt + reply[:count]
        assert -drafter.place <= tape.outputs
        assert len(tape.tokens) <= tape.size


def written(engine, messages):
    *pieces, _ = engine.reply(messages, Sampling(40))
    return "".join(pieces)


@pytest.mark.model
def test_a_copy_takes_far_fewer_steps_and_is_the_same(small_model, monkeypatch):
    engine, steps, append = Engine(threading.Event(), small_model, None, 1024, None, False), [], context.Context.append
    monkeypatch.setattr(context.Context, "append", lambda *given, **named: steps.append(append(*given, **named)))
    drafted, few = written(engine, COPY), len(steps)
    monkeypatch.setattr(drafting, "_GUESSED", 0)
    assert written(engine, COPY) == drafted
    assert CLAUSE[4:] in drafted
    assert 1.5 * few < len(steps) - few


@pytest.mark.model
def test_a_context_that_grows_in_mid_reply_keeps_what_it_has_read(small_model, monkeypatch):
    roomy = Engine(threading.Event(), small_model, None, 1024, None, False)
    monkeypatch.setattr(context, "FIRST_ROOM", room := roomy.count(COPY) + 8)
    growing = Engine(threading.Event(), small_model, None, 1024, None, False)
    assert written(growing, COPY) == written(roomy, COPY)
    assert room < growing._context.room < growing.load().context == 1024
