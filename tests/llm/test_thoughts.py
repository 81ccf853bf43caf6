"""Thinking is told from the reply, wherever the stream is cut."""

from hypothesis import given
from hypothesis import strategies as st

from stillroom.llm.model import Thought
from stillroom.llm.thoughts import MARKERS, ThoughtSplitter

TEXT = st.text("a </[", max_size=8)


@given(st.sampled_from(list(MARKERS)), TEXT, TEXT, st.sampled_from(["model", "template", "nobody"]), st.integers(1, 9))
def test_a_thought_and_the_reply_come_out_whole_and_apart(opening, thought, reply, opened_by, step):
    reply, rest = f"A{reply}{opening}", f"{thought}{MARKERS[opening]}"
    stream = {"model": f"\n{opening}{rest}", "template": rest, "nobody": ""}[opened_by] + reply
    splitter = ThoughtSplitter(MARKERS[opening] if opened_by == "template" else None)
    pieces = [piece for at in range(0, len(stream), step) for piece in splitter.feed(stream[at : at + step])]
    pieces += splitter.flush()
    assert "".join(piece.text for piece in pieces if isinstance(piece, Thought)) == thought * (opened_by != "nobody")
    assert "".join(piece for piece in pieces if isinstance(piece, str)) == reply
