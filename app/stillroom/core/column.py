"""A question that is put to each of many documents, and the kind of value that answers it."""

import re
from dataclasses import dataclass
from enum import StrEnum

from stillroom.core.errors import InvalidInput
from stillroom.core.text import checked_name, one_line, shorten

MAX_COLUMNS = 100
MAX_QUESTION = 1000
YES, NO = "Yes", "No"
_OPTIONS = re.compile(r" ?[(\[]([^()\[\]]+)[)\]]\??$")
_MOST_OPTIONS = 30


class ValueKind(StrEnum):
    TEXT = "text"
    YES_NO = "yes-no"
    DATE = "date"
    AMOUNT = "amount"
    CHOICE = "choice"
    LIST = "list"


@dataclass(frozen=True)
class Column:
    kind: ValueKind
    question: str
    """That of a choice ends in its options, such as "(tenant | landlord)"."""
    title: str = ""

    @property
    def heading(self) -> str:
        return self.title or one_line(self.question)

    @property
    def options(self) -> tuple[str, ...]:
        """Empty if the value is free."""
        if self.kind is ValueKind.YES_NO:
            return YES, NO
        if self.kind is not ValueKind.CHOICE or not (listed := _OPTIONS.search(one_line(self.question))):
            return ()
        separator = next((each for each in "|;," if each in listed[1]), "/")
        return tuple(dict.fromkeys(filter(None, map(str.strip, listed[1].split(separator)))))

    @property
    def asked(self) -> str:
        """The question without any options."""
        question = one_line(self.question)
        return _OPTIONS.sub("", question) if self.kind is ValueKind.CHOICE else question

    def __str__(self) -> str:
        return f"{self.kind}:{self.question}"


def checked_column(column: Column) -> Column:
    column = Column(
        _kind(column.kind), one_line(column.question), column.title and checked_name(column.title, "column")
    )
    if not any(map(str.isalnum, column.asked)):
        raise InvalidInput("A column needs a question.")
    if len(column.question) > MAX_QUESTION:
        raise InvalidInput(f"A column's question can have at most {MAX_QUESTION:,} characters.")
    if column.kind is ValueKind.CHOICE and not 2 <= len(column.options) <= _MOST_OPTIONS:
        example = "Who insures the building? (tenant | landlord)"
        raise InvalidInput(f"The question of a choice ends in 2 to {_MOST_OPTIONS} options, such as: {example}")
    return column


def parsed_column(text: str) -> Column:
    """From `KIND:QUESTION`."""
    kind, _, question = text.partition(":")
    return checked_column(Column(_kind(kind), question))


def _kind(name: str) -> ValueKind:
    try:
        return ValueKind(name.strip().lower())
    except ValueError:
        kinds = ", ".join(ValueKind)
        raise InvalidInput(
            f"“{shorten(name, 40)}” is no kind of column. Give KIND:QUESTION, with one of: {kinds}."
        ) from None
