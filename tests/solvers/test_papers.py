"""Questions on papers, with a scripted model."""

import pytest

from stillroom.agent.assessment import Standing, assess
from stillroom.agent.events import Outcome
from tests.support.papers import write_papers
from tests.support.reports import choosing, do
from tests.support.scripted import ScriptedModel

RESULTS = """# Results

| Method | Cars | Birds |
|---|---|---|
| Nearest (Roos et al., 2011) | 51.0 | 40.5 |
| Forest | 62.5 | 48.0 |

Table 1: Accuracy on the training set.

| Method | Cars | Birds |
|---|---|---|
| Nearest (Roos et al., 2011) | 43.5 | 31.0 |
| Forest | 55.0 | 39.5 |

Table 2: Accuracy on the test set.
"""


@pytest.fixture
def shelf(library):
    library.add(*write_papers(library))
    return library


@pytest.mark.parametrize("named", ["Lee et al. (2019)", "the protein folding paper", "Lee et al."])
def test_a_paper_is_named_by_its_authors_or_its_subject_and_its_abstract_answers(shelf, named):
    """Scenario 58."""
    model = ScriptedModel("Sparse networks predict protein folding as well as dense ones.", kinds=["name"])
    _, answer = shelf.ask(f"What does {named} find?", model=model)
    assert [each.name for each in answer.documents] == ["1041.pdf"]
    assert "We find that sparse networks" in model.prompts[-1][-1].content
    assert answer.citations[0].place.startswith("Lee et al. (2019), 1041.pdf, page 1")


def test_a_paper_that_is_not_there_is_not_answered_from_another(shelf):
    _, answer = shelf.ask("What does Okoye et al. (2015) find?", model=ScriptedModel(kinds=["name"]))
    assert answer.outcome is Outcome.NOT_FOUND
    assert "is not among your documents" in answer.text
    assert answer.citations[0].quote == "Okoye et al. (2015) found that dense networks need 40 days of training."


def test_what_a_paper_reports_of_others_is_not_passed_as_its_own(shelf):
    model = ScriptedModel("Dense networks need 40 days of training.", kinds=["number"])
    _, answer = shelf.ask("How many days of training did Lee et al. (2019) need?", model=model)
    assert "of other work" in assess(answer).reason


def test_a_paragraph_cites_each_paper_by_author_and_year_and_code_makes_its_bibliography(shelf, tmp_path):
    """Scenario 59."""
    first = "Lee et al. (2019) find that sparse networks predict protein folding as well as dense ones."
    model = ScriptedModel(f"{first} Graph networks locate the binding sites of a protein.", kinds=["draft"])
    model.odds = [[0, 1]]  # If the request's words seem to name one paper, it is still about the field.
    chat, answer = shelf.ask("Write a related-work paragraph on networks for proteins", model=model)
    assert "salt" not in model.prompts[-1][-1].content
    assert answer.coverage.searched >= 2
    assert (
        answer.text
        == f"{first[:-1]} [1]. Graph networks locate the binding sites of a protein (Roos and Marsh, 2021) [2]."
    )
    for name in ("cited.bib", "memo.md"):
        shelf.workspace.chat_exports.write(shelf.owner, chat, tmp_path / name)
    assert "@article{lee2019," in (tmp_path / "cited.bib").read_text()
    assert "Roos, Dana; Marsh, Eli" in (tmp_path / "memo.md").read_text().partition("Bibliography")[2]


def test_a_paragraph_on_chosen_papers_is_written_from_the_abstract_of_each(shelf):
    model = ScriptedModel("Oduya et al. measure how quickly rain washes salt from coastal soil.", kinds=["draft"])
    shelf.ask("Write a related-work paragraph", model=model, documents=["1042.pdf", "1043.pdf"])
    headings = [line for line in model.prompts[-1][-1].content.splitlines() if line.startswith("From ")]
    assert headings == ["From Roos and Marsh (2021):", "From Oduya et al. (n.d.):"]


@pytest.mark.parametrize("kind", ["name", "number"])
def test_a_slow_model_is_shown_only_the_table_whose_cell_is_named_under_its_own_caption(library, kind):
    library.put("results.md", RESULTS)
    model = choosing(do("look_up", "Nearest | Birds"))
    model.kinds, model.reading_speed = [kind], 40
    _, answer = library.ask("What is the test accuracy of Nearest on Birds?", model=model)
    assert answer.text.startswith("**31.0** [1]")
    assert "training" not in model.argument_prompts[-1]


@pytest.mark.model
def test_an_answer_that_something_is_not_mentioned_is_never_confirmed(checking_library):
    checking_library.put("study.md", "On the test set, Forest outperforms Nearest by 11% in precision.")
    model = ScriptedModel("The recall of Forest on the test set is not explicitly mentioned.", kinds=["name"])
    _, answer = checking_library.ask("What is the recall of Forest on the test set?", model=model)
    assert assess(answer).standing is not Standing.CONFIRMED
