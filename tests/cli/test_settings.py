"""`settings`, and how `search` follows them."""

from tests.support.documents import LEASE


def test_settings_are_kept_and_a_search_may_override_them(stillroom, tmp_path):
    (tmp_path / "lease.md").write_text(LEASE, encoding="utf-8")
    stillroom("add", tmp_path / "lease.md")
    assert stillroom("settings", "top-k", 1, "--json").rows == [{"name": "top-k", "value": 1}]
    assert len(stillroom("search", "volcano", "--json").rows[0]["hits"]) == 1
    assert stillroom("search", "volcano", "--preset", "broad", "--json").rows[0]["hits"] == []
    assert "between 0 and 1" in stillroom("settings", "min-score", 7, status=1).stderr
    assert stillroom("settings", "cohere-key", "-", "--json", input="k-123\n").rows[0]["value"] is True
    assert stillroom("source", "embedder", "Documents").stdout == "english\n"
