"""Questions on a mailbox, with a scripted model and the real claim checker where a mark matters."""

import pytest

from stillroom.agent.assessment import Standing, assess
from tests.support.mail import mbox, negotiation
from tests.support.scripted import ScriptedModel

AGREED = "What fee was agreed for the survey?"


@pytest.fixture
def inbox(library):
    library.put("inbox.mbox", mbox(negotiation()))
    return library


def answering(words):
    return ScriptedModel(words, kinds=["number"])


def test_the_later_fee_is_given_with_what_it_replaced_and_the_earlier_is_never_confirmed(inbox):
    """Scenario 54."""
    _, answer = inbox.ask(AGREED, model=(model := answering("The fee for the survey is now EUR 4,600.")))
    read = model.prompts[-1][-1].content
    assert read.index("Email from Bob Tan to Ann Roos on 2024-04-02") < read.index("on 2024-04-19")
    assert read.count("4,000") == 2
    assert answer.citations[0].passage.part_date == "2024-04-19"
    assert "> **Bob Tan, 2024-04-02:** Our fee for the survey is EUR 4,000." in answer.text.partition("Before that")[2]

    _, answer = inbox.ask(AGREED, model=answering("Our fee for the survey is EUR 4,000."))
    assert assess(answer).standing is Standing.CHECK
    assert "A later message" in assess(answer).reason
    assert "> **Bob Tan, 2024-04-19:** The site is larger" in answer.text


def test_a_proposal_is_cited_from_its_authors_message(inbox):
    """Scenario 55."""
    model = ScriptedModel("Eva Lund proposed to photograph the roof with a drone.", kinds=["name"], odds=[[0, 1]])
    (cited,) = inbox.ask("Who first proposed a drone?", model=model)[1].citations
    assert cited.place == "inbox.mbox, Message 4 (Eva Lund, 2024-04-22, “Method”)"


def test_lists_and_counts_are_made_by_code_and_keep_the_month(inbox):
    """Scenario 56. The model leaves the month out, and names one that was not asked for."""
    request = "List the mails from Ann in May 2024"
    model = ScriptedModel("Ann: sender | Zed: recipient", plans=[["list_messages"]], arguments=[{"query": request}])
    chat, answer = inbox.ask(request, model=model)
    assert answer.text.startswith("2 of 10 messages are from Ann, dated May 2024.")
    assert [row[0] for row in answer.table.rows] == ["2024-05-03", "2024-05-10"]
    assert len(answer.citations) == 2

    model = ScriptedModel("Ann: sender", plans=[["list_messages"]], arguments=[{"query": "How many did she send?"}])
    assert inbox.ask("How many did she send?", chat=chat, model=model)[1].text.startswith("5 of 10 messages")


@pytest.mark.parametrize(("year", "opening"), [(2024, "2 of 10"), (2023, "0 of 10")])
def test_a_month_keeps_the_year_that_the_model_has_dropped(inbox, year, opening):
    request = f"Count what Ann wrote during May {year}"
    model = ScriptedModel("Ann: sender | date: May", plans=[["list_messages"]], arguments=[{"query": request}])
    assert inbox.ask(request, model=model)[1].text.startswith(opening)


def test_a_timeline_has_its_events_in_order_each_cited_and_says_how_it_is_dated(inbox):
    """Scenario 57."""
    model = ScriptedModel(plans=[["make_timeline"]], arguments=[{"topic": "the broken gate"}])
    _, answer = inbox.ask("Make a timeline of the dispute over the broken gate", model=model)
    assert "make_timeline" in model.choices[0][1].options
    assert [(day, who, how) for day, who, _, how, _ in answer.table.rows] == [
        ("2024-05-01", "Ann Roos", "“last Wednesday”, written on 2024-05-03"),
        ("2024-05-06", "Bob Tan", "Sent that day"),
        ("2024-06-03", "Ann Roos", "“3 June”, written on 2024-05-10"),
    ]
    assert [each.quote for each in answer.citations] == [row[2] for row in answer.table.rows]


def test_a_timeline_without_events_says_so_and_leaves_the_request_to_the_documents(library):
    library.put("gate.txt", "The gate was broken by a lorry, and was mended by the landlord.")
    model = ScriptedModel("A lorry broke the gate.", plans=[["make_timeline"]], arguments=[{"topic": "gate"}])
    _, answer = library.ask("Make a timeline of the broken gate", model=model)
    assert "No dated event was found in the 1 passage" in answer.notice
    assert (answer.text, answer.table) == ("A lorry broke the gate [1].", None)


@pytest.mark.model
def test_a_figure_from_a_short_reply_is_not_contradicted_by_the_offer_that_it_replaces(checking_library):
    offer, accepted, changed = negotiation()[:3]
    changed.words = "Done. EUR 4,600 it is."
    checking_library.put("inbox.mbox", mbox([offer, accepted, changed]))
    _, answer = checking_library.ask(AGREED, model=answering("The fee for the survey is EUR 4,600."))
    assert answer.marks[0].word != "contradicted"
    assert answer.citations[0].passage.part_date == "2024-04-19"
