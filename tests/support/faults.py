"""Do one seeded harm to a library, and check what Stillroom then shows, backs up and rescues."""

import dataclasses
import random
import shutil
from contextlib import closing, nullcontext, suppress

from stillroom.access.rules import Level
from stillroom.accounts.backups import restore
from stillroom.core.errors import StillroomError
from stillroom.rescue.rescue import rescue
from stillroom.storage.database import Database
from stillroom.storage.unlocking import Credentials
from stillroom.workspace import Workspace
from tests.support.damage import PAGE, fill, flip, small_disk_at
from tests.support.library import FIRST_PASSWORD, Library, credentials_of, password_of
from tests.support.scripted import ScriptedModel

PASSPHRASE = "a long passphrase"
USERS = ("owner", "ann")
KINDS = ("library", "owner's store", "member's store", "keys", "audit head", "voucher", "backup")
HARMS = ("flip", "cut", "full disk")


def _text(name, words):
    chance = random.Random(name)
    return f"{name} " + " ".join(
        f"{chance.choice(['rent', 'fee', 'term'])} {chance.randrange(10**6)}" for _ in range(words)
    )


class Specimen:
    """A closed library of two users, with a good backup."""

    def __init__(self, folders, folder):
        self.folders = dataclasses.replace(folders, home=folder / "home", keys=folder / "keys")
        self.backup = folder / "backup"
        self.shared = {f"paper{n}.txt": _text(f"paper{n}", 40 * (n + 1) ** 2) for n in range(6)}
        self.notes = {user: {f"{user}{n}.txt": _text(f"{user}{n}", 30 + 500 * n) for n in range(2)} for user in USERS}
        self.answers = {user: dict.fromkeys(f"Question {n} of {user}" for n in range(3)) for user in USERS}
        self.databases = {}
        with Workspace(self.folders) as owners:
            library = Library(owners, folder / "files")
            library.add(*(library.write(name, text) for name, text in self.shared.items()))
            library.colleague("ann")
            owners.sharing.share(owners.user, "Documents", "ann", Level.READ)
            with Workspace(self.folders, Credentials("ann", FIRST_PASSWORD, new_password=password_of("ann"))) as anns:
                for each in (library, Library(anns, folder / "files")):
                    self._fill(each)
            list(owners.backups.write(owners.user, self.backup, PASSPHRASE))
            self.databases["library"] = owners.data.library.path.name, owners.data.keys.library

    def _fill(self, library):
        user, data = library.owner.user, library.workspace.data
        library.add(*(library.write(name, text) for name, text in self.notes[user].items()), source="My vault")
        for question in self.answers[user]:
            said = library.ask(f"{question}: paper0 rent?", model=ScriptedModel(self.shared["paper0.txt"][:40]))[1].text
            self.answers[user][question] = said
        self.databases[user] = data.personal_store.path.name, data.keys.personal

    def file_of(self, kind):
        names = {"library": "library.db", "keys": "keys.json", "audit head": "audit.head", "backup": "../backup"}
        names |= {"owner's store": self.databases["owner"][0], "member's store": self.databases["ann"][0]}
        return (names | {"voucher": f"{self.databases['ann'][0]}.checked"})[kind]

    def pages(self, database):
        """The table or index that each page belongs to, by the page's place in the file."""
        name, key = self.databases[database]
        with closing(Database(self.folders.home / name, key)) as opened:
            return {number - 1: table for table, number in opened.run("SELECT name, pageno FROM dbstat")}


def try_a_fault(specimen, seed, folder, kind=None, harm=None):
    """It raises if a promise is broken."""
    chance = random.Random(seed)
    kind, harm = kind or chance.choice(KINDS[:3] * 3 + KINDS[3:]), harm or chance.choices(HARMS, (6, 3, 1))[0]
    folder.mkdir()
    with small_disk_at(folder / "disk", 16) if harm == "full disk" else nullcontext(folder / "disk") as disk:
        folders = dataclasses.replace(specimen.folders, home=shutil.copytree(specimen.folders.home, disk / "home"))
        backup, touched = shutil.copyfile(specimen.backup, folder / "backup"), {}
        path = backup if kind == "backup" else folders.home / specimen.file_of(kind)
        at = chance.randrange(path.stat().st_size)
        if harm == "full disk":
            fill(disk, leaving=chance.choice([0, 0, 20_000, 300_000]))
        else:
            flip(path, at, chance.randrange(8)) if harm == "flip" else path.write_bytes(path.read_bytes()[:at])
            if database := {"library": "library", "owner's store": "owner", "member's store": "ann"}.get(kind):
                pages = specimen.pages(database).items()
                touched[database] = {t for n, t in pages if n == at // PAGE or (harm == "cut" and n > at // PAGE)}
        for user in USERS:
            _check_the_rescue(specimen, folders, user, folder / f"rescued by {user}", touched, harm)
        opened = [_check_what_is_shown(specimen, folders, user, backup) for user in USERS]
        assert all(opened) or "library" in touched, "a user was shut out of an intact library"
        _check_the_backup(specimen, folder, backup, may_be_refused=kind == "backup" and harm != "full disk")


def _as_memo(text):
    return text.replace(" [1]", "[^1]")


def _check_the_rescue(specimen, folders, user, out, touched, harm):
    """A file or a chat may be missing only if the damage is in a table that holds it or says who may read it."""
    rescued = rescue(folders, credentials_of(user), out)
    saved = [path.read_text() for path in out.rglob("*") if path.is_file() and path.name != "Not rescued.txt"]
    files, chats = [text for text in saved if text[0] != "#"], "".join(text for text in saved if text[0] == "#")
    assert set(files) <= {*specimen.shared.values(), *specimen.notes[user].values()}, "a wrong file was rescued"
    in_library, in_store = touched.get("library", set()), touched.get(user, set())
    rights = {"users", "sources", "grants", "documents"} if user == "ann" else set()
    lost = {
        "library": (set(specimen.shared.values()) - set(files), in_library & {"originals", "sqlite_schema", *rights}),
        "vault": (set(specimen.notes[user].values()) - set(files), in_store & {"originals", "sqlite_schema"}),
        "chats": (
            [each for each in specimen.answers[user].items() if not all(_as_memo(text) in chats for text in each)],
            in_store & {"turns", "sqlite_schema"} | in_library & {"sqlite_schema", *rights},
        ),
    }
    for what, (missing, causes) in lost.items():
        assert causes or not missing, f"the {what} was not rescued, although the damage was in {touched}"
        assert rescued.problems or not missing, f"the loss in the {what} was not named"
    if harm == "flip" and "originals" in in_library:
        assert len(lost["library"][0]) <= 1, "one bit cost several files"


def _check_what_is_shown(specimen, folders, user, backup):
    """Each step gives the truth, or an error. Then the owner backs up, twice."""
    try:
        workspace = Workspace(folders, credentials_of(user))
    except StillroomError:
        return False
    with workspace:
        me, truth = workspace.user, specimen.shared | specimen.notes[user]
        for name, text in truth.items():
            with suppress(StillroomError):
                assert workspace.documents.original(me, name).decode() == text
            with suppress(StillroomError):
                assert workspace.documents.text(me, name).split() == text.split()
        with suppress(StillroomError):
            for passage in workspace.search.every_match(me, "rent"):
                assert passage.text in truth[passage.document]
        with suppress(StillroomError):
            for chat in workspace.conversations.all(me):
                for turn in workspace.conversations.turns(me, chat.id):
                    assert turn.answer.text in ("", specimen.answers[user][turn.question.partition(":")[0]])
    for _ in range(2):
        with suppress(StillroomError), Workspace(folders, credentials_of("owner")) as owners:
            list(owners.backups.write(owners.user, backup, PASSPHRASE))
    return True


def _check_the_backup(specimen, folder, backup, *, may_be_refused):
    abroad = dataclasses.replace(specimen.folders, home=folder / "abroad")
    try:
        list(restore(abroad, backup, PASSPHRASE))
    except StillroomError:
        assert may_be_refused, "the good backup was lost"
        return
    for user in USERS:
        with Workspace(abroad, credentials_of(user)) as workspace:
            for name, text in (specimen.shared | specimen.notes[user]).items():
                assert workspace.documents.original(workspace.user, name).decode() == text
            chats = workspace.conversations.all(workspace.user)
            said = [
                turn.answer.text for chat in chats for turn in workspace.conversations.turns(workspace.user, chat.id)
            ]
            assert sorted(said) == sorted(specimen.answers[user].values())
