"""A sample call of every tool."""

import zipfile

from tests.support.documents import LEASE
from tests.support.mail import Mail
from tests.support.reading import placed
from tests.support.reviews import RENT
from tests.support.search_services import enter_credentials

ONE_COLUMN = {"columns": [{"title": "Word", "question": "secretword", "kind": "text"}]}
CALLS = {
    "search_knowledge": {"query": "secretword rent"},
    "list_sources": {},
    "list_documents": {"sourceId": "Home"},
    "get_source_summary": {"sourceId": "Home"},
    "compare_documents": {"docId1": "lease.md", "docId2": "old.md"},
    "cite_check": {"claim": "secretword"},
    "summarise_document": {"document": "lease.md"},
    "for_each_document": {"question": "secretword", "sourceId": "Home"},
    "query_table": {"document": "lease.md", "question": "SELECT count(*), 'secretword' FROM data"},
    "query_review": {"review": "Homes", "question": "SELECT count(*), 'secretword' FROM data"},
    "list_messages": {"query": "from:secretword"},
    "make_timeline": {"topic": "secretword"},
    "find_related": {"documentId": "lease.md"},
    "ocr": {"documentId": "terms.pdf"},
    "search_local_files": {"query": "secretword"},
    "search_metadata_index": {"query": "secretword"},
    "list_metadata_schema": {},
    "search_history": {"query": "secretword"},
    "fetch_catalog_document": {"document": "lease.md"},
    "find_documents": {"text": "secretword"},
    "search_document": {"documentId": "lease.md", "query": "secretword", "topK": "3"},
    "find_rows": {"documentId": "lease.md", "queries": "secretword", "topK": "3"},
    "read_clauses": {"documentId": "lease.md", "namedIn": "secretword"},
    "cohere_rerank": {"query": "secretword", "texts": "secretword"},
    "create_source": {"name": "secretword"},
    "upload_document": {"sourceId": "Home", "content": "secretword", "filename": "secretword.md"},
    "save_to_vault": {"content": "secretword", "title": "secretword"},
    "delete_document": {"documentId": "old.md"},
    "delete_source": {"sourceId": "Spare"},
    "web_search": {"query": "secretword"},
    "read_url": {"url": "{web}/article?secretword"},
    "get_datetime": {},
    "calculator": {"expression": "1 + 1"},
    "uuid_generator": {},
    "json_parser": {"json": '"secretword"'},
    "send_email": {"to": "secretword@example.org", "subject": "secretword", "body": "secretword"},
    "wikipedia": {"query": "secretword", "language": "en"},
    "tavily_search": {"query": "secretword"},
    "tavily_extract": {"urls": "https://example.org/secretword"},
    "brave_search": {"query": "secretword"},
    "serper_search": {"query": "secretword"},
    "azure_web_search": {"query": "secretword"},
    "list_directory": {},
    "read_file": {"path": "secretword.csv"},
    "search_code": {"pattern": "secretword"},
    "write_file": {"path": "secretword.txt", "content": "secretword"},
    "write_csv": {"path": "new.csv", "columns": "secretword", "rows": "secretword"},
    "zip_extractor": {"path": "secretword.zip"},
    "csv_log_analyzer": {"output": "merged.csv"},
    "run_javascript": {"code": "'secretword'"},
    "language_model": {"prompt": "secretword"},
    "http_request": {"url": "{web}/article?secretword"},
    "crawl_site": {"url": "{web}/article?secretword", "pages": "1"},
    "query_sqlite": {"path": "secretword.db", "sql": "SELECT 'secretword'"},
    "query_postgres": {"sql": "SELECT 'secretword'"},
}


def furnish(library, web, mail_server, database):
    """Give the library what the calls name."""
    library.put("lease.md", LEASE, source="Home")
    library.put("old.md", LEASE.replace("Pets", "Garden"), source="Home")
    library.put("terms.pdf", placed((72, 72, "Terms")), source="Home")
    letter = Mail("ann@example.org", "bob@example.org", "2024-05-03T09:00", "Keys", "They are with the porter.")
    library.put("keys.eml", letter.as_bytes(), source="Home")
    library.workspace.reviews.create(library.owner, "Homes", ["Home"], [RENT])
    library.workspace.sources.create(library.owner, "Spare")
    library.workspace.preferences(library.owner).secrets.set("cohere", "secretword")
    enter_credentials(library.workspace, web, mail_server)
    library.workspace.credentials.set(library.owner, "postgres-url", database)
    library.write("granted/secretword.db", "")
    with zipfile.ZipFile(library.write("granted/secretword.zip", ""), "w") as archive:
        archive.writestr("secretword.md", "secretword")
    library.workspace.granted_folders.grant(library.owner, library.write("granted/secretword.csv", "a\n1\n").parent)


def arguments_for(name, web):
    return {key: value.format(web=web) for key, value in CALLS[name].items()}
