"""Days as the user's clock has them."""

import time
from datetime import date, timedelta


def midnight(day: date, days_later: int = 0) -> float:
    """When it begins, in seconds since 1970. A day beyond what every system can tell counts as the nearest within."""
    return time.mktime((min(max(day, date(1971, 1, 1)), date(2999, 1, 1)) + timedelta(days_later)).timetuple())
