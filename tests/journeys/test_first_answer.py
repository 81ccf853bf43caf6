"""Drop in a document, ask, and open the citation: all on real parts."""

import psutil
import pytest
from PySide6.QtWidgets import QFileDialog

from tests.support.documents import pdf, word

pytestmark = pytest.mark.model


@pytest.fixture
def person(small_model, person, monkeypatch):
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_, **__: (str(small_model), ""))
    person.click("Use my own GGUF")
    person.wait(lambda: person.chat.models.currentText() == "SmolLM2 360M")
    return person


def test_a_dropped_pdf_is_cited_on_the_right_page(person, library):
    policy = word(lambda document: document.add_paragraph("A hotel night may cost up to EUR 140."))
    assert person.sees("No tools: search only")
    person.drop(library.write("agreement.pdf", pdf()), library.write("travel.docx", policy))
    person.wait_until_ready(2)

    view = person.ask("How many days of written notice are needed to terminate the agreement?")
    assert "120" in view.text.toPlainText()
    person.click("[1]  agreement.pdf, page 3")
    assert person.sees("Page 3")
    person.wait(lambda: person.chat.citations.viewer.pages.highlights.support)

    model = person.workspace.models.open(person.view.backend.user)
    psutil.Process(model.pid).kill()
    person.wait(lambda: model.pid is None)
    person.click("New chat")
    answer = person.ask("How much may a hotel night cost?").answer
    assert [citation.passage.document for citation in answer.citations] == ["travel.docx"], answer.notice


def test_a_real_filing_is_cited_on_the_right_page(test_data, person):
    person.drop(test_data / "financebench/pdfs/PEPSICO_2023_8K_dated-2023-05-05.pdf")
    person.wait_until_ready(1)
    answer = person.ask("On what date did PepsiCo hold its 2023 Annual Meeting of Shareholders?").answer
    assert "May 3" in answer.text
    assert answer.citations[0].passage.page == 3
