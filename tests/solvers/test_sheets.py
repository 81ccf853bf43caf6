"""Questions on the rows of a spreadsheet, with a scripted model that chooses the plan."""

import json
import threading
from types import SimpleNamespace

import jsonschema
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from stillroom.agent.specs.spec import AgentSpec
from stillroom.chat.queries import queries_of
from stillroom.chat.records import as_record
from stillroom.core.citation import Verdict
from stillroom.evidence.tables.columns import Sheet, for_sql
from stillroom.evidence.tables.records import as_stored
from stillroom.evidence.tables.ties import has_words, ties_of
from stillroom.evidence.tables.writing import Asked, write_plan
from stillroom.llm.model import Decision
from tests.support.reading import saved
from tests.support.reports import do
from tests.support.scripted import ScriptedModel
from tests.support.sheets import SHIPMENTS, plan, planning


@pytest.fixture
def ask(library):
    sheet = library.put("shipments.csv", SHIPMENTS)

    def ask(question, *plans, **options):
        return library.ask(question, model=planning(*plans), documents=[sheet.id], **options)

    return ask


def opening(answer):
    return answer.flagged_text.partition("\n")[0].replace(" [1]", "")


ANSWERS = [
    ("How many went to the north?", plan("count", "region is North"), "**3** of 6 rows where Region is North."),
    (
        "Total fee for Lund and Ferris?",
        plan("sum", "carrier has Lund", "carrier has Ferris", of="fee"),
        "The sum of Fee is **€2,325.75**, for the 4 of 6 rows where Carrier has “Lund” or Carrier has “Ferris”.",
    ),
    (
        "When did S-3 go?",
        plan("look_up", "ref is S-3", show=["shipped"]),
        "**2 January 2024** (Shipped), in the 1 of 6 rows where Ref is S-3.",
    ),
    (
        "Which had the most crates?",
        plan("highest", by="crates", show="ref"),
        "**S-3** and **S-4** (Ref), in the rows with the highest Crates (30) of all 6 rows.",
    ),
    (
        "The 2 cheapest?",
        plan("lowest", by="fee", show="ref", top=2),
        "**S-4** and **S-6** (Ref), in the rows with the lowest 2 Fee (€80.25 and €95.00) of all 6 rows.",
    ),
    (
        "Which carrier cost most?",
        plan("highest", by="sum of fee", show="carrier"),
        "**Lund Freight** (€2,245.5): the Carrier with the highest sum of Fee, in all 6 rows.",
    ),
    (
        "The last one to the south?",
        plan("last", "region is South", by="row order", show="ref"),
        "**S-6** (Ref), in the last of the 2 of 6 rows where Region is South.",
    ),
    (
        "What went out before S-3?",
        plan("before", "ref is S-3", by="shipped", show="ref"),
        "**S-2** (Ref), in the row before the 1 of 6 rows where Ref is S-3, by Shipped (17 April 2023).",
    ),
    (
        "How many more crates did S-3 have than S-2?",
        plan("difference", "ref is S-3", "ref is S-2", of="crates"),
        "The difference is **23**: the sum of Crates is 30 where Ref is S-3, and 7 where Ref is S-2; ",
    ),
    (
        "Days from S-4 to S-5?",
        plan("difference", "ref is S-4", "ref is S-5", of="shipped"),
        "The difference is **19 days**",
    ),
    ("How many in Q1 2024?", plan("count", "shipped is Q1 2024"), "**3** of 6 rows where Shipped is in Q1 2024."),
    ("how many after february 2024?", plan("count", "shipped > february 2024"), "**1** of 6 rows where Shipped is aft"),
    ("How many mention the USA?", plan("count", "notes has USA"), "**1** of 6 rows where Notes has “USA”."),
    ("How many refunds?", plan("count", "notes has refunds"), "**1** of 6 rows"),
    ("How many are no rush?", plan("count", "notes lacks rush"), "**5** of 6 rows"),
    ("What share is over 10 crates?", plan("share", "crates > 10", of="row count"), "It comes to **50%** (3 of 6)"),
    (
        "Crates per year?",
        plan("sum", of="crates", per="year of shipped"),
        "The sum of Crates by year of Shipped is **19** for 2023 and **65** for 2024, in all 6 rows.",
    ),
    ("Who else had as many crates as S-3?", plan("same", "ref is S-3", by="crates", show="ref"), "**S-4** (Ref), in"),
    ("How many carriers?", plan("count_different", of="carrier"), "The number of different values of Carrier is **3**"),
    (
        "How many are south or under 2 crates?",
        plan("count", "region is South", "crates < 2", any=True),
        "**3** of 6 rows where Region is South or Crates is below 2.",
    ),
]


def test_each_operation_is_told_in_plain_words(ask):
    for question, chosen, expected in ANSWERS:
        _, answer = ask(question, chosen)
        assert opening(answer).startswith(expected), (question, answer.notice)
        assert [each.verdict for each in answer.marks] == [Verdict.EVIDENCE_FOUND], answer.marks


def test_the_rows_are_cited_and_kept_with_the_sql_until_the_sheet_is_deleted(ask, library, workspace):
    chat, answer = ask("How many went to the south?", plan("count", "region is South"))
    (query,), (citation,) = queries_of(answer.tools), answer.citations
    assert [citation.passage.text[start:end][:3] for start, end in citation.spans] == ["S-2", "S-6"]
    assert ([row[0] for row in query.first_rows.rows], query.rows_used) == (["S-2", "S-6"], 2)
    assert as_record("", chat, answer)["sql"] == ["SELECT COUNT(*) FROM data WHERE region = 'South'"]
    assert "SELECT" not in answer.text
    workspace.documents.delete(library.owner, library.documents()[0].id)
    assert queries_of(workspace.conversations.turns(library.owner, chat)[0].answer.tools) == []


def test_what_the_plan_drops_or_adds_is_marked(ask):
    for question, chosen, reason in [
        ("How many went to the south?", plan("count"), "names “south”, and no condition uses that"),
        ("How many had over 10 crates?", plan("count"), "names “10”"),
        ("How many went by Marlow?", plan("count"), "“Marlow” is in no cell"),
        ("How many are there?", plan("count", "region is North"), "no word of the condition on Region"),
        ("How many had over 99 crates?", plan("count", "crates > 99"), "No row meets"),
    ]:
        (mark,) = ask(question, chosen)[1].marks
        assert (mark.verdict, reason in mark.reason) == (Verdict.UNCERTAIN, True), mark.reason


def test_an_inferred_condition_that_every_row_meets_is_dropped(ask):
    _, answer = ask("Which had the fewest crates?", plan("lowest", "crates > 0", by="crates", show="ref"))
    assert opening(answer) == "**S-5** (Ref), in the row with the lowest Crates (1) of all 6 rows."


def test_the_name_of_the_file_is_no_condition(library):
    library.put("North depot loads.csv", SHIPMENTS)
    _, answer = library.ask("How many rows has North depot loads?", model=planning(plan("count")))
    assert ("**6**" in answer.text, answer.marks[0].verdict) == (True, Verdict.EVIDENCE_FOUND)


def test_a_follow_up_keeps_the_conditions_before_it(ask):
    chat, _ = ask("How many went to the north in 2024?", plan("count", "region is North", "shipped is 2024"))
    _, answer = ask("And the south?", plan("count", "region is South", "shipped is 2024"), chat=chat)
    assert opening(answer) == "**1** of 6 rows where Region is South, and Shipped is in 2024."


def test_a_request_that_is_no_query_is_answered_in_prose(library):
    library.put("shipments.csv", SHIPMENTS)
    model = planning({"operation": "none"}, replies=["It was damaged in Lausanne."])
    _, answer = library.ask("Explain what happened to S-3 of Lund Freight in shipments.csv", model=model)
    assert answer.text.startswith("It was damaged in Lausanne")


def test_files_of_one_layout_count_as_one_and_currencies_stay_apart(library):
    texts = {"may.csv": "Site,Cost\nLeeds,€5\nYork,€7\n", "june.csv": "Cost,Site\n€10,Leeds\n$4,Leeds\n"}
    ids = [library.put(name, text).id for name, text in texts.items()]
    _, answer = library.ask(
        "What did Leeds cost?", model=planning(plan("sum", "site is Leeds", of="cost")), documents=ids
    )
    assert opening(answer).startswith("The sum of Cost is **€15** and **$4**, for the 3 of 4 rows where Site is Leeds")
    assert set(answer.table.rows) == {("EUR", "may.csv", "5"), ("EUR", "june.csv", "10"), ("$", "june.csv", "4")}
    _, answer = library.ask("The dearest?", model=planning(plan("highest", by="cost", show="site")), documents=ids)
    assert "(€10 and $4)" in opening(answer)
    ids.append(library.put("staff.csv", "Name,Age\nLee,40\n").id)
    _, answer = library.ask("Total cost?", model=planning(plan("sum", of="cost")), documents=ids)
    assert "left out" in answer.marks[0].reason


def test_a_workbook_s_sheets_are_taken_together_unless_one_is_named(library):
    book = openpyxl.Workbook()
    for title, hours in (("Spring", (1, 2)), ("Autumn", (10, 20))):
        for row in (("Name", "Hours"), *zip(("Lee", "Kim"), hours, strict=True)):
            (book[title] if title in book else book.create_sheet(title)).append(row)
    asking = {"documents": [library.put("hours.xlsx", saved(book)).id]}
    _, answer = library.ask("Total hours?", model=planning(plan("sum", of="hours")), **asking)
    assert ("**33**" in opening(answer), answer.table.rows) == (True, (("Autumn", "30"), ("Spring", "3")))
    _, answer = library.ask("Total hours in spring?", model=planning(plan("sum", of="hours")), **asking)
    assert "**3**" in opening(answer)


def test_a_sheet_with_a_column_for_each_year_is_read_as_a_statement(library):
    sheet = library.put("accounts.csv", "Item,2022,2023\nSales,200,250\nWages,80,90\n")
    model = planning(do("percent_change", "Sales | 2022", "Sales | 2023"))
    _, answer = library.ask("How much did sales grow?", model=model, documents=[sheet.id])
    assert answer.text.startswith("The change is **25")


def test_an_agent_without_the_tool_runs_no_query(library, workspace):
    sheet, model = library.put("shipments.csv", SHIPMENTS), ScriptedModel("Lund Freight took S-1.", kinds=["remark"])
    reader = workspace.agents.save(library.owner, AgentSpec("", "Reader", "", ("search_knowledge",)))
    _, answer = library.ask("Who took S-1?", model=model, documents=[sheet.id], agent=reader.id)
    assert (answer.text.startswith("Lund Freight"), queries_of(answer.tools)) == (True, [])


def table_of(titles, rows):
    shape, cells = for_sql([Sheet("", *as_stored(titles, rows))])
    return shape.columns, cells.values


@pytest.mark.parametrize("host", [None, "a server"])
def test_the_grammar_allows_no_condition_that_the_question_does_not_state(host):
    columns, cells = table_of(["Name", "Group", "Pay"], [[f"P{n}", "AB"[n % 2], f"1,{n:03}"] for n in range(159)])
    question, schemas = "How many in A get over 1,100, such as P17?", []
    model = SimpleNamespace(
        host=host, decide=lambda _, schema, stop: schemas.append(schema) or Decision(json.dumps(plan("count")))
    )
    write_plan(model, Asked(question), columns, ties_of(question, columns, cells), threading.Event())
    conditions = ["group_ is A", "pay > 1100", "name is P17", "pay > 2000", "name is P18", "name has get", "age > 1100"]
    allowed = [jsonschema.Draft202012Validator(schemas[0]).is_valid(plan("count", each)) for each in conditions]
    assert allowed == [True, True, True, False, False, False, False]


def test_a_word_of_several_values_cannot_be_narrowed_to_one_of_them():
    columns, cells = table_of(["Town"], [["Bergen, Norway"], ["Oslo, Norway"], ["Lund, Sweden"]] * 3)
    conditions = set(map(str, ties_of("How many are in Norway?", columns, cells).conditions))
    assert {"town has Norway", "town is Lund, Sweden"} <= conditions
    assert "town is Oslo, Norway" not in conditions


def test_places_and_plurals_are_no_units_of_their_own():
    columns, _ = table_of(["Place", "Stay"], [["1st", "1 day"], ["2nd", "3 days"], ["3rd", "4 Days"]])
    assert [each.units_in for each in columns] == ["", ""]


WORDS = st.lists(st.sampled_from(["Öl", "o'Neil", "the", "3.5", "北京", "red", "Reds", "%", "x_y"]), max_size=4).map(
    " ".join
)


@given(st.lists(WORDS, min_size=2, max_size=6), WORDS)
def test_whatever_is_found_is_in_a_cell_and_in_the_question(texts, question):
    columns, cells = table_of(["Key", "Text"], [[f"k{at}", f"a {text}"] for at, text in enumerate(texts)])
    for each in (each for each in ties_of(question, columns, cells).conditions if each.is_found):
        assert question[slice(*each.span)]
        assert any(cell in each.values or has_words(cell, each.values[0]) for cell in cells[each.column.name])
