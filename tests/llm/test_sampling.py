"""Choices that do not depend on how a vocabulary splits text, and the end of a loop."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from stillroom.llm.sampling import is_looping, likeliest_by_text


def likeliest(odds):
    return list(odds)[likeliest_by_text(np.log(np.array(list(odds.values()), np.float32)), list(odds).__getitem__)]


def test_an_ending_that_is_spread_over_several_tokens_counts_as_one():
    assert likeliest({b",": 0.4, b"\n": 0.25, b"\n\n": 0.35}) == b"\n\n"
    assert likeliest({b" list": 0.4, b" search": 0.3, b" se": 0.2, b" s": 0.1}) == b" search"


@given(st.dictionaries(st.binary(max_size=3), st.floats(0.001, 0.02), max_size=20), st.binary(min_size=4, max_size=6))
def test_a_token_with_more_than_half_is_always_taken(others, best):
    assert likeliest(others | {best: 0.5}) == best


@given(st.lists(st.integers(0, 50), max_size=30), st.lists(st.integers(0, 50), min_size=1, max_size=100))
def test_any_round_that_is_repeated_long_enough_is_a_loop(start, round):
    assert is_looping(start + round * max(4, 120 // len(round) + 1))


def test_a_table_whose_rows_differ_in_one_cell_is_no_loop():
    assert not is_looping([token for row in range(60) for token in (100 + row, *[1, 2] * 15)])
