"""What is deleted cannot be found even by someone who has the key."""

import random
from pathlib import Path

import pytest

from stillroom.chat.quotes import REMOVED
from stillroom.knowledge.local import words
from stillroom.storage.database import Database
from tests.support.documents import LEASE
from tests.support.scripted import ScriptedModel


def in_the_clear(database):
    """Every page, the free ones too."""
    assert not Path(f"{database.path}-wal").stat().st_size
    return database.connection.serialize("main")


@pytest.mark.parametrize(("source", "rewritten_for_one"), [("Documents", 0), ("My vault", 10**6)])
def test_no_word_or_vector_stays_in_any_page(library, workspace, owner, monkeypatch, source, rewritten_for_one):
    monkeypatch.setattr(words, "_REWRITTEN_FOR_ONE", rewritten_for_one)
    chance = random.Random(0)

    def text():
        return ["".join(chance.choices("bcdfghjkmpqvwxz", k=14)) for _ in range(chance.choice([2, 10, 40]))]

    texts = {f"{number}.md": text() for number in range(24)}

    def content(words):
        """With a title, a table and a defined term, all of which are stored apart."""
        return f'# {words[0]}\n\n{words[1]}|fee\n-|-\n{words[0]}|4\n\n"{words[-1]}" means {" is here. ".join(words)}'

    library.add(*(library.write(name, content(each)) for name, each in texts.items()), source=source)
    database = workspace.sources.store_of(workspace.sources.find(owner, source)).database
    sql = "SELECT name, vector FROM vectors_1 v, chunks c, documents d WHERE v.rowid = c.id AND d.id = document_id"
    traces = [(name, vector[:32]) for name, vector in database.run(sql)]
    traces += [(name, word[4:].encode()) for name, each in texts.items() for word in each]  # An index shares starts.
    replaced, *deleted = chance.sample(list(texts), 12)
    library.put(replaced, "Other words", source=source)
    workspace.trash.empty(owner)
    for name in deleted:
        workspace.documents.delete(owner, name)
    pages = in_the_clear(database)
    assert {name for name, trace in traces if trace in pages} == texts.keys() - {replaced, *deleted}
    assert len(library.texts("here", top_k=50)) >= 12
    assert database.fault() is None


def test_a_reader_only_delays_the_emptying_of_the_log(library, workspace, owner, monkeypatch):
    monkeypatch.setattr("stillroom.storage.database._SCRUB_MILLISECONDS", 0)
    workspace.ingestion.paused = True
    library.submit(library.write("a.txt", "quillfeather"))
    database = workspace.data.library
    reader = Database(database.path, workspace.data.keys.library)
    with reader.transaction(write=False):
        reader.run("SELECT * FROM originals")
        workspace.documents.delete(owner, "a.txt")
        assert Path(f"{database.path}-wal").stat().st_size
    reader.close()
    library.search("anything")
    assert b"quillfeather" not in in_the_clear(database)


def test_hidden_quotes_are_erased_when_their_owner_says_so(library, workspace, owner):
    library.put("lease.md", LEASE)
    library.put("parking.md", "The rent for a parking space is EUR 40.")
    plan = {"plans": [["search_local_files"]], "arguments": [{"query": "1,275"}]}
    recall = {"plans": [["search_history"]], "arguments": [{"query": "rent"}]}
    chats = [
        library.ask("How much is the rent?", model=ScriptedModel("The rent is EUR 1,275."))[0],
        library.ask("Which lines have the figure?", model=ScriptedModel(**plan))[0],
        library.ask("What did we say earlier?", model=ScriptedModel("We spoke of EUR 1,275.", **recall))[0],
        library.ask("How much is the rent for parking?", model=ScriptedModel("A parking space is EUR 40."))[0],
    ]
    assert workspace.conversations.quoting_deleted(owner) == 0
    workspace.documents.delete(owner, "lease.md")
    assert workspace.conversations.quoting_deleted(owner) == workspace.conversations.remove_quotes(owner) == 4
    assert b"EUR 1,275" not in in_the_clear(workspace.data.personal(owner))
    answers = [workspace.conversations.turns(owner, chat)[0].answer for chat in chats]
    assert [answer.notice for answer in answers[:3]] == [REMOVED] * 3
    assert answers[3].citations[0].passage.document == "parking.md"
    assert workspace.conversations.quoting_deleted(owner) == 0
