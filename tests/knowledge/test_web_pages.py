"""Adding a web page to a source."""

from stillroom.audit.entries import AuditFilter
from stillroom.knowledge.ingest.intake import Admission
from tests.support.documents import pdf


def add(library, url):
    receipt = library.workspace.web_pages.add(library.owner, url)
    if receipt.document_id:
        list(library.workspace.documents.wait(library.owner, "Documents", [receipt.document_id]))
    return receipt


def test_a_page_is_stored_by_its_address_and_replaced_when_it_changes(library, workspace, owner, web):
    workspace.switches.set_private_hosts(owner, [])
    web.pages["/legal/terms"] = ("text/html; charset=koi8-r", "<p>Срок: 30</p>".encode("koi8-r"))
    assert add(library, f"{web.url}/legal/terms").name == "127.0.0.1_legal_terms.html"
    assert library.texts("срок") == ["Срок: 30"]
    assert add(library, f"{web.url}/legal/terms#top").admission is Admission.UNCHANGED
    web.pages["/legal/terms"] = ("text/html", b"<p>Notice: 60</p>")
    add(library, f"{web.url}/legal/terms")
    assert [document.path for document in library.documents()] == [f"{web.url}/legal/terms"]
    assert library.texts("notice срок") == ["Notice: 60"]
    assert {
        (e.action, e.status, e.details["host"]) for e in workspace.audit.entries(owner, AuditFilter(action="add_url"))
    } == {("add_url", "ok", "127.0.0.1")}


def test_a_pdf_at_an_address_stays_a_pdf(library, web):
    web.pages["/files/download"] = ("application/pdf", pdf())
    assert add(library, f"{web.url}/files/download").name == "127.0.0.1_files_download.pdf"
    assert library.documents()[0].pages == 3


def test_vault_mode_and_a_missing_page_add_nothing_and_say_why(library, workspace, owner, web):
    assert "HTTP 404" in add(library, f"{web.url}/missing").error
    workspace.switches.set_vault_mode(owner, True)
    assert "Vault Mode is on" in add(library, f"{web.url}/other").error
    assert [entry.status for entry in workspace.audit.entries(owner, AuditFilter(action="add_url"))] == [
        "failed",
        "denied",
    ]
    assert (len(web.requests), workspace.sources.all(owner)) == (1, [])
