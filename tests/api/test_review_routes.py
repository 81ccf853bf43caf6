"""Reviews through the API."""

from tests.support.reviews import Copyist, add_leases, lease

NEW = {"name": "Leases", "sources": ["Documents"], "columns": [{"kind": "amount", "question": "How much is the rent?"}]}


def test_a_review_is_created_filled_read_exported_and_deleted(client, library, script, workspace, owner):
    add_leases(library)
    script(Copyist())
    assert client.post("/v1/reviews", json=NEW).json()["due"] == 4
    events = client.post("/v1/reviews/Leases/fill").text
    assert (events.count("event: progress"), events.count("event: done")) == (4, 1)
    assert [cell["value"] for cell in client.get("/v1/reviews/Leases").json()["cells"]][::3] == ["EUR 900", None]
    assert "EUR 1,250" in client.get("/v1/reviews/Leases/export?format=csv").text
    assert client.delete("/v1/reviews/Leases").status_code == 403
    key = workspace.api_keys.add(owner, "stronger", ["delete_document"])
    assert client.delete("/v1/reviews/Leases", headers={"Authorization": f"Bearer {key}"}).status_code == 200
    assert client.get("/v1/reviews").json() == {"data": []}


def test_a_key_that_may_not_read_the_vault_gets_no_review_of_it(client, library, workspace, owner):
    workspace.sources.vault(owner)
    library.put("own.txt", lease("EUR 900"), "My vault")
    workspace.reviews.create(owner, "Own", ["My vault"], [])
    assert client.get("/v1/reviews").json() == {"data": []}
    assert client.get("/v1/reviews/Own/export").status_code == 404
    assert client.post("/v1/reviews", json=NEW | {"sources": ["My vault"]}).status_code == 404
    asked = {"review": "Own", "question": "SELECT * FROM data"}
    assert "own.txt" not in client.post("/v1/tools/query_review", json=asked).text
