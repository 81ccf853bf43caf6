"""The tools for files in granted folders."""

import os
import zipfile

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from stillroom.builtin.files import reading
from stillroom.core.errors import AccessDenied, InvalidInput
from stillroom.tools.approval import Decision
from stillroom.tools.tool import Caller


@pytest.fixture
def work(library, workspace, owner):
    """A granted folder, beside one that is not, and with links into that."""
    library.write("work/src/main.py", "import os\r\n\r\ndef main():\r\n    return 'é'\r\n".encode("utf-16"))
    secret, work = library.write("work-private/pay.csv", "name\nsecretword\n"), library.folder / "work"
    (work / "door").symlink_to(secret.parent)
    (work / "pay.csv").symlink_to(secret)
    (work / "dangling").symlink_to(secret.with_name("new.txt"))
    workspace.granted_folders.grant(owner, work)
    return work


def zipped(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return str(path)


def test_listing_reading_and_searching_stay_inside(work, use):
    assert use("list_directory").result["tree"] == "dangling (link)\ndoor (link)\npay.csv (link)\nsrc/\n  main.py"
    assert (
        use("read_file", path="work/src/main.py", start_line=3, end_line=9).result["text"]
        == "3: def main():\n4:     return 'é'"
    )
    assert use("search_code", pattern=r"def \w+|secretword").result["matches"] == [
        {"file": "src/main.py", "line": 3, "text": "def main():"}
    ]
    globs = ("*.js", "src/**/*.py", "*.{js,py}", "ain.py", ".")
    assert [use("search_code", pattern="def", glob=each).result["total"] for each in globs] == [0, 1, 1, 0, 0]
    assert "not a regular expression" in use("search_code", pattern="(").summary
    assert "has 4 lines" in use("read_file", path="src/main.py", start_line=5).summary
    os.mkfifo(work / "pipe")
    assert "not a file" in use("read_file", path="pipe").summary
    assert "secretword" not in str(use("csv_log_analyzer"))


@pytest.mark.parametrize(
    "path", ["../work-private/pay.csv", "door/pay.csv", "pay.csv", "dangling", "no/../door/x", "/"]
)
def test_no_path_leads_out(work, use, path):
    calls = [use("read_file", path=path), use("list_directory", path=path), use("write_file", path=path, content="x")]
    assert {result.status for result in calls} == {"denied"}
    assert [each.read_text() for each in work.with_name("work-private").iterdir()] == ["name\nsecretword\n"]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.sampled_from(["..", ".", "src", "door", "work", "work-private", "dangling", "x", ""]), max_size=6))
def test_whatever_is_allowed_is_really_inside(work, workspace, owner, parts):
    try:
        allowed = workspace.granted_folders.resolve(owner, "/".join(parts))
    except AccessDenied:
        return
    assert allowed.resolve().is_relative_to(work)


def test_nothing_is_granted_at_first_and_stillrooms_own_folders_never_are(workspace, owner, use, tmp_path):
    assert "Grant one" in use("read_file", path=str(tmp_path)).summary
    with pytest.raises(InvalidInput):
        workspace.granted_folders.grant(owner, workspace.folders.home)
    workspace.granted_folders.grant(owner, tmp_path)
    assert use("read_file", path="home/keys.json").status == "denied"
    assert use("write_file", path="home/agents/0.md", content="").status == "denied"
    assert "keys" not in use("list_directory").result["tree"]
    workspace.granted_folders.revoke(owner, tmp_path)
    assert use("list_directory").status == "failed"


def test_a_pattern_that_would_never_end_is_stopped(work, use, monkeypatch):
    monkeypatch.setattr(reading, "TIME_LIMIT_SECONDS", 1.5)
    (work / "a.txt").write_text("a" * 60 + "!")
    assert use("search_code", pattern="(a+)+$").result["complete"] is False


def test_only_replacing_asks_and_a_file_that_appears_meanwhile_is_kept(work, workspace, owner, use):
    assert use("write_file", path="notes/a.txt", content="One\r\n").changed
    assert (work / "notes/a.txt").read_bytes() == b"One\r\n"
    assert use.asked == []
    assert (
        workspace.toolbox.call(Caller(owner), "write_file", {"path": "notes/a.txt", "content": "Two"}).status
        == "denied"
    )
    (work / "notes/a.txt").chmod(0o750)
    use("write_file", path="notes/a.txt", content="Three")
    assert [(each.text, each.choices) for each in use.asked] == [("Three", (Decision.DENY, Decision.ONCE))]
    assert ((work / "notes/a.txt").read_text(), (work / "notes/a.txt").stat().st_mode & 0o777) == ("Three", 0o750)

    step = workspace.toolbox.tools["write_file"].prepare(Caller(owner), {"path": "b.txt", "content": "Ours"})
    (work / "b.txt").write_text("Theirs")
    with pytest.raises(InvalidInput, match="meanwhile"):
        step.run()


def test_a_csv_file_holds_no_formula(work, use):
    use("write_csv", path="out.csv", columns=["a", "b"], rows=[["=1+1", -5], ['x,"y"', "é"]])
    assert (work / "out.csv").read_text("utf-8-sig") == 'a,b\n\'=1+1,-5\n"x,""y""",é\n'
    assert "Row 1" in use("write_csv", path="short.csv", columns=["a", "b"], rows=[["1"]]).summary


def test_logs_are_merged_by_their_headings(work, library, use):
    library.write("work/logs/a.csv", "level,ms\nerror,0.1\ninfo,0.2\n")
    library.write("work/logs/b.CSV", "MS;Host;Level\n5;Köln;error\n".encode("cp1252"))
    library.write("work/logs/c.csv", bytes(range(256)) * 9)
    read = use("csv_log_analyzer", path="logs")
    level, ms, _ = read.result["statistics"]
    assert (read.changed, level["commonest"], ms["sum"], "c.csv" in read.notices[0]) == (
        False,
        {"error": 2, "info": 1},
        "5.3",
        True,
    )
    for _ in range(2):
        assert use("csv_log_analyzer", path="logs", output="logs/all.csv").changed
    assert use("csv_log_analyzer", path="logs").result["row_count"] == 3
    lines = (work / "logs/all.csv").read_text("utf-8-sig").splitlines()
    assert (lines[0], lines[3:], len(use.asked)) == ("source_file,level,ms,Host", ["b.CSV,error,5,Köln"], 1)


def test_an_archive_is_unpacked_and_asks_before_it_replaces(work, use):
    path = zipped(work / "case.zip", {"a.txt": "A", "deep\\b.txt": "B", "empty/": ""})
    assert (use("zip_extractor", path=path).result["files"], use.asked) == (["a.txt", "deep/b.txt"], [])
    assert (work / "case/deep/b.txt").read_text() == "B"
    use("zip_extractor", path=path)
    assert use.asked[0].action == "unpack case.zip, replacing 2 files"


def test_a_bad_archive_writes_nothing(work, use):
    link = zipfile.ZipInfo("link")
    link.external_attr = 0o120777 << 16
    bad = [
        {"../out.txt": ""},
        {"/etc/x": ""},
        {"C:\\x": ""},
        {"door/x": ""},
        {link: "/"},
        {"a": "", "a/b": ""},
        {"文" * 100: ""},
    ]
    paths = [
        zipped(work / f"{n}.zip", {"good": "x", **each}) for n, each in enumerate([*bad, {"big": bytes(60_000_000)}])
    ]
    (damaged := work / "damaged.zip").write_bytes(b"")
    with zipfile.ZipFile(damaged, "w") as archive:
        archive.writestr("good", "x")
        archive.writestr("bad", "unharmed")
    damaged.write_bytes(damaged.read_bytes().replace(b"unharmed", b"tampered"))
    before = set(work.parent.rglob("*"))
    for path in (*paths, str(damaged), "src/main.py"):
        result = use("zip_extractor", path=path, destination=".")
        assert (result.status != "ok", "unexpected" in result.summary) == (True, False)
    assert set(work.parent.rglob("*")) == before
