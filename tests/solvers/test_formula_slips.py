"""A model has found the right table, and slips in what it does with it."""

import pytest

from stillroom.solvers.doubts import UNUSED
from tests.support.reports import NORCROFT, choosing, do

SALES = """# Sales

| | 2023 | 2022 |
|---|---|---|
| Vans | $500 | $450 |
| Trailers | 300 | 950 |
| Total hire | 800 | 1,400 |

Loans:

| | Amount owed | Interest |
|---|---|---|
| Loan repaid in 2026 | $120 | $6 |
| Loan repaid in 2029 | 310 | 19 |
| All loans | 430 | 25 |

Use of the fleet:

| | 2023 | 2022 |
|---|---|---|
| Days on hire | 81% | 77% |
| Average age of vans | 4 | 3 |
"""
AMOUNT, PERCENT, AVERAGE, NAME = ([0.9 if at == own else 0.03 for at in range(4)] for own in range(4))
YEARS = ("Inventories | 2021", "Inventories | 2022")


@pytest.fixture
def ask(library):
    library.put("Norcroft results.md", NORCROFT)
    library.put("Sales.md", SALES)

    def ask(question, document, *formulas, wanted=AMOUNT):
        model = choosing(*formulas)
        model.odds = lambda _: wanted
        answer = library.ask(question, model=model, documents=[document])[1]
        assert not model.arguments
        return answer

    return ask


@pytest.mark.parametrize(
    ("wanted", "first", "second", "opening"),
    [
        (PERCENT, do("change", *YEARS), do("percent_change", *YEARS), "The change is **20.0%**"),
        (AVERAGE, do("look_up", *YEARS), do("average", *YEARS), "The average is **$550 million**"),
        (NAME, do("look_up", YEARS[0]), do("lowest", *YEARS), "The lowest is **2021**"),
    ],
)
def test_the_model_chooses_again_if_it_is_sure_that_another_result_is_wanted(ask, wanted, first, second, opening):
    assert ask("Inventories?", "Norcroft results.md", first, second, wanted=wanted).text.startswith(opening)


@pytest.mark.parametrize(
    ("wanted", "cell"),
    [(PERCENT, "Days on hire | 2023"), (AVERAGE, "Average age of vans | 2023"), ([0.3, 0.7, 0, 0], "Vans | 2023")],
)
def test_a_ready_made_figure_or_an_unsure_second_reading_changes_nothing(ask, wanted, cell):
    answer = ask(f"{cell.partition(' |')[0]} in 2023?", "Sales.md", do("look_up", cell), wanted=wanted)
    assert answer.calculation.formula.operation == "look_up"


def test_the_first_formula_is_marked_if_the_model_finds_no_better(ask):
    answer = ask("Vans in 2023?", "Sales.md", do("look_up", "Vans | 2023"), do("none"), wanted=PERCENT)
    assert (answer.text[:8], answer.marks[0].word) == ("**$500**", "not confirmed")


@pytest.mark.parametrize("dash", "-\u2011\u2012\u2013\u2014\u2015\u2212\uff0d")
def test_any_dash_is_nil(library, ask, dash):
    library.put("Boats.md", f"| | 2023 | 2022 |\n|---|---|---|\n| Boats | {dash} | $70 |\n| Oars | $5 | $6 |")
    answer = ask("How did boats move?", "Boats.md", do("change", "Boats | 2022", "Boats | 2023"))
    assert answer.text.startswith("The change is **−$70**")


def test_a_ranking_keeps_to_the_year_asked_and_leaves_out_the_total(ask):
    formula = do("highest", "Total hire | 2023", "Trailers | 2022", "Vans | 2023")
    answer = ask("Which vehicles brought the most hire in 2023?", "Sales.md", formula)
    assert answer.text.startswith("The highest is **Vans** ($500).")


def test_a_total_that_is_ranked_among_other_things_stays(ask):
    formula = do("highest", "Total hire | 2023", "Vans | 2023")
    assert ask("Total hire or vans, in 2023?", "Sales.md", formula).text.startswith("The highest is **Total hire**")


def test_a_row_without_a_year_is_marked_if_another_has_the_year_asked(ask):
    answer = ask("What is owed on the one of 2029?", "Sales.md", do("look_up", "All loans | Amount owed"))
    assert answer.marks[0].word == "not confirmed"
    assert "You may mean:\n\n- $310: Loan repaid in 2029, Amount owed" in answer.text


@pytest.mark.parametrize(
    ("question", "formula", "reason"),
    [
        ("Inventories of 2022 times 40?", do("look_up", YEARS[1]), UNUSED),
        ("Inventories of 2022 times 40?", do("product", YEARS[1], "40"), ""),
        ("Inventories summed over the first 2 years?", do("sum", *YEARS), ""),
        ("Net sales for the twelve months of 2022?", do("look_up", "Net sales | Twelve months ended 2022"), ""),
    ],
)
def test_a_number_of_the_question_that_goes_unused_is_marked(ask, question, formula, reason):
    assert ask(question, "Norcroft results.md", formula).marks[0].reason == reason


def test_one_cell_is_no_sum(ask):
    answer = ask("Total hire in 2023?", "Sales.md", do("sum", "Total hire | 2023", "Total hire | 2023"))
    assert answer.text.startswith("**$800** [1]: Total hire, 2023")
