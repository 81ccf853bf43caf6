"""iCalendar: each event as a mail program shows an invitation."""

from datetime import date, datetime, timedelta
from typing import Any

import icalendar

from stillroom.extract.encoding import decode
from stillroom.extract.extraction import Extraction
from stillroom.extract.text.plain import add_paragraphs


def read(data: bytes, extraction: Extraction) -> None:
    for calendar in icalendar.Calendar.from_ical(decode(data), multiple=True):
        for event in (*calendar.walk("VEVENT"), *calendar.walk("VTODO")):
            _add_event(event, extraction, is_cancelled=str(calendar.get("METHOD", "")).upper() == "CANCEL")


def _add_event(event: Any, extraction: Extraction, *, is_cancelled: bool) -> None:
    start, end, rule = event.decoded("DTSTART", None), event.decoded("DTEND", None), event.get("RRULE")
    if type(end) is date:  # The end of whole days is given as the day after.
        end -= timedelta(days=1)
    attendees = event.get("ATTENDEE", [])
    fields = {
        "Status": "Cancelled" if is_cancelled or event.get("STATUS") == "CANCELLED" else "",
        "Starts": _moment(start),
        "Ends": _moment(end),
        "Due": _moment(event.decoded("DUE", None)),
        "Repeats": rule.to_ical().decode() if hasattr(rule, "to_ical") else "",
        "Where": event.get("LOCATION"),
        "Organiser": _person(event.get("ORGANIZER")),
        "Attendees": ", ".join(map(_person, attendees if isinstance(attendees, list) else [attendees])),
    }
    extraction.heading(str(event.get("SUMMARY", "Event")), 1)
    extraction.paragraph("\n".join(f"{name}: {value}" for name, value in fields.items() if value))
    add_paragraphs(str(event.get("DESCRIPTION", "")), extraction)


def _moment(value: object) -> str:
    if isinstance(value, datetime):
        return f"{value:%Y-%m-%d %H:%M} {value.tzname() or ''}".strip()
    return value.isoformat() if isinstance(value, date) else ""


def _person(address: Any) -> str:
    if not address:
        return ""
    bare, name = str(address).partition(":")[2] or str(address), address.params.get("CN")
    return f"{name} <{bare}>" if name and name != bare else bare
