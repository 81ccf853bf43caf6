"""A sample call of every tool."""

from tests.support.documents import LEASE
from tests.support.reading import placed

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
    "find_related": {"documentId": "lease.md"},
    "ocr": {"documentId": "terms.pdf"},
    "search_local_files": {"query": "secretword"},
    "search_metadata_index": {"query": "secretword"},
    "list_metadata_schema": {},
    "search_history": {"query": "secretword"},
    "fetch_catalog_document": {"document": "lease.md"},
    "cohere_rerank": {"query": "secretword", "texts": "secretword"},
    "create_source": {"name": "secretword"},
    "upload_document": {"sourceId": "Home", "content": "secretword", "filename": "secretword.md"},
    "save_to_vault": {"content": "secretword", "title": "secretword"},
    "delete_document": {"documentId": "old.md"},
    "delete_source": {"sourceId": "Spare"},
    "web_search": {"query": "secretword"},
    "read_url": {"url": "{web}/article?secretword"},
}


def furnish(library):
    """Give the library what the calls name."""
    library.put("lease.md", LEASE, source="Home")
    library.put("old.md", LEASE.replace("Pets", "Garden"), source="Home")
    library.put("terms.pdf", placed((72, 72, "Terms")), source="Home")
    library.workspace.sources.create(library.owner, "Spare")
    library.workspace.preferences(library.owner).secrets.set("cohere", "secretword")


def arguments_for(name, web):
    return {key: value.format(web=web) for key, value in CALLS[name].items()}
