"""All of one document, each of many, and the jobs that they become."""

import csv
import json
import re
import threading

import pytest

from stillroom.agent.events import Outcome
from stillroom.builtin import reading
from stillroom.core.errors import Cancelled
from stillroom.workspace import Workspace
from tests.support.documents import pdf
from tests.support.library import wait_until
from tests.support.scripted import ScriptedModel


class Clerk(ScriptedModel):
    """Plans one call, and then copies from what it is shown."""

    kind = "amount"

    def __init__(self, tool=None, **arguments):
        super().__init__(plans=[[tool]] * bool(tool), arguments=[arguments] * bool(tool))
        self.read = []

    def fill(self, messages, schema, stop):
        if self.arguments:
            return super().fill(messages, schema, stop)
        if "columns" in schema.get("properties", ()):
            return json.dumps({"columns": [{"title": "Total", "question": "What is the total?", "kind": self.kind}]})
        if "answer" not in schema.get("properties", ()):
            return '{"operation": "none", "of": []}'
        self.read.append(text := messages[-1].content)
        return json.dumps({"answer": next(iter(re.findall(r"(?<=Total: EUR )\d+", text)), "EUR 999")})

    def reply(self, messages, sampling, stop):
        self.read.append(text := messages[-1].content)
        yield re.search(r"Finding \d+ is [^.]+\.", text)[0]


@pytest.fixture
def statements(library):
    library.add(*(library.write(f"{n:02}.txt", f"Statement {n}.\n\nTotal: EUR {100 + n}") for n in range(1, 14)))


def test_thirteen_statements_are_totalled_by_code(library, workspace, owner, statements, tmp_path):
    """Scenario 18."""
    library.add(library.write("=memo.txt", "The total is not known."), library.write("bad.pdf", b"%PDF-1.7"))
    chat, answer = library.ask("total them", model=Clerk("for_each_document", question="total them"))
    assert answer.text.startswith(
        "Went through 15 documents: 13 with an answer, 1 with one that could not be traced, 1 unread. "
        "The total is 1,391 EUR from 13 documents."
    )
    assert [citation.quote for citation in answer.citations] == [f"Total: EUR {n}" for n in range(101, 114)]
    assert "| 13.txt | EUR 113 [13] |" in answer.text
    assert "EUR 999 (not confirmed)" in answer.flagged_text
    assert str(answer.coverage) == "Searched 14 documents; 1 unreadable"
    workspace.chat_exports.write(owner, chat, tmp_path / "table.csv")
    with (tmp_path / "table.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = {row["Document"]: row["What is the total?"] for row in csv.DictReader(file)}
    assert (len(rows), rows["01.txt"], rows["bad.pdf"], "'=memo.txt" in rows) == (
        15,
        "EUR 101",
        "could not be read",
        True,
    )


def test_every_page_of_a_long_report_is_read_and_its_notes_cite_pages(library):
    """Scenario 20."""
    filler = "The committee met and went over the matter at some length. " * 7
    library.put(
        "report.pdf", pdf([[(f"Topic {n}", f"Finding {n} is that lift {n} is worn. {filler}")] for n in range(1, 41)])
    )
    model, told = Clerk("summarise_document", document="this", task="review"), []
    _, answer = library.ask("give me your comments", model=model, progress=told.append)
    assert all(f"Finding {n} is" in "".join(model.read) for n in range(1, 41))
    notes = re.findall(r"\*\*Pages? (\d+).*?\*\* Finding (\d+) .*? \[(\d+)\]", answer.text)
    assert len(notes) == told[0].total > 3
    assert all(int(first) == int(n) == answer.citations[int(marker) - 1].passage.page for first, n, marker in notes)
    assert (answer.coverage.read_in_full, "to go" in told[0].activity) == (1, True)


@pytest.fixture
def job(library, workspace, owner, statements, monkeypatch):
    monkeypatch.setattr(reading, "LONG_SECONDS", 0)
    model = Clerk("for_each_document", question="total them")
    _, answer = library.ask("total them", model=model, may_defer=True)
    assert (answer.outcome, "13 documents takes" in answer.text, model.read) == (Outcome.UNDER_WAY, True, [])
    return workspace.jobs.waiting(owner)[0]


def test_a_job_says_how_long_it_takes_and_goes_on_after_a_restart(workspace, owner, job, folders):
    stop, first, second = threading.Event(), Clerk(), Clerk()
    workspace.models.open = lambda *_: first
    assert workspace.chat.take_up(owner, job, lambda told: told.done == 5 and stop.set(), stop).outcome == "stopped"
    workspace.close()
    with Workspace(folders) as again:
        again.models.open = lambda *_: second
        again.chat.take_up(owner, *again.jobs.waiting(owner), bool, threading.Event())
        (turn,) = again.conversations.turns(owner, job.chat)
        assert ("1,391" in turn.answer.text, len(first.read), len(second.read)) == (True, 5, 8)
        assert (again.jobs.waiting(owner), again.data.personal(owner).run("SELECT * FROM job_steps")) == ([], [])


def test_a_job_gives_way_to_a_question_and_can_be_cancelled(library, workspace, owner, job):
    tries = []

    def never_ends(messages, schema, stop):
        tries.append(stop)
        wait_until(stop.is_set)
        raise Cancelled

    (model := Clerk()).fill, stop = never_ends, threading.Event()
    workspace.models.open = lambda *_: model
    (thread := threading.Thread(target=workspace.chat.take_up, args=(owner, job, bool, stop))).start()
    try:
        wait_until(lambda: tries)
        assert library.ask("What is the total?", model=ScriptedModel("It is EUR 101."))[1].text == "It is EUR 101 [1]."
        wait_until(lambda: len(tries) > 1)
        workspace.chat.cancel(owner, job.turn)
    finally:
        stop.set()
        thread.join()
    assert (
        workspace.jobs.waiting(owner),
        "cancelled" in workspace.conversations.turns(owner, job.chat)[0].answer.notice,
    ) == ([], True)


@pytest.mark.parametrize(
    ("written", "kind", "total"),
    [
        (["900", "1500", "300"], "amount", "2,700"),
        (["$500", "($200)", "$100"], "amount", "400 USD"),
        (["$500", "($200) is due in May", "$100"], "amount", "800 USD"),
        (["$500", "-$200", "$100"], "amount", "400 USD"),
        (["4471", "4472", "4473"], "text", None),
    ],
)
def test_a_total_has_each_amount_with_its_sign_and_no_invoice_number(library, written, kind, total):
    """Scenario 39."""

    class Copier(Clerk):
        def fill(self, messages, schema, stop):
            if "answer" not in schema.get("properties", ()):
                return super().fill(messages, schema, stop)
            return json.dumps({"answer": re.search(r"Total: [-(]?(\$?\d+)", messages[-1].content)[1]})

    library.add(*(library.write(f"{n}.txt", f"Statement.\n\nTotal: {each}") for n, each in enumerate(written)))
    model = Copier("for_each_document", question="total them")
    model.kind = kind
    text = library.ask("total them", model=model)[1].text
    assert text.startswith("Went through 3 documents: 3 with an answer.")
    assert f"The total is {total} from 3 documents" in text if total else "The total is" not in text
