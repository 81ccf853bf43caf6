"""Tags follow their documents, and narrow what is searched."""

import pytest

from stillroom.core.errors import NotFound
from stillroom.knowledge.ingest.intake import OnClash
from tests.support.contracts import add_contracts, contract

ALDER, BIRCHWOOD = (f"{party} distribution agreement.txt" for party in ("Alder", "Birchwood"))


@pytest.fixture(autouse=True)
def tagged(library, workspace, owner):
    add_contracts(library, 3)
    workspace.tags.add(owner, "Nordic", [ALDER])


def names(workspace, user):
    return {tag: sorted(each.name for each in documents) for tag, documents in workspace.tags.all(user).items()}


def test_a_tag_is_one_in_any_case_and_goes_with_its_last_document(workspace, owner):
    workspace.tags.add(owner, " nordic ", [ALDER, BIRCHWOOD])
    assert names(workspace, owner) == {"Nordic": [ALDER, BIRCHWOOD]}
    workspace.tags.remove(owner, "NORDIC", [ALDER])
    workspace.documents.delete(owner, BIRCHWOOD)
    with pytest.raises(NotFound, match="No document has the tag"):
        workspace.tags.documents(owner, "Nordic")


def test_a_tag_stays_when_its_document_is_updated(library, workspace, owner):
    library.add(library.write(ALDER, contract("Alder", "It ends in May.")), on_clash=OnClash.REPLACE)
    assert [each.id for each in workspace.tags.documents(owner, "Nordic")] == [
        workspace.documents.find(owner, ALDER).id
    ]


def test_the_command_line_tags_searches_and_compares(workspace, stillroom, tmp_path):
    workspace.close()
    stillroom("tag", "add", "Late", BIRCHWOOD)
    assert [row["name"] for row in stillroom("tag", "list", "--json").rows] == ["Late", "Nordic"]
    found = stillroom("search", "overdue interest", "--tag", "late", "--json").stdout
    assert (BIRCHWOOD in found, ALDER in found) == (True, False)
    assert "No document has the tag" in stillroom("search", "interest", "--tag", "none", status=1).stderr
    assert "“25 days” to “29 days”" in stillroom("compare", ALDER, BIRCHWOOD, "--redline", tmp_path / "r.docx").stdout
    assert (tmp_path / "r.docx").exists()
