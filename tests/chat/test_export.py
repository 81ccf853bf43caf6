"""Answers and chats as DOCX and PDF."""

import docx
import pymupdf
import pytest

from stillroom.core.errors import InvalidInput, NotFound
from tests.support.documents import pdf
from tests.support.office import footnotes_of
from tests.support.scripted import ScriptedModel

SAID = (
    "The monthly fee is **GBP 18,400**. It is paid to 租金 <img src=x>.\n\n1. One\n2. Two\n\n"
    "| Item | Cost |\n|-|-|\n| Lamp | 4 |\n\n```\ncode()\n```\n![a](http://127.0.0.1:9/a.png)"
)


def text_of(path):
    if path.suffix == ".pdf":
        with pymupdf.open(path) as document:
            assert not any(page.get_links() or page.get_images() for page in document)
            return " ".join(page.get_text(flags=0) for page in document)
    document = docx.Document(str(path))
    cells = [cell.text for table in document.tables for row in table.rows for cell in row.cells]
    return " ".join([*(paragraph.text for paragraph in document.paragraphs), *cells, footnotes_of(path)])


def test_an_export_has_quotes_pages_hashes_the_model_and_the_calls(library, workspace, owner, tmp_path):
    document = library.put("agreement.pdf", pdf())
    chat, _ = library.ask("What is the monthly fee?", model=ScriptedModel(SAID))
    library.ask("And the notice?", chat=chat, model=ScriptedModel("It is 120 days."))
    library.put("agreement.pdf", pdf([[("Term", "It has no end.")]]))
    wanted = ["GBP 18,400", "租金 <img src=x>. (not confirmed)", "Two", "Lamp", "code()", "agreement.pdf, page 2"]
    wanted += ["The monthly fee", document.sha256, "Model: scripted", "search_knowledge", "Searched 1 document"]
    for suffix in (".docx", ".pdf"):
        workspace.chat_exports.write(owner, chat, path := tmp_path / f"chat{suffix}")
        text = " ".join(text_of(path).split())
        assert [each for each in [*wanted, "And the notice?"] if each not in text] == []
        workspace.chat_exports.write(owner, chat, path, workspace.conversations.turns(owner, chat)[0].id, replace=True)
        assert "And the notice?" not in text_of(path)
    for name, refusal in (("chat.txt", InvalidInput), ("chat.csv", NotFound)):
        with pytest.raises(refusal):
            workspace.chat_exports.write(owner, chat, tmp_path / name)
