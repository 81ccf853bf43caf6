"""Amounts and dates as people write them."""

import re
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stillroom.core.amounts import IN_PROSE, Mark, number_in_prose, readings
from stillroom.core.dates import Order, date_readings

STYLES = [(Mark.POINT, group) for group in ("", ",", "'", " ")] + [(Mark.COMMA, group) for group in ("", ".", "\u202f")]
UNITS = {"{}": "", "€{}": "EUR", "{} €": "EUR", "CHF {}": "CHF", "{} kr.": "kr", "${}": "$", "{}%": "%", "{} kg": "kg"}
NEGATIVES = ["-{}", "−{}", "({})", "{}-"]


@given(
    st.decimals(-(10**12), 10**12, places=2),
    st.sampled_from(STYLES),
    st.sampled_from(list(UNITS)),
    st.sampled_from(NEGATIVES),
    st.booleans(),
)
def test_whatever_is_written_is_read_back(value, style, unit, negative, is_sign_inside):
    (mark, group), sign = style, negative if value < 0 else "{}"
    digits = f"{abs(value):,f}".translate({ord(","): group, ord("."): mark})
    text = unit.format(sign.format(digits)) if is_sign_inside else sign.format(unit.format(digits))
    amount = readings(text)[mark]
    assert (amount.value, amount.unit, amount.step) == (value, UNITS[unit], Decimal("0.01"))


@given(st.text("0123456789.,-() €%eEkm", max_size=40) | st.text(max_size=20))
def test_no_text_is_an_error(text):
    assert all(amount.value.is_finite() for amount in readings(text).values())
    assert all(len(each) >= 10 for each in date_readings(text).values())


@pytest.mark.parametrize(
    ("text", "value", "unit"),
    [
        ("₹12,34,567.50", "1234567.5", "INR"),
        ("1.5E+03", "1500", ""),
        ("£2.4m", "2400000", "GBP"),
        ("2.4 m", "2.4", "m"),
        ("3 bn USD", "3000000000", "USD"),
        ("Fr. 1'250.–", "1250", "Fr"),
        (".75", "0.75", ""),
    ],
)
def test_scales_exponents_and_local_habits(text, value, unit):
    amount = readings(text)[Mark.POINT]
    assert (amount.value, amount.unit) == (Decimal(value), unit)


@pytest.mark.parametrize("text", ["007", "INV1001", "12-14", "1,23,4", "(5", "10 Downing Street", "2024-03-01", "€"])
def test_what_is_no_amount(text):
    assert readings(text) == {}


@pytest.mark.parametrize("text", ["2024-03-14", "14.3.2024", "14 Mar 24", "March 14th, 2024", "3/14/2024", "14-03-24"])
def test_a_date_that_has_one_reading(text):
    assert set(date_readings(text).values()) == {"2024-03-14"}


def test_a_date_that_has_two():
    assert date_readings("3/4/2024") == {Order.DAY_FIRST: "2024-04-03", Order.MONTH_FIRST: "2024-03-04"}


@pytest.mark.parametrize(
    ("text", "value"), [("1½", "1.5"), ("¾", "0.75"), ("$250³", "250"), ("12%*", "12"), ("40^3", "40")]
)
def test_fractions_and_footnote_marks(text, value):
    assert readings(text)[Mark.POINT].value == Decimal(value)


def test_numbers_in_running_text():
    text = "Of 1,200.50, 12,34,567 and 1.234,56, on 3, 4 and 007 days: 10.000.000 or 0.5."
    found = [number_in_prose(each) for each in re.findall(IN_PROSE, text)]
    assert found == [Decimal(each) for each in "1200.50 1234567 1234.56 3 4 7 10000000 0.5".split()]
