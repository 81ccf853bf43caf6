"""A review from a chat, a question to a review, and its exports."""

import csv
import io
from datetime import datetime

import docx
import openpyxl
import pytest

from stillroom.builtin.each_document import proposal_in
from stillroom.tools.tool import Caller
from tests.conftest import INSTALLED_MODELS
from tests.support.contracts import contract
from tests.support.reviews import Copyist, add_leases, fill, spot

TABLE = "Make a table of governing law, term, assignment and liability cap for each contract"
ENDINGS = {
    "Alder": "Exclusivity. The Distributor is the sole and exclusive distributor of the products in the Territory.",
    "Birchwood": "No Exclusivity. The Maker may appoint other distributors in the Territory.",
    "Corvid": "Replacement is the Distributor's exclusive remedy for a faulty product.",
    "Dunmore": "The courts of Oslo are the exclusive venue for any dispute.",
}


def planning(request, *columns):
    written = [{"title": "", "question": question, "kind": kind} for kind, question in columns]
    return Copyist(plans=[["for_each_document"]], arguments=[{"question": request}, {"columns": written}])


def test_a_table_of_several_things_is_proposed_as_a_review_with_all_of_them(library, workspace, owner):
    """Scenario 46."""
    add_leases(library)
    questions = ["Which law applies?", "What is the term?", "May it be assigned?", "What is the cap?"]
    model = planning(TABLE, *zip(["text", "text", "yes-no", "amount"], questions, strict=True))
    chat, answer = library.ask(TABLE, model=model)
    assert answer.text.startswith("That is a review, with 4 columns for 4 documents.")
    assert model.asked == []
    proposal = proposal_in(workspace.conversations.turns(owner, chat)[0].answer.tools)
    workspace.reviews.create(owner, "Leases", proposal.source_ids, proposal.columns, proposal.document_ids)
    assert [each.question for each in workspace.reviews.table(owner, "Leases").columns] == questions


def test_which_documents_have_something_is_answered_for_each(library):
    add_leases(library)
    library.add(library.write("broken.pdf", b"%PDF-1.7"))
    request = "Which leases allow dogs?"
    _, answer = library.ask(request, model=planning(request, ("yes-no", "May the tenant keep a dog?")))
    assert answer.text.startswith(
        "Yes for 2 of 5 documents: alder.txt, cedar.txt. Went through 5 documents: 4 with an answer, 1 unread."
    )
    assert [row[1] for row in answer.table.rows] == ["Yes", "No", "could not be read", "Yes", "No"]


@pytest.fixture
def contracts(checking_library):
    if not (INSTALLED_MODELS / "smollm3-3b.gguf").exists():
        pytest.skip("smollm3-3b is not installed")
    files = (checking_library.write(f"{party}.txt", contract(party, ending)) for party, ending in ENDINGS.items())
    checking_library.add(*files)
    return checking_library


@pytest.mark.model
def test_a_real_model_keeps_every_column_and_is_not_misled_by_a_word(contracts):
    """Scenarios 46 and 47."""
    columns = proposal_in(contracts.ask(TABLE, model="smollm3-3b")[1].tools).columns
    asked = " ".join(each.question.lower() for each in columns)
    assert [each for each in ("law", "term", "assign", "liability") if each not in asked] == []
    _, answer = contracts.ask("Which contracts have an exclusivity clause?", model="smollm3-3b")
    assert [row[1] for row in answer.table.rows] == ["Yes", "No", "No", "No"]


def test_a_review_is_asked_like_a_sheet_and_says_what_is_unsettled(review, library, workspace, owner):
    fill(workspace)

    def ask(sql):
        return workspace.toolbox.call(Caller(owner), "query_review", {"review": "leases", "question": sql})

    counted = ask("SELECT count(*) FROM data WHERE may_the_tenant_keep_a_dog = 'Yes'")
    assert counted.result["rows"] == (("2",),)
    assert counted.quoted == {each.id for each in library.documents()}
    assert "Of the 4 cells that this rests on" in ask("SELECT when_does_the_lease_end FROM data").summary


@pytest.fixture
def export(review, workspace, owner):
    fill(workspace)
    workspace.verifying.verify(owner, spot(workspace, "alder.txt"))
    workspace.verifying.correct(owner, spot(workspace, "dune.txt"), "=1+1 or 2")
    workspace.verifying.write_note(owner, spot(workspace, "alder.txt"), "=HYPERLINK(A1) | *sic*")
    return lambda suffix: io.BytesIO(workspace.review_exports.as_bytes(owner, "Leases", suffix))


def test_the_workbook_has_typed_values_states_and_quotes_and_no_formula(export):
    workbook = openpyxl.load_workbook(export(".xlsx"))
    assert [cell.value for cell in workbook["Review"][2]] == ["alder.txt", 900, datetime(2027, 3, 1), "Yes"]
    assert "E\\U\\R" in workbook["Review"]["B2"].number_format
    assert (workbook["Review"]["B5"].value, workbook["States"]["B2"].value) == ("=1+1 or 2", "verified")
    first = dict(zip(*list(workbook["Quotes"].values)[:2], strict=True))
    assert (first["Quote"], first["Verified by"]) == ("2. The rent is EUR 900 a month.", "owner")
    assert {cell.data_type for sheet in workbook for row in sheet for cell in row} == {"s", "n", "d"}


def test_the_csv_and_the_report_have_each_cells_state(export):
    rows = list(csv.reader(io.TextIOWrapper(export(".csv"), "utf-8-sig")))
    assert (rows[1][:3], rows[4][1]) == (["alder.txt", "EUR 900", "verified"], "'=1+1 or 2")
    overview, alder, *_ = docx.Document(export(".docx")).tables
    assert "Yes: 2; No: 2" in overview.rows[3].cells[2].text
    _, value, standing, source = (cell.text for cell in alder.rows[1].cells)
    assert (value, standing.startswith("verified by owner on 2")) == ("EUR 900", True)
    assert source == "“2. The rent is EUR 900 a month.” (section 2) Note: =HYPERLINK(A1) | *sic*"
