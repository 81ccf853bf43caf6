"""The tool that lists and counts messages. Code goes through all of them."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from stillroom.builtin.reading import whole_answer
from stillroom.builtin.scope import Scope
from stillroom.core.citation import Citation
from stillroom.core.errors import InvalidInput, NotFound
from stillroom.core.mail import names_in
from stillroom.core.periods import period_of
from stillroom.core.table import ROWS_SHOWN, Table, markdown_cell, markdown_header
from stillroom.core.text import as_markdown, counted, shorten
from stillroom.evidence.finder import Finder
from stillroom.evidence.mail.wanted import ABOUT, is_usable, periods_left_out, wanted_by
from stillroom.evidence.writer import Writer
from stillroom.knowledge.mail import Mail, Message
from stillroom.knowledge.records import Document, Status
from stillroom.knowledge.search.conditions import OF_TIME, as_query, split_conditions
from stillroom.tools.arguments import parameters, text
from stillroom.tools.tool import Caller, Effect, Output, Step, Tool

_COLUMNS = ("Date", "From", "To", "Subject", "Cc", "Attachments", "Document")
_COLUMNS_SHOWN, _SENDERS_NAMED = 4, 5
_WORDS = {"cc": "copied to", "subject": "about", "date": "dated", "since": "from"}


def messages_tool(scope: Scope, finder: Finder, mail: Mail) -> Tool:
    def list_messages(caller: Caller, arguments: dict[str, Any]) -> Step:
        def run() -> Output:
            holders = mail.holders(caller.principal, scope.ids(caller), caller.documents)
            if not (messages := mail.messages(caller.principal, holders)):
                raise NotFound("There are no messages in these documents.")
            query = _query_for(arguments["query"], caller, finder) if caller.loose_names else arguments["query"]
            found = mail.matching(caller.principal, messages, query)
            summary = f"{len(found):,} of {counted(len(messages), 'message')}{_in_words(query, found)}.{_gaps(holders)}"
            return _told(summary, query, found, caller, mail)

        return Step(f"list messages for “{shorten(arguments['query'], 80)}”", run)

    query = text('Conditions such as from:ann to:bob cc:eva date:"May 2024", and any words that a message must have')
    return Tool(
        "list_messages",
        "List or count the emails in the user's mailboxes, by sender, recipient, date or subject",
        parameters({"query": query | {"maxLength": 2000}}),
        frozenset({Effect.NONE}),
        list_messages,
        narrowed=lambda caller, request: parameters({"query": {"type": "string", "const": shorten(request, 600)}}),
        is_extra=True,
        takes_a_topic=True,
    )


def _query_for(request: str, caller: Caller, finder: Finder) -> str:
    """In a chat, the request is in the user's own words, unless those have conditions."""
    if typed := split_conditions(request)[1]:
        return as_query(typed)
    wanted = wanted_by(request, caller.asked_before, finder.model(caller), caller.stop)
    wanted += periods_left_out(request, wanted)
    if unclear := next((value for key, value in wanted if key in OF_TIME and not is_usable((key, value))), None):
        raise InvalidInput(f"Which days are “{unclear}”? Give a day, a month or a year, such as May 2024.")
    return " ".join([as_query(filter(is_usable, wanted)), *(value for key, value in wanted if key == ABOUT)]).strip()


def _in_words(query: str, found: Sequence[Message]) -> str:
    """It names whom and which years the conditions have turned out to mean."""
    words, conditions = split_conditions(query)
    told = []
    for key, value in conditions:
        period = period_of(value) if key in OF_TIME else None
        told.append(f"{_WORDS.get(key, key)} {value}{' in any year' if period and not period.has_year else ''}")
    told += [f"about “{words}”"] if words else []
    senders = Counter(names_in(each.member.envelope.sender) for each in found)
    is_of_several = len(senders) > 1 and any(key == "from" for key, _ in conditions)
    split = ", ".join(f"{count:,} from {name}" for name, count in senders.most_common(_SENDERS_NAMED))
    verb = "is" if len(found) == 1 else "are"
    return f" {verb} {', '.join(told) or 'listed'}{f' ({split})' if is_of_several else ''}"


def _gaps(holders: Sequence[Document]) -> str:
    unread = sum(not each.chunks or each.status is Status.FAILED for each in holders)
    return f" Not counted, since unread: {counted(unread, 'file')} that may hold mail." if unread else ""


def _told(summary: str, query: str, found: Sequence[Message], caller: Caller, mail: Mail) -> Output:
    table, writer = Table(_COLUMNS, tuple(map(_cells, found))), Writer()
    writer.write(as_markdown(summary) + (f"\n\n{markdown_header(*_COLUMNS[:_COLUMNS_SHOWN])}" if found else ""))
    for message, cells in zip(found[:ROWS_SHOWN], table.rows, strict=False):
        head = mail.head_of(caller.principal, message)
        cited = [Citation(0, head, ((head.lead, len(head.text)),))] if head else []
        writer.write(f"\n| {' | '.join(map(markdown_cell, cells[:_COLUMNS_SHOWN]))}{writer.markers(cited)} |")
    writer.write(f"\n\nThe export has all {len(found):,} rows." if len(found) > ROWS_SHOWN else "")
    result = {"count": len(found), "query": query, "columns": table.columns, "rows": table.rows[:ROWS_SHOWN]}
    return whole_answer(summary, result, writer.finish(), *{each.document.id for each in found}, table=table)


def _cells(message: Message) -> tuple[str, ...]:
    envelope, day = message.member.envelope, message.member.date or ""
    sender, to, cc = map(names_in, (envelope.sender, envelope.to, envelope.cc))
    return day, sender, to, message.subject, cc, ", ".join(message.attachments), message.document.name
