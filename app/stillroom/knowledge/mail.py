"""The messages in a user's sources, wherever they are kept: in mailboxes, as single files, or as attachments."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from stillroom.core.citation import Passage
from stillroom.core.mail import MailRole, bare_subject, moment_of
from stillroom.core.principal import Principal
from stillroom.core.structure import PART_SEPARATOR, Member
from stillroom.extract.formats import EML, MAILBOXES, MSG, WINMAIL, ZIP
from stillroom.knowledge.documents import Documents
from stillroom.knowledge.filters import Filters
from stillroom.knowledge.ingest.volumes import mailbox_origin
from stillroom.knowledge.records import Document
from stillroom.knowledge.search.conditions import split_conditions, with_conditions
from stillroom.knowledge.search.search import Search
from stillroom.knowledge.sources import Sources

MAY_HOLD_MAIL = (*MAILBOXES, EML.name, MSG.name, WINMAIL.name, ZIP.name)


@dataclass(frozen=True, slots=True)
class Message:
    document: Document
    member: Member
    attachments: tuple[str, ...] = ()

    @property
    def id(self) -> tuple[str, str]:
        return self.document.id, self.member.part

    @property
    def subject(self) -> str:
        return self.member.title or ""


class Mail:
    def __init__(self, sources: Sources, documents: Documents, search: Search) -> None:
        self._sources = sources
        self._documents = documents
        self._search = search

    def holders(
        self, principal: Principal, sources: Sequence[str] | None = None, only: Sequence[str] = ()
    ) -> list[Document]:
        """The documents that may hold messages, or those of them that have these ids."""
        ids = [each.id for each in self._sources.select(principal, sources)]
        found = self._documents.distinct(principal, ids)
        return [each for each in found if each.kind in MAY_HOLD_MAIL and (not only or each.id in only)]

    def volumes(self, principal: Principal, document: Document) -> list[Document]:
        """A large mailbox is several documents. This gives all of them, for any one."""
        if not (origin := document.path and mailbox_origin(document.path)):
            return [document]
        found = self._documents.in_source(principal, document.source_id)
        return [each for each in found if each.path and mailbox_origin(each.path) == origin and each.replaces is None]

    def messages(self, principal: Principal, holders: Sequence[Document]) -> list[Message]:
        """The oldest first. One that is kept in several places comes once."""
        found: dict[object, Message] = {}
        for source_id in dict.fromkeys(each.source_id for each in holders):
            store = self._sources.store_of(self._sources.find(principal, source_id))
            own = {each.id: each for each in holders if each.source_id == source_id}
            ids = [id for id, its_source in store.sources_of(list(own)).items() if its_source == source_id]
            store.note_use("search", [source_id])
            members = store.structure.members_as(ids, (MailRole.NONE, MailRole.MESSAGE))
            attached = defaultdict[tuple[str, str], list[str]](list)
            for id, member in members:
                outer, _, name = member.part.rpartition(PART_SEPARATOR)
                attached[id, outer] += [name] if name else []
            for id, member in (each for each in members if each[1].role):
                envelope = member.envelope
                same = (envelope.ids.partition(" ")[0], envelope.sender, envelope.to, envelope.sent, member.digest)
                message = Message(own[id], member, tuple(attached.get((id, member.part), ())))
                found.setdefault(same if envelope.sent else message.id, message)
        return sorted(found.values(), key=lambda each: moment_of(each.member.envelope.sent))

    def matching(self, principal: Principal, messages: Sequence[Message], query: str) -> list[Message]:
        """Those that meet the query's conditions, and have its other words in one passage or attachment."""
        words, conditions = split_conditions(query)
        filters = with_conditions(Filters(), conditions)
        found = [each for each in messages if filters.admits_day(each.member.date)]
        found = [each for each in found if filters.admits_mail(each.member.envelope, each.subject)]
        if not (words and found):
            return found
        sources, ids = list({each.document.source_id for each in found}), {each.document.id for each in found}
        only, having = Filters(documents=tuple(sorted(ids))), set[tuple[str, str]]()
        for hit in self._search.every_match(principal, words, sources, only, with_all_words=True):
            names = hit.part.split(PART_SEPARATOR)
            having.update((hit.document_id, PART_SEPARATOR.join(names[:count])) for count in range(len(names) + 1))
        return [each for each in found if each.id in having]

    def head_of(self, principal: Principal, message: Message) -> Passage | None:
        """Its first passage."""
        store = self._sources.store_of(self._sources.find(principal, message.document.source_id))
        is_its_own = store.sources_of([message.document.id]).get(message.document.id) == message.document.source_id
        return store.index.opening_of(*message.id) if is_its_own else None


def in_threads(messages: Sequence[Message]) -> list[list[Message]]:
    """Of messages that have the oldest first. The thread with the latest message comes first.

    A reply goes by the ids that it refers to, or if it refers to none, by its subject.
    """
    joined: dict[object, object] = {}

    def root(key: object) -> object:
        while (above := joined.get(key, key)) != key:
            joined[key] = joined.get(above, above)
            key = above
        return key

    latest_by_subject: dict[str, Message] = {}
    for message in messages:
        ties: list[object] = [*message.member.envelope.ids.split()]
        subject = bare_subject(message.subject)
        if len(ties) < 2 and subject != message.subject and subject in latest_by_subject:
            ties.append(latest_by_subject[subject].id)
        for each in ties:
            joined[root(message.id)] = root(each)
        latest_by_subject[subject] = message
    threads: dict[object, list[Message]] = {}
    for message in reversed(messages):
        threads.setdefault(root(message.id), []).append(message)
    return [thread[::-1] for thread in threads.values()]
