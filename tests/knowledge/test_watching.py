"""A source that follows a folder."""

import shutil

import pytest

from stillroom.knowledge.watching import watches
from stillroom.knowledge.watching.records import State
from stillroom.workspace import Workspace
from tests.support.library import Library, wait_until


@pytest.fixture(autouse=True)
def quick_to_settle(monkeypatch):
    monkeypatch.setattr(watches, "SETTLE_SECONDS", 0.05)


class Followed:
    """Twelve files, indexed. `embedded` has what has been embedded since."""

    def __init__(self, library, monkeypatch):
        self.library, self.watches, self.embedded = library, library.workspace.watches, []
        for number in range(12):
            library.write(f"{number}.txt", f"Text number{number}.")
        self.watches.follow(library.owner, "Documents", library.folder)
        self.ids = self.update()
        embed = library.workspace.embedder.embed
        record = lambda texts, stop: self.embedded.extend(texts) or embed(texts)  # noqa: E731
        monkeypatch.setattr(library.workspace.embedder, "embed", record)

    def update(self):
        self.watches.update(self.library.owner, "Documents")
        wait_until(lambda: all(document.settled for document in self.library.documents()))
        return {document.name: document.id for document in self.library.documents()}

    @property
    def watch(self):
        return next(iter(self.watches.all(self.library.owner).values()))


@pytest.fixture
def followed(library, monkeypatch):
    return Followed(library, monkeypatch)


def test_new_changed_and_deleted_files_are_picked_up_and_the_folder_is_not_touched(followed, library):
    library.write("sub/new.md", "Ferrets.")
    library.write("1.txt", "Changed to otters.")
    (library.folder / "2.txt").unlink()
    before = {path: path.stat().st_mtime_ns for path in [library.folder, *library.folder.rglob("*")]}
    assert followed.update().keys() ^ followed.ids.keys() == {"new.md", "2.txt"}
    assert sorted(followed.embedded) == ["Changed to otters.", "Ferrets."]
    assert library.texts("number1 number2") == []
    assert {path: path.stat().st_mtime_ns for path in [library.folder, *library.folder.rglob("*")]} == before


def test_moving_everything_embeds_nothing_again(followed, library):
    (sub := library.folder / "sub").mkdir()
    for file in list(library.folder.glob("*.txt")):
        file.rename(sub / f"moved-{file.name}")
    assert followed.update() == {f"moved-{name}": id for name, id in followed.ids.items()}
    assert (followed.embedded, followed.watch.state) == ([], State.FOLLOWING)
    assert len(library.texts("moved", top_k=20)) == 12


def test_a_folder_that_is_renamed_away_and_back_loses_nothing(followed, library):
    """Scenario 5."""
    away = library.folder.rename(library.folder.with_name("away"))
    assert (followed.update(), followed.watch.state) == (followed.ids, State.MISSING)
    library.folder.mkdir()  # As a mount point is without its drive.
    assert (followed.update(), followed.watch.state) == (followed.ids, State.EMPTY)
    library.folder.rmdir()
    away.rename(library.folder)
    assert (followed.update(), followed.watch.state, followed.embedded) == (followed.ids, State.FOLLOWING, [])


@pytest.mark.parametrize(("delete", "left"), [(True, 3), (False, 13)])
def test_a_mass_deletion_waits_for_the_users_word(followed, library, delete, left):
    for number in range(10):
        (library.folder / f"{number}.txt").unlink()
    library.write("new.txt", "Still taken in.")
    assert (len(followed.update()), followed.watch.state, followed.watch.gone) == (13, State.ASKING, 10)
    followed.watches.settle(library.owner, "Documents", delete=delete)
    assert (len(followed.update()), followed.watch.state) == (left, State.FOLLOWING)


def test_litter_and_link_loops_are_skipped_and_other_files_are_accounted_for(followed, library, owner):
    for name in ("~$1.docx", ".git/config", ".~lock.1.odt#", "a.txt.crdownload", "../beside.txt"):
        library.write(name, "Litter.")
    for name, target in (("up", library.folder.parent), ("here", library.folder), ("self", "self")):
        (library.folder / name).symlink_to(target)
    tool = library.write("tool.bin", bytes(range(256)))
    assert followed.update() == followed.ids
    assert "not a kind" in followed.watches.left_out(owner, "Documents")[str(tool)]


def test_a_document_that_the_user_deletes_stays_deleted_until_its_file_changes(followed, library, workspace, owner):
    workspace.documents.delete(owner, "1.txt")
    assert "1.txt" not in followed.update()
    library.write("1.txt", "Written again.")
    assert "1.txt" in followed.update()


def test_changes_are_followed_at_start_up_and_live(folders, tmp_path):
    with Workspace(folders) as workspace:
        library = Library(workspace, tmp_path / "files")
        workspace.watches.follow(library.owner, "Documents", library.write("early.txt", "Early.").parent)
    with Workspace(folders) as workspace:
        library = Library(workspace, tmp_path / "files")
        workspace.watches.start()
        wait_until(lambda: library.texts("early"))
        library.write("deep/er/live.txt", "Live.")
        wait_until(lambda: library.texts("live"))

        away = library.folder.rename(tmp_path / "away")
        wait_until(lambda: [w.state for w in workspace.watches.all(library.owner).values()] == [State.MISSING])
        away.rename(library.folder)
        shutil.rmtree(library.folder / "deep")
        wait_until(lambda: [document.name for document in library.documents()] == ["early.txt"])
