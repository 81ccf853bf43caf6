"""Figures and calculations, with a scripted model that chooses the cells."""

import io
import re
from decimal import Decimal

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from stillroom.chat.export.workbook import as_xlsx
from stillroom.chat.recalculating import swap_input
from stillroom.core.calculation import Calculation, Figure, Operation, Term
from stillroom.evidence.figures.arithmetic import CannotCalculate, value_of
from stillroom.evidence.figures.notation import for_a_spreadsheet, rounded
from stillroom.evidence.figures.wording import told
from tests.support.reports import FERRIS, NORCROFT, choosing, do
from tests.support.scripted import ScriptedModel

GROWTH = "By what percentage did inventories grow in the Norcroft results?"
LATEST = do("look_up", "Inventories | 2023")
INVENTORIES = do("percent_change", "Inventories | 2023", "Inventories | 2022")


@pytest.fixture
def library(library):
    library.put("Norcroft results.md", NORCROFT)
    library.put("Ferris results.md", FERRIS)
    return library


def cited_cells(answer):
    return [each.passage.text[start:end] for each in answer.citations for start, end in each.spans]


def test_a_year_is_told_from_its_quarter_also_in_a_follow_up(library):
    """Scenario 36."""
    cell = "Diluted earnings per share | Twelve months ended {}".format
    model = choosing(do("look_up", cell(2023)), do("look_up", cell(2022)))
    chat, answer = library.ask("What was EPS for the twelve months of 2023 in the Norcroft results?", model=model)
    assert answer.flagged_text == "**$2.40** [1]: Diluted earnings per share, Twelve months ended 2023."
    assert cited_cells(answer) == ["$2.40"]
    _, answer = library.ask("and the year before?", chat=chat, model=model)
    assert answer.flagged_text.startswith("**$2.15** [1]")
    assert cell(2023) in model.argument_prompts[-1].partition("Question 1")[2]
    assert "2.40" not in model.argument_prompts[-1]


def test_growth_runs_forward_and_cites_both_cells(library):
    """Scenario 37."""
    _, answer = library.ask(GROWTH, model=choosing(INVENTORIES))
    assert answer.flagged_text.split("\n\n") == [
        "The change is **10.0%**, from 2022 to 2023 (Inventories).",
        "(660 − 600) ÷ 600 × 100 = 10.0%",
        "- $600 million: Inventories, 2022 [1]\n- $660 million: Inventories, 2023 [1]",
    ]
    assert cited_cells(answer) == ["$660", "$600"]


def test_two_filings_are_each_looked_up_and_both_shown(library):
    """Scenario 38."""
    norcroft = (f"Norcroft results: {row} | Twelve months ended 2023" for row in ("Gross profit", "Net sales"))
    ferris = (f"Ferris results: {row} | 2023" for row in ("Gross profit", "Net sales"))
    model = choosing(do("highest", do("percent_of", *norcroft), do("percent_of", *ferris)))
    _, answer = library.ask(
        "Which had the higher gross margin on sales, Norcroft results or Ferris results?", model=model
    )
    assert answer.text.startswith("The highest is **Ferris results.md, 2023** (45.00%).")
    assert "1,684 ÷ 4,210 × 100 = 40.0%" in answer.text
    assert {each.passage.document for each in answer.citations} == {"Norcroft results.md", "Ferris results.md"}


def test_a_question_on_another_document_is_not_given_the_earlier_figure(library):
    chat, _ = library.ask("What were inventories in the Norcroft results?", model=choosing(LATEST))
    model = choosing(LATEST, do("look_up", "Net sales | 2023"))
    _, answer = library.ask("What were net sales in the Ferris results in 2023?", model=model, chat=chat)
    assert answer.text.startswith("**$800,000 thousand**")


@pytest.mark.parametrize(
    ("question", "document"),
    [("What is the sum?", "Norcroft results.md"), ("What is the insured sum?", "Policy.md")],
)
def test_one_word_that_is_only_elsewhere_does_not_lead_a_follow_up_away(library, question, document):
    library.put("Policy.md", "What is the sum? The insured sum is EUR 5,000.")
    chat, _ = library.ask("What were inventories in the Norcroft results?", model=choosing(LATEST))
    model = choosing(do("none"))
    model.replies = ["It is EUR 5,000."]
    _, answer = library.ask(question, model=model, chat=chat)
    assert answer.passages[0].document == document


@pytest.mark.parametrize(
    ("question", "cell", "word"),
    [
        ("And the deposit?", "Goodwill | 2023", "not confirmed"),
        ("And goodwill?", "Goodwill | 2023", ""),
        ("And a year earlier?", "Inventories | 2022", ""),
    ],
)
def test_a_follow_up_is_marked_if_it_turns_to_a_row_that_it_does_not_name(library, question, cell, word):
    model = choosing(LATEST, do("look_up", cell))
    chat, _ = library.ask("What were inventories in the Norcroft results?", model=model)
    assert (library.ask(question, model=model, chat=chat)[1].marks[0].word or "") == word


def test_the_day_of_a_period_stays_with_its_month():
    ends = {"52 Weeks Ended March 4, 2022": 80, "52 Weeks Ended March 3, 2023": 90}
    terms = tuple(Term.of(Figure(str(n), label="Sales", column=column)) for column, n in ends.items())
    text = told(Calculation(Term(Operation.CHANGE, terms))).text
    assert "from March 4, 2022 to March 3, 2023 (Sales, 52 Weeks Ended)" in text


def test_a_follow_up_builds_on_the_result_before(library):
    change = do("change", "Inventories | 2021", "Inventories | 2022")
    model = choosing(change, do("percent_of", "answer 1", "Inventories | 2021"))
    chat, _ = library.ask("How did inventories move from 2021 to 2022 in the Norcroft results?", model=model)
    model.plans = [["calculator"]]
    _, answer = library.ask("what is that as a percentage?", chat=chat, model=model)
    assert "(600 − 500) ÷ 500 × 100 = 20.0%" in answer.text


def test_a_follow_up_builds_on_an_amount_that_was_answered_in_prose(library):
    chat, _ = library.ask(
        "What was the Leeds plant sold for, in the Norcroft results?",
        model=ScriptedModel("We sold the Leeds plant for €45 million."),
    )
    _, answer = library.ask(
        "What is that times 3?", chat=chat, model=(model := choosing(do("product", "€45 million", "3")))
    )
    assert "€45 million" in model.argument_prompts[0].partition("Question 1")[2]
    assert "**€135 million**" in answer.text


@pytest.mark.parametrize(("odds", "word"), [(None, ""), (0.9, ""), (0.1, "not confirmed")])
def test_a_choice_with_low_odds_is_marked(library, odds, word):
    (model := choosing(INVENTORIES)).odds_of_decisions = odds
    assert (library.ask(GROWTH, model=model)[1].marks[0].word or "") == word


@pytest.mark.parametrize(
    ("formula", "opening"),
    [
        (do("sum", "Inventories | 2023", "$0.2 billion"), "The sum is **$860 million**"),
        (do("sum", "Goodwill | 2023", "Goodwill | 2022", "Goodwill | 2021"), "The sum is **$18 million**"),
        (do("yearly_growth", "Inventories | 2021", "Inventories | 2023"), "The compound growth is **14.89%** a year"),
        (do("above", "550", *(f"Inventories | {n}" for n in (2021, 2022))), "1 of the 2 is above 550: **2022**"),
        (do("sum", "Inventories | 2023", "€45 million"), "That cannot be worked out. The figures are in different"),
        (do("ratio", "Goodwill | 2023", "Goodwill | 2022"), "That cannot be worked out. That would be a division"),
    ],
)
def test_scales_signs_and_units(library, formula, opening):
    question = "Inventories, goodwill, the plant and the depot in the Norcroft results, against 550?"
    _, answer = library.ask(question, model=choosing(formula))
    assert answer.text.startswith(opening)
    assert answer.marks[0].word or "cannot" not in opening


def test_a_cell_of_another_year_is_marked_and_the_candidates_are_shown(library):
    model = choosing(do("look_up", "Inventories | 2023"))
    _, answer = library.ask("What were inventories in 2021 in the Norcroft results?", model=model)
    assert answer.marks[0].word == "not confirmed"
    assert answer.text.endswith("You may mean:\n\n- $500 million: Inventories, 2021 [1]")


@pytest.mark.parametrize(
    ("question", "meant"),
    [
        ("What were inventories and goodwill together in 2021?", "$30 million: Goodwill, 2021"),
        ("By how much did inventories grow between 2021 and 2022?", "$600 million: Inventories, 2022"),
    ],
)
def test_a_row_or_a_year_that_was_asked_for_and_left_out_is_shown(library, question, meant):
    model = choosing(do("look_up", "Inventories | 2021"))
    _, answer = library.ask(question, model=model, documents=["Norcroft results.md"])
    assert "not among these figures" in answer.marks[0].reason
    assert answer.text.endswith(f"You may mean:\n\n- {meant} [1]")


DEPOTS = """# Depots

| | 2023 | 2022 | Change |
|---|---|---|---|
| Hire income | $900 | $700 | $200 |

Hire income came from these vehicles:

| | 2023 | 2022 |
|---|---|---|
| Vans (a) | $500 | $450 |
| Trailers | 400 | 250 |

Rates by the day:

| | 2022 | |
|---|---|---|
| | Least | Most |
| Spring | $41 | $52 |
| | 2023 | |
| | Least | Most |
| Spring | $44 | $58 |
"""


def test_a_column_of_changes_hides_no_other_table_and_a_total_taken_for_its_part_is_marked(library):
    library.put("Depots.md", DEPOTS)
    (model := choosing(do("change", "Hire income | 2022", "Hire income | 2023"))).reading_speed = 40
    _, answer = library.ask("What was the change in hire income from vans?", model=model, documents=["Depots.md"])
    assert "Vans (a)" in model.argument_prompts[0]
    assert answer.text.endswith("You may mean:\n\n- $500: Vans (a), 2023 [2]\n- $450: Vans (a), 2022 [2]")


def test_a_year_half_way_down_a_table_takes_the_place_of_the_one_above(library):
    library.put("Depots.md", DEPOTS)
    model = choosing(do("none"))
    model.replies = ["It is in the table."] * 2
    library.ask("What was the least rate by the day in spring?", model=model, documents=["Depots.md"])
    assert "Columns: 2022 Least; 2022 Most; 2023 Least; 2023 Most" in model.argument_prompts[0]


def test_each_of_a_list_of_years_is_looked_up_though_one_is_also_in_the_documents_name(library):
    library.put("Marlow accounts 2023.md", NORCROFT.replace("Norcroft", "Marlow"))
    model = choosing(do("look_up", "Inventories | 2023"))
    _, answer = library.ask("Inventories at the end of 2023, 2022 and 2021, from Marlow accounts 2023?", model=model)
    assert (cited_cells(answer), answer.marks[0].word or "") == (["$660", "$600", "$500"], "")


def test_a_follow_up_for_another_year_is_not_taken_for_a_timeline(library):
    model = choosing(LATEST, do("look_up", "Inventories | 2021"))
    chat, _ = library.ask("What were inventories in 2023 in the Norcroft results?", model=model)
    model.plans = [["make_timeline"]]
    _, answer = library.ask("and what happened in 2021?", chat=chat, model=model)
    assert (model.plans, cited_cells(answer)) == ([], ["$500"])


@pytest.mark.parametrize(("order", "reason"), [(1, ""), (-1, "The part is larger than the whole")])
def test_a_share_of_more_than_the_whole_is_marked(library, order, reason):
    model = choosing(do("percent_of", *["Gross profit | 2023", "Net sales | 2023"][::order]))
    _, answer = library.ask("Gross profit to net sales in 2023?", model=model, documents=["Ferris results.md"])
    assert answer.marks[0].reason.partition(".")[0] == reason


def test_a_row_is_found_under_another_name(library):
    rows = "".join(f"| Cost of depot {n} | {n} | {n + 1} |\n" for n in range(100, 300))
    library.put(
        "Depots.md", f"| | 2023 | 2022 |\n|---|---|---|\n{rows}| Purchases of property, plant and equipment | 7 | 8 |"
    )
    model = choosing(do("look_up", "Purchases of property, plant and equipment | 2023"))
    library.ask("What was capex in 2023?", model=model, documents=["Depots.md"])
    assert "Rows: Purchases of property" in model.argument_prompts[0]


@pytest.mark.parametrize(
    "formula", [do("none"), do("look_up", "€45 million"), do("look_up", "Inventories | 2023", "Goodwill | 2023")]
)
def test_what_no_cell_answers_is_read_as_prose(library, formula):
    model = ScriptedModel("It was sold.", kinds=["calculation"], arguments=[formula])
    assert library.ask("What became of the Leeds plant on the balance sheet?", model=model)[1].text.startswith(
        "It was sold"
    )


def test_a_table_that_has_no_word_of_the_question_is_not_shown_beside_a_sentence_that_has(library):
    model = choosing(do("difference", "€45 million", "€45 million"))
    model.replies = ["It was sold."]
    _, answer = library.ask("What did the Leeds plant fetch?", model=model, documents=["Norcroft results.md"])
    assert model.argument_prompts[0].startswith("Text: We sold the Leeds plant")
    assert answer.calculation is None


def test_a_change_in_percent_of_its_own_start_is_a_share_of_it(library):
    change = do("change", "Inventories | 2021", "Inventories | 2022")
    model = choosing(change, do("percent_change", "Inventories | 2021", "answer 1"))
    chat, _ = library.ask("How did inventories move from 2021 to 2022 in the Norcroft results?", model=model)
    assert "(600 − 500) ÷ 500 × 100 = 20.0%" in library.ask("and in percent?", chat=chat, model=model)[1].text


def test_a_change_between_figures_in_prose_runs_forward_in_time(library):
    library.put("Rent.md", "Our rent was $90 million and $60 million in 2023 and 2022, respectively.")
    model = choosing(do("change", "$90 million", "$60 million"))
    _, answer = library.ask("How did the rent change?", model=model, documents=["Rent.md"])
    assert answer.text.startswith("The change is **$30 million**, from 2022 to 2023")


def test_what_builds_on_a_marked_answer_is_marked(library):
    model = choosing(do("look_up", "Inventories | 2023"), do("ratio", "Inventories | 2023", "Inventories | 2022"))
    chat, _ = library.ask("What were inventories in 2021 in the Norcroft results?", model=model)
    _, answer = library.ask("and that against 2022?", chat=chat, model=model)
    assert answer.marks[0].reason == "It builds on an earlier answer that was marked."


def test_a_cell_gives_way_to_a_sentence_that_has_all_the_words_of_the_question(library):
    library.put("Notes.md", f"{FERRIS}\nNet sales are booked on delivery.")
    model = choosing(do("look_up", "Net sales | 2023"))
    model.replies = ["They are booked on delivery."]
    _, answer = library.ask("How are net sales booked?", model=model, documents=["Notes.md"])
    assert answer.text.startswith("They are booked on delivery")


def test_an_input_is_swapped_for_good_and_goes_with_its_document(library, workspace):
    chat, answer = library.ask(GROWTH, model=choosing(INVENTORIES))
    user, conversations, worked = workspace.user, workspace.conversations, answer.calculation
    (turn,) = conversations.turns(user, chat)
    other = next(each for each in worked.candidates if (each.label, each.column) == ("Inventories", "2021"))
    swap_input(conversations, user, chat, turn.id, worked.formula.figures[0], other)
    assert conversations.turns(user, chat)[0].answer.text.startswith("The change is **32.00%**, from 2021 to 2023")
    workspace.documents.delete(user, "Norcroft results.md")
    assert conversations.turns(user, chat)[0].answer.calculation is None


def test_the_workbook_has_a_live_formula_and_a_source_for_each_input(library):
    _, answer = library.ask(GROWTH, model=choosing(INVENTORIES))
    sheet = openpyxl.load_workbook(io.BytesIO(as_xlsx("=1+1", answer.calculation))).active
    rows = [row[:4] for row in sheet.iter_rows(min_row=4, values_only=True)]
    assert rows == [
        ("Inventories, 2022", 600, "$ million", "Norcroft results.md"),
        ("Inventories, 2023", 660, "$ million", "Norcroft results.md"),
        ("Percent change", "=(B5-B4)/ABS(B4)*100", "%", None),
    ]
    assert sheet["A1"].data_type == "s"


OF_TWO = ["change", "percent_change", "difference", "percent_of", "ratio", "product", "sum", "average"]
AMOUNTS = st.decimals(-99_999, 99_999, places=2).filter(bool).map(str)
FIGURES = st.builds(Figure, AMOUNTS, st.sampled_from([None, 0, 3, 6]), st.sampled_from(["", "$", "%"])).map(Term.of)


def applied(terms):
    return st.builds(Term, st.sampled_from(OF_TWO).map(Operation), st.tuples(terms, terms))


@given(applied(FIGURES | applied(FIGURES)))
def test_each_number_told_is_an_input_or_is_worked_out_from_them(formula):
    try:
        result = value_of(formula)
    except CannotCalculate:
        assert told(Calculation(formula)).marks[0].word
        return
    shown = for_a_spreadsheet(formula, lambda figure: f"({figure.amount})")
    assert eval(shown, {"ABS": abs}) == pytest.approx(float(result.amount), rel=1e-6, abs=1e-6)
    numbers = {
        Decimal(each.replace(",", "")) for each in re.findall(r"\d[\d,]*(?:\.\d+)?", told(Calculation(formula)).text)
    }
    known = {abs(Decimal(each.amount)) for each in formula.figures} | {abs(rounded(result).amount)}
    assert numbers <= known | {2, *(10**power for power in range(2, 15))}
