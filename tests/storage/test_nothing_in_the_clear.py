"""No word of a document or a chat reaches the data folder unencrypted."""

from tests.support.documents import pdf
from tests.support.reading import zipped
from tests.support.scripted import ScriptedModel

WORDS = ("quillfeather", "marzipan", "zeppelin", "tamarind", "obsidian", "nightjar", "halberd", "persimmon")


def test_the_data_folder_holds_no_readable_word(workspace, owner, library, folders):
    workspace.sources.create(owner, "quillfeather", "marzipan")
    library.put("zeppelin.md", "# tamarind\n\nThe obsidian costs 40 pounds. " * 300, source="quillfeather")
    library.put("cells.zip", zipped({"marzipan.csv": "obsidian,fee\ntamarind,4\n"}))
    library.put("scan.pdf", pdf([[("tamarind", "obsidian")]]))
    library.ask("What does the obsidian cost, nightjar?", model=ScriptedModel("It costs 40 pounds, halberd."))
    workspace.preferences(owner).set("draft", "persimmon")

    def leaks():
        spellings = [word.encode(encoding) for word in WORDS for encoding in ("utf-8", "utf-16-le")]
        files = [file for file in folders.home.rglob("*") if file.is_file()]
        assert sum(file.stat().st_size for file in files) > 100_000
        return [(f.name, word) for f in files for word in spellings if word in f.read_bytes() + f.name.encode()]

    assert (folders.home / "library.db-wal").stat().st_size
    assert leaks() == []
    workspace.close()
    assert leaks() == []
