"""Filters, pages, the chart and export."""

import csv
import json
import random
import time
from collections import Counter
from dataclasses import replace
from datetime import date, timedelta

import pytest

from stillroom.audit.entries import STATUSES, AuditFilter
from stillroom.core.errors import AccessDenied, InvalidInput

USERS, TOOLS = ("ann", "bob", "cy"), ("ocr", "read_url", "web_search")
TODAY = date.today()


def test_pages_and_the_chart_agree_with_the_plain_list(workspace, owner, monkeypatch):
    chance, noon, written = random.Random(0), time.mktime((*TODAY.timetuple()[:3], 12, 0, 0, 0, 0, -1)), []
    with workspace.data.library.transaction(), monkeypatch.context() as patch:
        for _ in range(400):  # The clock jumps about, and often stands still.
            back, user, tool, status = (chance.choice(each) for each in (range(40), USERS, TOOLS, STATUSES))
            patch.setattr(time, "time", lambda back=back: noon - back * 86400)
            number = workspace.log.record(who := replace(owner, user=user), tool, "started", is_call=True)
            if status != "started":
                number = workspace.log.record(who, tool, status, ends=number, is_call=True)
            written.append((TODAY - timedelta(back), number, user, tool, status))
    for _ in range(40):
        kind = [chance.choice(["", "", *each]) for each in (USERS, TOOLS, STATUSES)]
        since, until = (TODAY - timedelta(chance.randrange(*span)) for span in ((10, 45), (0, 20)))
        wanted = AuditFilter(*kind, since, until)
        fit = [
            w for w in written if since <= w[0] <= until and all(k in ("", v) for k, v in zip(kind, w[2:], strict=True))
        ]
        assert [entry.number for entry in workspace.audit.entries(owner, wanted)] == [each[1] for each in fit]
        paged = []
        while page := workspace.audit.page(owner, wanted, 17, paged[-1] if paged else None):
            paged += page
        assert [entry.number for entry in paged] == [each[1] for each in sorted(fit, reverse=True)]
        chart, ended = workspace.audit.chart(owner, wanted), [each for each in fit if each[4] != "started"]
        assert {day: calls.total for day, calls in chart.by_day.items() if calls.total} == Counter(e[0] for e in ended)
        failures = Counter(each[3] for each in ended if each[4] in ("failed", "denied"))
        assert {tool: calls.failed for tool, calls in chart.by_tool.items() if calls.failed} == failures
    assert workspace.audit.choices(owner) == (list(USERS), list(TOOLS))
    assert len(workspace.audit.chart(owner, AuditFilter(since=date.min, until=date.max)).by_day) == 92


def test_an_export_is_safe_in_a_spreadsheet_and_is_itself_logged(library, workspace, owner, tmp_path):
    workspace.log.note(replace(owner, user="=cmd"), "document added", document='é,"\n=1+1')
    assert workspace.audit.export(owner, tmp_path / "log.CSV") == 1
    with (tmp_path / "log.CSV").open(encoding="utf-8-sig", newline="") as file:
        assert [(row["user"], row["details"]) for row in csv.DictReader(file)] == [("'=cmd", 'document: é,"\n=1+1')]
    workspace.audit.export(owner, tmp_path / "log.jsonl")
    rows = list(map(json.loads, (tmp_path / "log.jsonl").read_text().splitlines()))
    assert [(row["user"], row["action"]) for row in rows] == [("=cmd", "document added"), ("owner", "export")]
    with pytest.raises(InvalidInput, match="data folder"):
        workspace.audit.export(owner, workspace.folders.home / "keys.json")
    with pytest.raises(AccessDenied):
        workspace.audit.export(library.colleague("member"), tmp_path / "theirs.csv")
    assert not (tmp_path / "theirs.csv").exists()
