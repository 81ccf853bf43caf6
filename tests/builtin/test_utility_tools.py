"""The calculator, the clock, UUIDs and JSON."""

import uuid
from datetime import datetime, timedelta
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stillroom.builtin.utility.arithmetic import calculate
from stillroom.builtin.utility.tools import NOT_GIVEN
from stillroom.core.errors import InvalidInput
from tests.support.scripted import ScriptedModel

SUMS = {
    "0.1 + 0.2": "0.3",
    "2^100": "1267650600228229401496703205376",
    "$1,275.50 x 12 =": "15306",
    "17.5% of 240": "42",
    "200 * 15% + 1": "31",
    "-7 % 3": "2",
    "-7 // 2": "-4",
    "-2 ** 2": "-4",
    "round(2.675, 2)": "2.68",
    "max(1,200, 5) + sqrt(144) + log10(1e3)": "1215",
    "50% -10%": "0.4",
    "007 - 7": "0",
    "1 / 3": "≈0." + "3" * 30,
    "1 / 3 * 3": "≈1",
    "10 ** 5000": "1E+5000",
}
NOT_SUMS = ["__import__('os')", "(1).real", "9**9**9**9", "1/0", "0/0", "sqrt(-1)", "ln(0)", "1 2", "1.2.3", "1,5", "x"]
NOT_SUMS += [
    "-" * 999 + "1",
    "(" * 400 + "1" + ")" * 400,
    "1+" * 600,
    "round(1, 1e99)",
    "1e99999999999999999999",
    "min()",
    "max(1,200)",
]


@pytest.mark.parametrize("expression", SUMS)
def test_sums_are_exact_or_say_that_they_are_not(expression):
    value = calculate(expression)
    assert "≈" * (not value.is_exact) + value.digits == SUMS[expression]


@pytest.mark.parametrize("expression", NOT_SUMS, ids=range(len(NOT_SUMS)))
def test_what_is_not_arithmetic_or_has_no_bound_is_refused(expression):
    with pytest.raises(InvalidInput):
        calculate(expression)


@given(*[st.decimals(-(10**12), 10**12, places=6)] * 3)
def test_it_agrees_with_fractions(a, b, c):
    assert Fraction(calculate(f"({a:f}) * ({b:f}) - ({c:f})").digits) == Fraction(a) * Fraction(b) - Fraction(c)


def test_the_tools(use):
    assert use("calculator", expression="12 * 1275").summary == "12 * 1275 = 15300"
    assert datetime.fromisoformat(use("get_datetime", timezone="tokyo").result["iso"]).utcoffset() == timedelta(hours=9)
    assert use("get_datetime", timezone="GMT+2").result["iso"].endswith("+02:00")
    assert use("json_parser", json={"a.b": 0.1 + 0.2}, path="['a.b']").result == {"type": "number", "value": 0.1 + 0.2}
    assert "no time zone" in use("get_datetime", timezone="../../etc/passwd").summary
    assert [uuid.UUID(each).version for each in set(use("uuid_generator", count=3).result["uuids"])] == [4, 4, 4]
    orders = '{"orders": [{"total": 1.5}, {"total": 0.12345678901234567890}]}'
    assert use("json_parser", json=orders, path="$.orders[0].total").result == {"type": "number", "value": 1.5}
    assert use("json_parser", json=orders, path="orders.-1.total").result["value"] == "0.12345678901234567890"
    assert "the keys orders" in use("json_parser", json=orders, path="order").summary
    for text, cause in {"{'a': 1}": "line 1 column 2", "[NaN]": "NaN", "[" * 50_000: "nested"}.items():
        assert cause in use("json_parser", json=text).summary
    assert use.asked == []


@pytest.mark.parametrize(
    ("question", "expression", "reason"),
    [
        ("What is 4,821 times 7?", "4821 * 7", ""),
        ("What is twelve squared?", "12 * 12", ""),
        ("What does it come to?", "(1200 + 75) * 12", NOT_GIVEN),
    ],
)
def test_a_sum_of_numbers_that_nobody_gave_is_marked(library, question, expression, reason):
    model = ScriptedModel(plans=[["calculator"]], arguments=[{"expression": expression}])
    _, answer = library.ask(question, model=model)
    assert "".join(each.reason for each in answer.marks) == reason
    assert answer.text.endswith(f"= {calculate(expression).digits}")
