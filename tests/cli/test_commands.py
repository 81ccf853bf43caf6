"""The names, fields and exit statuses that scripts rely on."""

import re
from importlib.metadata import version

import pymupdf
import pytest
import typer

from stillroom.cli.main import app
from stillroom.core.paths import RESOURCES
from tests.support.documents import LEASE, pdf


def test_add_reports_each_file_and_show_prints_it(stillroom, library):
    for name, content in {"bail é.md": LEASE, "bad.pdf": "junk", "tool.bin": bytes(range(99))}.items():
        library.write(name, content)
    rows = {row["name"]: row for row in stillroom("add", library.folder, "--json", status=1).rows}
    assert {name: (row["status"], row["chunks"], bool(row["error"])) for name, row in rows.items()} == {
        "bail é.md": ("ready", 3, False),
        "bad.pdf": ("failed", 0, True),
        "tool.bin": ("skipped", 0, True),
    }
    assert stillroom("add", library.folder / "bail é.md", "--json").rows[0]["status"] == "unchanged"
    assert "EUR 1,275" in stillroom("show", "BAIL É.md", PYTHONIOENCODING="ascii").stdout
    assert "could not be read" in stillroom("show", "bad.pdf", status=1).stderr


def test_add_keeps_both_unless_told_to_replace(stillroom, library):
    library.put("north/a.txt", "North")
    stillroom("add", library.write("south/a.txt", "South"), "--replace")
    assert stillroom("show", "a.txt").stdout == "South\n"
    stillroom("add", library.write("west/a.txt", "West"))
    assert "2 documents are named" in stillroom("show", "a.txt", status=1).stderr


def test_add_takes_a_password_and_a_web_address_and_the_original_comes_back(stillroom, library, web, tmp_path):
    locked = library.write("locked.pdf", pdf(encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="sesame"))
    done = stillroom("add", locked, f"{web.url}/article", "--password", "sesame", "--json")
    assert [(row["name"], row["status"]) for row in done.rows] == [
        ("locked.pdf", "ready"),
        ("127.0.0.1_article.html", "ready"),
    ]
    assert done.stderr.endswith("2 of 2 ready.\n")
    stillroom("original", "locked.pdf", tmp_path / "copy.pdf")
    assert (tmp_path / "copy.pdf").read_bytes() == locked.read_bytes()


def test_a_source_follows_a_folder_and_changes_its_chunking(stillroom, library):
    library.write("lease.md", LEASE)
    assert [row["chunks"] for row in stillroom("source", "watch", "Home", library.folder, "--json").rows] == [3]
    settings = stillroom("source", "chunking", "Home", "--method", "fixed", "--overlap", 0, "--json").rows
    assert settings == [{"method": "fixed", "size": 512, "overlap": 0}]
    assert [row["chunks"] for row in stillroom("source", "rebuild", "Home", "--json").rows] == [1]


def test_search_filters_and_lists_every_match(stillroom, library):
    library.put("agreement.pdf", pdf())
    library.put("fees.md", "".join(f"# Fee {n}\nIt is due.\n" for n in range(8)))
    (row,) = stillroom("search", "fee", "--all", "--type", "markdown", "--since", "2020-01-01", "--json").rows
    assert [hit["document"] for hit in row["hits"]] == ["fees.md"] * 8


def test_a_batch_gives_one_result_for_each_line(stillroom, library):
    library.put("agreement.pdf", pdf())
    batch = library.write("queries", "written notice\r\n\r\nfee\u2028due\r\n".encode("utf-8-sig"))
    rows = stillroom("search", "--batch", batch, "--top-k", 1, "--json").rows
    assert [(row["query"], len(row["hits"])) for row in rows] == [("written notice", 1), ("", 0), ("fee\u2028due", 1)]
    assert rows[0]["hits"][0].items() >= {"document": "agreement.pdf", "source": "Documents", "page": 3}.items()
    answers = stillroom("ask", "--batch", batch, "--json", status=1).rows
    assert [row["outcome"] for row in answers] == ["passages only", "failed", "passages only"]
    assert answers[0]["chat"] != answers[2]["chat"]


@pytest.mark.model
def test_ask_answers_with_a_model_given_by_path(stillroom, library, small_model):
    library.put("agreement.pdf", pdf())
    (row,) = stillroom("ask", "What is the monthly fee?", "--model", small_model, "--json").rows
    assert "18,400" in row["answer"]
    assert (row["citations"][0]["document"], row["citations"][0]["page"]) == ("agreement.pdf", 2)
    assert 0 < row["first_token_seconds"] <= row["seconds"]


@pytest.mark.parametrize("words", [["search"], ["search", "x", "--top-k", "0"], ["nonsense"], ["add"]])
def test_wrong_usage_exits_with_2(stillroom, words):
    assert "Usage" in stillroom(*words, status=2).stderr


def test_the_version_is_printed(stillroom):
    assert stillroom("--version").stdout == f"Stillroom {version('stillroom')}\n"


def test_a_missing_thing_is_named(stillroom):
    assert "no source “Nowhere”" in stillroom("search", "x", "--source", "Nowhere", status=1).stderr
    assert "no chat" in stillroom("ask", "x", "--chat", "nope", status=1).stderr


def test_sources_are_created_and_listed(stillroom):
    stillroom("source", "create", "Matters", "--description", "Open cases")
    (row,) = stillroom("source", "list", "--json").rows
    assert (row["name"], row["description"], row["ready"]) == ("Matters", "Open cases", 0)


def test_a_model_that_cannot_be_had_names_the_next(stillroom, hub):
    assert {row["id"]: row["path"] for row in stillroom("model", "list", "--json").rows}["smollm2-1.7b"] is None
    assert "stillroom model pull smollm3-3b" in stillroom("model", "pull", "qwen3.5-4b", status=1).stderr


def test_doctor_says_where_the_key_is_and_the_recovery_key_opens_a_moved_library(stillroom, tmp_path):
    first = stillroom("doctor", "--json")
    assert "recovery new" in first.stderr
    assert "No system keyring" in next(row["detail"] for row in first.rows if row["check"] == "key")
    key, abroad = stillroom("recovery", "new").stdout, {"STILLROOM_KEYS": tmp_path / "other"}
    assert "recovery key" in stillroom("source", "list", status=1, **abroad).stderr
    stillroom("recovery", "use", input=key, **abroad)
    stillroom("source", "list", **abroad)


def test_every_command_and_option_is_documented():
    lines = (RESOURCES.parent / "docs" / "command-line.md").read_text(encoding="utf-8").splitlines()

    def undocumented(command, path):
        if children := getattr(command, "commands", None):
            return [gap for name, child in children.items() for gap in undocumented(child, f"{path} {name}".strip())]
        row = next((line for line in lines if line.startswith(f"| `{path}")), "")
        options = [name for parameter in command.params for name in parameter.opts if name.startswith("--")]
        return [f"{path} {word}" for word in [path, *options] if word not in row and word != "--json"]

    assert undocumented(typer.main.get_group(app), "") == []


def test_every_setting_and_variable_is_in_the_manual(stillroom):
    manual = "".join(page.read_text(encoding="utf-8") for page in (RESOURCES.parent / "docs").glob("*.md"))
    code = "".join(file.read_text(encoding="utf-8") for file in (RESOURCES.parent / "app").rglob("*.py"))
    names = [row["name"] for row in stillroom("settings", "--json").rows] + re.findall(r'"(STILLROOM_[A-Z_]+)"', code)
    assert [name for name in names if not re.search(rf"`(settings )?{name}[` ]", manual)] == []


def test_tools_vault_mode_and_the_audit_log(stillroom):
    note = '{"title": "Lock", "content": "The code is 1234."}'
    assert stillroom("tool", "run", "save_to_vault", note, "--json").rows[0]["result"]["status"] == "ready"
    deletion = ("tool", "run", "delete_document", '{"documentId": "Lock.txt"}', "--json")
    assert stillroom(*deletion, status=1).rows[0]["status"] == "denied"
    assert stillroom(*deletion, "--yes").rows[0]["summary"] == "Deleted Lock.txt from My vault."
    assert stillroom("vault", "on", "--json").rows == [{"vault_mode": True}]
    assert [row for row in stillroom("tool", "list", "--json").rows if "network" in row["effects"]] == []
    assert [(row["action"], row["status"]) for row in stillroom("audit", "list", "--json").rows] == [
        ("document added", "ok"),
        ("save_to_vault", "ok"),
        ("delete_document", "denied"),
        ("document deleted", "ok"),
        ("delete_document", "ok"),
        ("Vault Mode", "ok"),
    ]


def test_a_question_is_put_to_chosen_documents_or_asks_which(stillroom, library):
    for name, rent in (("Alder lease.txt", 100), ("Corvid lease.txt", 200)):
        library.put(name, f"The rent is {rent}.")
    (row,) = stillroom("ask", "How much is the rent?", "--document", "Corvid lease.txt", "--json").rows
    assert [each["name"] for each in row["documents"]] == ["Corvid lease.txt"]
    assert row["answer"] == "> The rent is 200. [1]"
    (row,) = stillroom("ask", "What rent does the Lease set?", "--json").rows
    assert row["outcome"] == "unclear"
    assert len(row["documents"]) == 2


def test_a_draft_is_checked_and_its_chat_exported(stillroom, library, tmp_path):
    library.put("lease.txt", "The rent is 100.")
    (row,) = stillroom("check", "-", "--json", input="The rent is 100.\nThe rent is 200.", status=1).rows
    assert [each["verdict"] for each in row["checks"]] == ["evidence_found", "contradicted"]
    assert row["coverage"]["line"] == "Searched 1 document"
    stillroom("export", row["chat"], tmp_path / "draft.md")
    assert "200[^1]. (contradicted)" in (tmp_path / "draft.md").read_text(encoding="utf-8")
