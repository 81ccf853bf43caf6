"""A review's cells are filled once each, in the background, and follow their documents and columns."""

import threading
from dataclasses import replace

import pytest

from stillroom.core.column import Column, parsed_column
from stillroom.core.errors import Cancelled, InvalidInput, StillroomError
from stillroom.reviews.records import Run, State
from stillroom.workspace import Workspace
from tests.support.documents import pdf
from tests.support.library import wait_until
from tests.support.reviews import ENDS, PETS, RENT, Copyist, fill, lease, spot, state, values
from tests.support.scripted import ScriptedModel

LANDLORD = parsed_column("text:Who is the landlord?")


def test_each_cell_has_a_typed_value_or_says_why_not(review, library, workspace, owner):
    library.add(library.write("broken.pdf", b"%PDF-1.7"))
    fill(workspace)
    assert values(workspace) == {
        "alder.txt": ["EUR 900", "2027-03-01", "Yes"],
        "birch.txt": ["EUR 1,250", "2026-06-30", "No"],
        "broken.pdf": ["could not be read"] * 3,
        "cedar.txt": ["USD 700", "3/4/2028", "Yes"],
        "dune.txt": ["not found", "not found", "No"],
    }
    records = {(each["document"], each["kind"]): each for each in workspace.review_exports.records(owner, "Leases")}
    assert "may keep a dog" in records["alder.txt", "yes-no"]["quote"]
    assert records["birch.txt", "yes-no"]["quote"] is None
    assert "on that was found in birch.txt" in records["birch.txt", "yes-no"]["reason"]
    assert records["dune.txt", "amount"]["value"] is None
    assert records["cedar.txt", "date"]["verdict"] == records["broken.pdf", "date"]["verdict"] == "uncertain"


def test_a_value_that_is_not_in_the_document_is_marked(library, workspace, owner):
    library.put("lease.pdf", pdf([[("Parties", "The landlord is Quay Estates.")]]))
    workspace.reviews.create(owner, "Leases", ["Documents"], [LANDLORD])
    fill(workspace, ScriptedModel(arguments=[{"answer": "Harbour Homes"}]))
    (record,) = workspace.review_exports.records(owner, "Leases")
    assert (record["value"], record["state"], record["quote"]) == ("Harbour Homes", "to check", None)


def test_a_choice_is_held_to_its_options_and_a_list_cites_each_item(library, workspace, owner):
    library.put("lease.md", "# Repairs\n\nThe tenant repairs the roof.\n\n# Uses\n\nIt may be a shop, or an office.")
    columns = ["choice:Who repairs the roof? (landlord | tenant)", "list:What may the uses be?"]
    workspace.reviews.create(owner, "Leases", ["Documents"], list(map(parsed_column, columns)))
    model, schemas = ScriptedModel(arguments=[{"answer": "tenant"}, {"answer": ["a shop", "an office"]}]), []
    model.fill = lambda messages, schema, stop, own=model.fill: schemas.append(schema) or own(messages, schema, stop)
    fill(workspace, model)
    choice, listed = workspace.review_exports.records(owner, "Leases")
    assert schemas[0]["properties"]["answer"]["enum"] == ["landlord", "tenant", "not stated"]
    assert (choice["value"], choice["quote"]) == ("tenant", "The tenant repairs the roof.")
    assert (listed["value"], listed["quote"]) == ("a shop; an office", "It may be a shop, or an office.")


def test_an_amount_comes_from_its_cell_with_its_scale(library, workspace, owner):
    library.put("report.md", "Results (in millions)\n\n| | 2023 | 2022 |\n|---|---|---|\n| Revenue | $4,210 | $3,900 |")
    workspace.reviews.create(owner, "Leases", ["Documents"], [parsed_column("amount:What was the revenue in 2023?")])
    fill(workspace, ScriptedModel(arguments=[{"operation": "look_up", "of": ["Revenue | 2023"]}]))
    (record,) = workspace.review_exports.records(owner, "Leases")
    assert (record["value"], record["quote"]) == ("$4,210 million", "$4,210")


def test_it_goes_on_after_a_restart_and_repeats_no_cell(review, workspace, owner, folders):
    first, stop = Copyist(), threading.Event()
    workspace.models.open = lambda *_: first
    with pytest.raises(Cancelled):
        [progress.done == 6 and stop.set() for progress in workspace.filling.fill(owner, "Leases", stop)]
    workspace.close()
    with Workspace(folders) as again:
        second = fill(again)
        assert {name for name, _ in first.asked} == {"alder.txt", "birch.txt"}
        assert {name for name, _ in second.asked} == {"cedar.txt", "dune.txt"}
        assert fill(again).asked == []


def test_it_gives_way_to_a_question_and_can_be_paused(review, library, workspace, owner):
    def until_cancelled(stop):
        if len(model.asked) == 1:
            wait_until(stop.is_set)
            raise Cancelled
        workspace.reviews.set_run(owner, "Leases", Run.PAUSED)

    (thread := threading.Thread(target=fill, args=(workspace, model := Copyist(meanwhile=until_cancelled)))).start()
    wait_until(lambda: model.asked)
    assert library.ask("Who has the keys?", model=ScriptedModel("The porter."))[1].text.startswith("The porter")
    thread.join()
    assert model.asked == [("alder.txt", "How much is the rent")] * 2
    assert values(workspace)["alder.txt"] == ["EUR 900", "not read yet", "not read yet"]


def test_a_column_is_tried_on_three_documents_and_can_be_moved_and_removed(review, workspace, owner):
    fill(workspace)
    workspace.reviews.add_column(owner, "Leases", LANDLORD, on_trial=True)
    assert [name for name, _ in fill(workspace).asked] == ["alder.txt", "birch.txt", "cedar.txt"]
    workspace.reviews.fill_all(owner, "Leases")
    assert {name for name, _ in fill(workspace).asked} == {"dune.txt"}
    rent, _, _, landlord = workspace.reviews.table(owner, "Leases").columns
    workspace.reviews.move_column(owner, "Leases", landlord.id, 0)
    workspace.reviews.remove_column(owner, "Leases", rent.id)
    assert values(workspace)["alder.txt"] == ["Quay Estates", "2027-03-01", "Yes"]


def test_only_a_new_question_puts_a_columns_cells_out_of_date(review, workspace, owner):
    fill(workspace)
    id = spot(workspace, "alder.txt").column.id
    workspace.reviews.change_column(owner, "Leases", id, replace(RENT, title="Rent"))
    assert fill(workspace).asked == []
    workspace.reviews.change_column(owner, "Leases", id, replace(RENT, question="What is the monthly rent?"))
    assert state(workspace, "alder.txt") is State.OUTDATED
    assert {question for _, question in fill(workspace).asked} == {"What is the monthly rent"}


def test_a_new_document_gets_a_row_and_a_changed_one_keeps_its_own(review, library, workspace):
    fill(workspace)
    row = spot(workspace, "alder.txt").row.id
    library.add(library.write("alder.txt", lease("EUR 950")), library.write("elm.txt", lease("EUR 400")))
    assert (spot(workspace, "alder.txt").row.id, values(workspace)["alder.txt"][0]) == (row, "EUR 900")
    assert state(workspace, "alder.txt") is State.OUTDATED
    assert {name for name, _ in fill(workspace).asked} == {"alder.txt", "elm.txt"}
    assert [values(workspace)[name][0] for name in ("alder.txt", "elm.txt")] == ["EUR 950", "EUR 400"]


def test_a_review_of_chosen_documents_follows_them_and_takes_no_others(review, library, workspace, owner):
    workspace.reviews.create(owner, "Two", ["Documents"], [RENT], ["alder.txt", "cedar.txt"])
    library.add(library.write("alder.txt", lease("EUR 950")), library.write("elm.txt", lease("EUR 400")))
    fill(workspace, name="Two")
    assert values(workspace, "Two") == {"alder.txt": ["EUR 950"], "cedar.txt": ["USD 700"]}


def test_each_message_of_a_mailbox_is_read_by_itself(library, workspace, owner):
    def mailbox(*rents):
        head = "From x Mon Jan 1 00:00:00 2024\nFrom: ann@example.org\nSubject: Flat {0}\n\n"
        return "".join(f"{head.format(rent)}The rent is EUR {rent} a month.\n\n" for rent in rents)

    library.put("offers.mbox", mailbox(500, 600))
    workspace.reviews.create(owner, "Leases", ["Documents"], [RENT])
    fill(workspace)
    library.put("offers.mbox", mailbox(700, 500, 600))
    assert len(fill(workspace).asked) == 1
    assert values(workspace) == {f"offers.mbox / Flat {n}, ann@example.org": [f"EUR {n}"] for n in (500, 600, 700)}


def test_one_cell_that_fails_holds_up_no_other_and_is_tried_again(review, workspace):
    def fail_once(stop):
        if len(model.asked) == 1:
            raise StillroomError("The model crashed.")

    with pytest.raises(StillroomError, match=r"1 cell could not be filled\. The model crashed"):
        fill(workspace, model := Copyist(meanwhile=fail_once))
    assert values(workspace)["alder.txt"] == ["not read yet", "2027-03-01", "Yes"]
    assert len(fill(workspace).asked) == 1


def test_without_a_model_it_says_so(review, workspace, owner):
    with pytest.raises(StillroomError, match="needs a chat model"):
        list(workspace.filling.fill(owner, "Leases", threading.Event()))


@pytest.mark.parametrize(
    ("name", "columns", "cause"),
    [
        ("leases", [RENT], "already a review named Leases"),
        ("New", [ENDS, PETS, ENDS], "Two columns ask"),
        ("New", [Column("choice", "Who pays?")], "ends in 2 to 30 options"),
        ("New", [Column("text", " ? ")], "needs a question"),
        ("New", [Column("money", "How much?")], "no kind of column"),
        ("New", [Column("text", f"What is {n}?") for n in range(101)], "at most 100 columns"),
    ],
)
def test_a_bad_review_is_refused_whole(review, workspace, owner, name, columns, cause):
    with pytest.raises(InvalidInput, match=cause):
        workspace.reviews.create(owner, name, ["Documents"], columns)
    assert [each.name for each in workspace.reviews.all(owner)] == ["Leases"]


def test_every_template_makes_a_review_and_users_save_their_own(review, workspace, owner):
    templates = workspace.review_templates
    templates.save(owner, "My leases", [RENT, PETS])
    for template in templates.all(owner):
        workspace.reviews.create(owner, f"By {template.name}", ["Documents"], template.columns)
    assert len(workspace.reviews.all(owner)) == 7
    assert templates.find(owner, "contracts").name == "Commercial contracts"
    assert templates.find(owner, "leases").name == "Leases"
    assert templates.find(owner, "my-leases").columns == (RENT, PETS)
    templates.delete(owner, "My leases")
    with pytest.raises(InvalidInput, match="Only your own"):
        templates.delete(owner, "Leases")


@pytest.mark.model
def test_the_command_line_fills_a_review_with_a_real_model(stillroom, library, small_model):
    library.put("alder.txt", lease("EUR 900"))
    library.workspace.switches.set_vault_mode(library.owner, True)
    columns = ["--column", "text:Who is the landlord?", "--column", str(PETS)]
    stillroom("review", "create", "One", "--source", "Documents", "--model", small_model, *columns)
    landlord, pets = stillroom("review", "show", "One", "--json").rows
    assert (landlord["document"], landlord["column"], landlord["verified"]) == ("alder.txt", LANDLORD.question, False)
    assert "Quay Estates" in landlord["value"]
    assert "The landlord is Quay Estates." in landlord["quote"]
    assert pets["value"] == "Yes"
    assert stillroom("review", "list", "--json").rows[0]["due"] == 0
    stillroom("review", "resume", "One", "--model", small_model)
    stillroom("review", "delete", "One")
    assert "no review" in stillroom("review", "show", "One", status=1).stderr
