"""Random users, organisations, grants and operations, against a plain statement of the rules."""

import random
from contextlib import suppress

import pytest

from stillroom.access.rules import EVERYONE, Level
from stillroom.audit.entries import AuditFilter
from stillroom.core.errors import AccessDenied, NotFound, StillroomError
from stillroom.core.principal import Principal, Role
from stillroom.knowledge.records import Chunking
from stillroom.knowledge.search.options import Mode, SearchOptions
from stillroom.tools.approval import Decision
from stillroom.tools.tool import Caller
from tests.support.documents import LEASE
from tests.support.scripted import ScriptedModel

NONE, READ, WRITE, MANAGE, ADMIN = range(5)
STEPS = 500


class World:
    """Every source's name, files and text hold its id's twin, `mark`, so a leak of any of them shows."""

    def __init__(self, library, join, chance):
        self.chance, self.grants, self.disabled, self.sources = chance, {}, set(), {}
        self.people = [library]
        for number in range(5):
            self.people.append(join(f"u{number}", chance.choice(list(Role)), chance.choice(["default", "other"])))
        self.roles = {person.owner.user: person.owner.role for person in self.people}
        self.admins = {"default": library, "other": join("chief", Role.ADMIN, "other")}
        for number, person in enumerate(self.people):
            workspace, user = person.workspace, person.owner
            workspace.ingestion.paused = True
            for mark in (f"mark{number}a", f"mark{number}b")[: 2 if number < 2 else 1]:
                source = workspace.sources.vault(user) if mark[-1] == "b" else workspace.sources.create(user, mark)
                id = workspace.intake.add_text(user, source.id, f"{mark}.md", f"# {mark}\n\nThe rent is {mark}.")
                self.sources[mark] = source, id
        for person in self.people[:2]:
            person.workspace.indexing.set_paused(person.owner, False)
            for source, id in self.sources.values():
                if source.creator == person.owner.user:
                    list(person.workspace.documents.wait(person.owner, source.id, [id]))
            person.workspace.ingestion.paused = True

    def right(self, user, source):
        if user.user in self.disabled or user.organisation != source.organisation:
            return NONE
        if source.personal:
            return ADMIN if user.user == source.creator else NONE
        if self.roles[user.user] is Role.ADMIN:
            return ADMIN
        given = max(self.grants.get((source.id, whom), NONE) for whom in (user.user, EVERYONE))
        return MANAGE if user.user == source.creator else given

    def change_something(self):
        source, _ = self.chance.choice([each for each in self.sources.values() if not each[0].personal])
        admin = self.admins[source.organisation]
        others = [p.owner.user for p in self.people[1:] if p.owner.organisation == source.organisation]
        whom, kind = self.chance.choice([*others, EVERYONE]), self.chance.random()
        if whom and kind < 0.15:
            self.disabled ^= {whom}
            admin.workspace.users.set_disabled(admin.owner, whom, whom in self.disabled)
        elif whom and kind < 0.3:
            self.roles[whom] = self.chance.choice([Role.ADMIN, Role.MEMBER, Role.MEMBER])
            admin.workspace.users.set_role(admin.owner, whom, self.roles[whom])
        elif whom not in self.disabled:
            self.grants[source.id, whom] = right = self.chance.choice([NONE, READ, WRITE])
            admin.workspace.sharing.share(admin.owner, source.id, whom, list(Level)[right])


def operations(w, user, source, document, folder):
    """Each with the right that it needs. Those that need none look at everything in sight."""
    caller, words = Caller(user, lambda _: Decision.ONCE), SearchOptions(mode=Mode.FULLTEXT, top_k=50)

    def tool(name, **arguments):
        if (result := w.toolbox.call(caller, name, arguments)).status != "ok":
            raise AccessDenied(result.summary)
        return result

    def spare():
        return w.sources.store_of(source).insert_document(source.id, "spare.txt", None, b"spare", "", None)

    return [
        (NONE, lambda: (w.sources.counts(user), w.documents.names(user), w.watches.all(user))),
        (NONE, lambda: w.finder.find(caller, "rent", None, words)),
        (NONE, lambda: (tool("list_sources"), tool("list_metadata_schema"), tool("search_metadata_index", query="md"))),
        (NONE, lambda: tool("list_documents", sourceId="no such source")),
        (NONE, lambda: tool("fetch_catalog_document", document="a.md")),
        (READ, lambda: list(w.search.every_match(user, "rent", [source.id]))),
        (READ, lambda: w.documents.in_source(user, source.id)),
        (READ, lambda: (w.documents.text(user, document), w.documents.preview(user, document))),
        (READ, lambda: w.documents.original(user, document)),
        (READ, lambda: next(w.exports.originals(user, source.id, folder))),
        (READ, lambda: tool("get_source_summary", sourceId=source.id)),
        (READ, lambda: tool("fetch_catalog_document", document=document)),
        (READ, lambda: tool("find_related", documentId=document)),
        (WRITE, lambda: w.intake.add_text(user, source.id, "new.txt", "New")),
        (WRITE, lambda: w.intake.add_bytes(user, source.id, "page.txt", "somewhere", b"Page")),
        (WRITE, lambda: tool("upload_document", sourceId=source.id, content="New", filename="written.txt")),
        (WRITE, lambda: w.documents.retry(user, document)),
        (WRITE, lambda: w.indexing.rebuild(user, source.id)),
        (WRITE, lambda: w.documents.delete(user, w.documents.find(user, document) and spare())),
        (WRITE, lambda: tool("delete_document", documentId=w.documents.find(user, document) and spare())),
        (MANAGE, lambda: w.sources.edit(user, source.id, source.name, "Described")),
        (MANAGE, lambda: w.indexing.set_chunking(user, source.id, Chunking())),
        (MANAGE, lambda: w.sharing.grants(user, source.id)),
        (MANAGE, lambda: source.personal or w.sharing.share(user, source.id, "nobody", Level.WRITE)),
        (MANAGE, lambda: w.watches.unfollow(user, source.id)),
    ]


@pytest.mark.parametrize("seed", [1, 2])
def test_no_read_or_write_that_the_rules_forbid(library, join, tmp_path, seed):
    world, seen = World(library, join, chance := random.Random(seed)), set()
    for _ in range(STEPS):
        if chance.random() < 0.2:
            world.change_something()
        person, (source, document) = chance.choice(world.people), chance.choice(list(world.sources.values()))
        user = Principal(person.owner.user, person.owner.organisation, world.roles[person.owner.user])
        choices = operations(person.workspace, user, source, document, tmp_path / "out")
        need, operation = choices[number := chance.randrange(len(choices))]
        try:
            shown, done = repr(operation()), True
        except StillroomError as error:
            shown, done = str(error), "no colleague" in str(error)
            assert (
                user.organisation == source.organisation
                or not need
                or "Access denied" not in shown
                or (user.user in world.disabled)
            ), "Another organisation's source must seem not to exist"
        if need and not (source.personal and number == len(choices) - 2):
            assert done == (world.right(user, source) >= need), (number, user, source, shown)
            seen.add((need, done))
        assert [
            mark for mark, (each, _) in world.sources.items() if mark in shown and not world.right(user, each)
        ] == []
        if user.role is Role.MEMBER and not source.personal:
            with pytest.raises((AccessDenied, NotFound)):
                person.workspace.sources.delete(user, source.id)
    assert len(seen) == 6
    for organisation, admin in world.admins.items():
        told = repr([list(admin.workspace.audit.entries(admin.owner)), admin.workspace.users.all(admin.owner)])
        assert [
            m for m, (s, _) in world.sources.items() if m in told and (s.personal or s.organisation != organisation)
        ] == []
        assert [
            p for p in world.people[1:] if repr(p.owner.user) in told and p.owner.organisation != organisation
        ] == []
        numbers = admin.workspace.data.library.run("SELECT max(number), count(*) FROM audit GROUP BY organisation")
        assert all(last == count for last, count in numbers)


def test_revoking_holds_at_once_also_for_the_citations_of_old_chats(library, workspace, owner, join):
    library.put("lease.md", LEASE, source="Home")
    ann = join("ann")
    workspace.sharing.share(owner, "Home", "ann", Level.READ)
    chat, answer = ann.ask("How much is the rent?", model=ScriptedModel("The rent is EUR 1,275."))
    assert answer.citations
    workspace.sharing.share(owner, "Home", "ann", Level.NONE)
    (turn,) = ann.workspace.conversations.turns(ann.owner, chat)
    assert ("1,275" in repr(turn), ann.search("rent"), "no longer shared" in turn.answer.notice) == (False, [], True)
    workspace.sharing.share(owner, "Home", EVERYONE, Level.READ)
    assert ann.workspace.conversations.turns(ann.owner, chat)[0].answer == answer
    assert len(list(workspace.audit.entries(owner, AuditFilter(action="access changed")))) == 3
    workspace.sharing.share(owner, "Home", EVERYONE, Level.NONE)
    library.put("lease.md", LEASE + "Edited.", source="Home")
    assert "1,275" not in repr(ann.workspace.conversations.turns(ann.owner, chat))


def test_a_name_cannot_shadow_an_id(library, workspace, owner):
    member = library.colleague("member")
    first = workspace.sources.create(member, "First")
    workspace.sources.create(member, first.id)
    assert workspace.sources.find(owner, first.id).name == "First"


def test_an_admins_files_never_land_in_a_members_default_source(library, workspace, owner, join):
    ann = join("ann")
    for person in (ann, library):
        person.workspace.ingestion.paused = True
        person.submit(person.write(f"{person.owner.user}.txt", "Words"))
    assert [[d.name for d in person.documents()] for person in (ann, library)] == [["ann.txt"], ["owner.txt"]]
    assert sorted(source.label(owner) for source in workspace.sources.all(owner)) == ["Documents", "Documents (ann)"]


def test_files_go_into_the_vault_and_their_names_stay_out_of_the_log(library, workspace, owner, join):
    ann = join("ann")
    ann.workspace.ingestion.paused = True
    ann.submit(ann.write("diagnosis.txt", "Words"), source="my vault")
    with suppress(StillroomError):
        ann.workspace.sharing.share(ann.owner, "My vault", EVERYONE, Level.READ)
    assert ([d.name for d in ann.documents("My vault")], workspace.documents.names(owner)) == (["diagnosis.txt"], {})
    ann.workspace.sources.delete(ann.owner, "My vault")
    assert ("ann", "document added", "ok") in library.logged()
    assert "diagnosis" not in repr(list(workspace.audit.entries(owner)))
