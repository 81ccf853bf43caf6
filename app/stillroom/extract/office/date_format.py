"""Show a date, a time or a duration under the codes of an Excel format. Names are in English."""

from collections.abc import Sequence
from datetime import date, datetime, time, timedelta

_EPOCH = datetime(1899, 12, 30)
_MONTHS = "January February March April May June July August September October November December".split()
_DAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split()
_SECONDS_IN = {"h": 3600, "m": 60, "s": 1}


def show_moment(value: date | time | timedelta, tokens: Sequence[tuple[bool, str]]) -> str:
    moment = _as_datetime(value)
    codes = [text.lower() if is_code else "" for is_code, text in tokens]
    if "0" not in codes:  # No fraction of a second is shown.
        moment += timedelta(milliseconds=500)
    twelve_hours = "am/pm" in codes or "a/p" in codes
    units = [(at, code.strip("[]")[0]) for at, code in enumerate(codes) if set(code.strip("[]")) in map(set, "ymdhs")]
    # An m is the minute after an hour or before a second, and otherwise the month.
    kinds = " " + "".join(unit for _, unit in units) + " "
    minutes = {at for n, (at, _) in enumerate(units) if kinds[n : n + 2] == "hm" or kinds[n + 1 : n + 3] == "ms"}
    fraction = iter(f"{moment.microsecond:06}")
    shown = []
    for at, (code, (_, text)) in enumerate(zip(codes, tokens, strict=True)):
        if code == "0":
            shown.append(next(fraction, "0"))
        elif at in minutes and code[0] != "[":
            shown.append(f"{moment.minute:0{len(code)}}")
        else:
            shown.append(text if code in ("", ".", ",", "/") else _field(moment, code, twelve_hours))
    return "".join(shown).strip()


def _as_datetime(value: date | time | timedelta) -> datetime:
    if isinstance(value, timedelta):
        return _EPOCH + value
    if isinstance(value, time):
        return datetime.combine(_EPOCH, value)
    return value if isinstance(value, datetime) else datetime.combine(value, time())


def _field(moment: datetime, code: str, twelve_hours: bool) -> str:
    width = len(code)
    match code[0]:
        case "y":
            return str(moment.year)[-2:] if width < 3 else str(moment.year)
        case "m" if width > 2:
            return _MONTHS[moment.month - 1][: {3: 3, 5: 1}.get(width)]
        case "d" if width > 2:
            return _DAYS[moment.weekday()][: {3: 3}.get(width)]
        case "m" | "d" | "h" | "s" as unit:
            hour = (moment.hour - 1) % 12 + 1 if twelve_hours else moment.hour
            return str({"m": moment.month, "d": moment.day, "h": hour, "s": moment.second}[unit]).zfill(min(width, 2))
        case "a":
            return ("AM" if moment.hour < 12 else "PM")[: width // 2]
        case "[" if len(set(code[1:-1])) == 1 and code[1] in _SECONDS_IN:
            return str(int((moment - _EPOCH).total_seconds() / _SECONDS_IN[code[1]])).zfill(width - 2)
    return ""
