"""Documents are read again in the background, without ever getting worse."""

from filelock import FileLock

from stillroom.knowledge.ingest import volumes
from stillroom.knowledge.local.words import LocalWords
from stillroom.workers.worker import Worker
from tests.storage.test_erasing import in_the_clear
from tests.support.documents import LEASE, word
from tests.support.office import converted
from tests.support.scripted import ScriptedModel
from tests.team.test_structure_contract import mailbox


def make_due(workspace):
    workspace.ingestion.paused = True
    (store := workspace.sources.stores[0]).database.run("UPDATE documents SET reread = 0, reader = 1")
    return store


def finish(library):
    library.workspace.indexing.set_paused(library.owner, False)
    list(library.workspace.documents.wait(library.owner, "Documents", [each.id for each in library.documents()]))


def test_a_question_moves_its_document_to_the_front(library, workspace, owner):
    library.put("boiler.txt", "The boiler was fitted in 2019.")
    library.put("lease.md", LEASE)
    store = make_due(workspace)
    assert store.queue.next_to_reread()[0].name == "boiler.txt"
    assert workspace.indexing.backlog(owner).rereads == 2
    library.ask("How large is the deposit?", model=ScriptedModel("It is EUR 2,550."))
    assert store.queue.next_to_reread()[0].name == "lease.md"
    finish(library)
    assert [each.reader for each in library.documents()] == [2, 2]


def test_a_document_stays_as_it_is_if_its_program_has_gone(library, workspace, owner, monkeypatch):
    old = converted(word(lambda document: document.add_paragraph("The mooring costs 412.")), "docx", "doc")
    library.put("old.doc", old)
    make_due(workspace)
    monkeypatch.setenv("PATH", "")
    with FileLock(workspace.ingestion._lock.lock_file):  # The tests' shared reader would keep the old PATH.
        monkeypatch.setattr("stillroom.knowledge.ingest.index_worker.Worker", Worker)
    finish(library)
    (document,) = library.documents()
    assert (document.status, document.warning, document.reader) == ("ready", None, 1)
    assert library.texts("mooring") == ["The mooring costs 412."]


def test_a_rebuild_rewrites_the_keyword_index_once_and_a_deletion_still_erases(library, workspace, owner, monkeypatch):
    library.add(*(library.write(f"{n}.txt", f"The code is quillfeather{n}x.") for n in range(8)))
    rewrites, rewrite = [], LocalWords.rewrite
    monkeypatch.setattr(LocalWords, "rewrite", lambda words: rewrites.append(1) or rewrite(words))
    monkeypatch.setattr(type(workspace.sources.stores[0].queue), "tidy_up", lambda _: None)
    monkeypatch.setattr("stillroom.knowledge.local.words._REWRITTEN_FOR_ONE", 0)
    list(workspace.documents.wait(owner, "Documents", workspace.indexing.rebuild(owner, "Documents")))
    assert rewrites == []
    workspace.documents.delete(owner, "0.txt")
    assert rewrites == [1]
    assert b"quillfeather0x" not in in_the_clear(workspace.data.library)


def test_a_followed_mailbox_takes_its_parts_with_it(library, workspace, owner, monkeypatch):
    monkeypatch.setattr(volumes, "VOLUME_BYTES", 4500)
    file = library.write("mail/in.mbox", mailbox(*[("Ann", 2020, f"{n} " + "All is well. " * 400) for n in range(2)]))
    library.write("mail/note.txt", "A note.")
    source = workspace.watches.follow(owner, workspace.sources.create(owner, "Documents").id, file.parent)

    def names():
        workspace.watches.update(owner, source.id)
        return [each.name for each in library.documents()]

    assert names() == ["in (part 2).mbox", "in.mbox", "note.txt"]
    file = file.rename(file.with_name("old.mbox"))
    assert names() == ["note.txt", "old (part 2).mbox", "old.mbox"]
    file.unlink()
    assert names() == ["note.txt"]
