"""Which documents a question is about."""

import pytest

from stillroom.agent.events import Exchange, Outcome
from stillroom.core.errors import NotFound
from stillroom.solvers.library import READ_CLAUSES
from stillroom.solvers.question import OpenPage
from stillroom.tools.tool import Caller
from stillroom.workspace import Workspace
from tests.support.contracts import add_contracts, contract
from tests.support.documents import pdf
from tests.support.scripted import ScriptedModel

ALDER, BIRCHWOOD, CORVID = (f"{party} distribution agreement.txt" for party in ("Alder", "Birchwood", "Corvid"))
HOLIDAYS = "# Staff handbook\n\nEach employee has 28 days of paid holiday a year, and asks their manager for them."


@pytest.fixture
def library(library):
    add_contracts(library, 3)
    return library


def read(model):
    return model.prompts[-1][-1].content


def names(answer):
    return [each.name for each in answer.documents]


@pytest.mark.parametrize(
    "question",
    [
        "When must invoices be paid under the Corvid distribution agreement?",
        "when must invoices be paid under the corvid distribution agreement",
        "In Corvid's contract, when must invoices be paid?",
    ],
)
def test_a_named_document_is_searched_alone_and_without_its_name(library, question):
    _, answer = library.ask(question, model=(model := ScriptedModel("Within 26 days.")))
    assert names(answer) == [CORVID]
    assert {passage.document for passage in answer.passages} == {CORVID}
    assert "within 26 days" in read(model)
    assert "corvid" not in answer.tools[-1].result["topic"].lower()
    assert answer.coverage.searched == 1


def test_a_party_finds_a_document_whose_name_says_nothing(library):
    library.put("scan0042.txt", contract("Wrenfield"))
    _, answer = library.ask("When must invoices to Wrenfield be paid?", model=ScriptedModel("Within 29 days."))
    assert names(answer) == ["scan0042.txt"]


def test_a_term_of_the_named_document_names_no_other(library):
    library.put("Marlow Group handbook.md", HOLIDAYS)
    question = "When must the Group pay invoices under the Corvid distribution agreement?"
    assert names(library.ask(question, model=ScriptedModel("Within 26 days."))[1]) == [CORVID]


def test_a_word_that_is_in_a_name_by_chance_narrows_nothing(library):
    library.put("holiday party menu.md", "There will be soup.")
    library.put("handbook.md", HOLIDAYS)
    _, answer = library.ask("How many days of holiday do we get?", model=ScriptedModel("28 days of paid holiday."))
    assert names(answer) == ["handbook.md"]


def test_a_year_tells_named_documents_apart_and_names_none_by_itself(library):
    for year, days in ((2023, 25), (2024, 28)):
        library.put(f"staff handbook {year}.md", HOLIDAYS.replace("28", str(days)))
    library.put("accounts.md", "The revenue in 2023 was 8.5 million.")
    assert names(library.ask("What holiday does the 2023 handbook give?")[1]) == ["staff handbook 2023.md"]
    _, answer = library.ask("What was the revenue in 2023?", model=ScriptedModel("The revenue was 8.5 million."))
    assert names(answer) == ["accounts.md"]


def test_an_amendment_that_speaks_of_the_named_document_is_read_too(library):
    library.put("letter.txt", "The Corvid distribution agreement is amended: invoices must be paid within 60 days.")
    question = "When must invoices be paid under the Corvid distribution agreement?"
    library.ask(question, model=(model := ScriptedModel("Within 60 days.")))
    assert "within 60 days" in read(model)
    assert "Alder" not in read(model)


def test_a_follow_up_stays_with_its_contract_although_another_has_the_clause(library):
    """Scenario 28."""
    add_contracts(library, 10)
    model = ScriptedModel("Within 25 days.", kinds=["number", "yes or no"])
    chat, _ = library.ask("When must invoices be paid under the Alder distribution agreement?", model=model)
    _, answer = library.ask("Can it be terminated for convenience?", chat=chat, model=model)
    assert answer.outcome is Outcome.NOT_FOUND
    assert answer.text.startswith(f"No clause on that was found in {ALDER}.")
    assert {citation.passage.document for citation in answer.citations} == {ALDER}
    assert "45 days" not in model.judged[-1]
    _, answer = library.ask("And the stock?", chat=chat, model=ScriptedModel("400 units."))
    assert names(answer) == [ALDER]


def test_a_follow_up_leaves_for_a_named_document_or_a_new_topic(library):
    library.put("handbook.md", HOLIDAYS)
    model = ScriptedModel("Within 25 days.", "Within 26 days.", "400 units.", "28 days of paid holiday.")
    chat, _ = library.ask("When must invoices be paid under the Alder distribution agreement?", model=model)
    assert names(library.ask("And for Corvid?", chat=chat, model=model)[1]) == [CORVID]
    assert "within 26 days" in read(model)
    assert names(library.ask("What stock does the distribution agreement ask for?", chat=chat, model=model)[1]) == [
        CORVID
    ]
    assert names(library.ask("How much paid holiday has an employee?", chat=chat, model=model)[1]) == ["handbook.md"]


def test_without_a_saved_chat_the_earlier_question_names_the_document(library, workspace, owner):
    workspace.models.open = lambda *_: ScriptedModel("400 units.")
    history = [Exchange("Who is the maker in the Corvid distribution agreement?", "Corvid Ltd.")]
    *_, finished = workspace.chat.reply(Caller(owner), "What stock must be kept?", history, None)
    assert names(finished.answer) == [CORVID]


def test_if_several_fit_equally_the_user_is_asked_unless_all_are_meant(library):
    _, answer = library.ask("When does the distribution agreement end?", model=ScriptedModel())
    assert answer.outcome is Outcome.UNCLEAR
    assert sorted(names(answer)) == [ALDER, BIRCHWOOD, CORVID]
    _, answer = library.ask("When do the distribution agreements end?", model=ScriptedModel("After two years."))
    assert answer.outcome is Outcome.ANSWERED
    assert sorted(names(answer)) == [ALDER, BIRCHWOOD, CORVID]


def test_a_chat_keeps_its_chosen_documents_and_their_loss_does_not_widen_it(library, workspace, owner, folders):
    chat, answer = library.ask("When must invoices be paid?", documents=[BIRCHWOOD], model=ScriptedModel("In 29 days."))
    assert {passage.document for call in answer.tools for passage in call.citations} == {BIRCHWOOD}
    with Workspace(folders) as again:
        assert again.conversations.get(owner, chat).document_ids == (answer.documents[0].id,)
    assert names(library.ask("What stock does Alder ask for?", chat=chat)[1]) == [BIRCHWOOD]
    workspace.documents.delete(owner, BIRCHWOOD)
    _, answer = library.ask("When must invoices be paid?", chat=chat)
    assert answer.outcome is Outcome.FAILED
    assert "Choose again" in answer.notice
    assert "Birchwood" not in str(workspace.conversations.turns(owner, chat))
    assert library.ask("When must invoices be paid?", chat=chat, documents=[])[1].citations
    with pytest.raises(NotFound):
        library.ask("When?", documents=["no such.pdf"])


def test_a_question_waits_for_a_chosen_document_that_has_just_been_added(library):
    (receipt,) = library.submit(library.write("handbook.md", HOLIDAYS))
    assert "28 days" in library.ask("How much paid holiday is there?", documents=[receipt.document_id])[1].text


def test_the_open_page_is_explained(library):
    """Scenario 30."""
    pages = [[("Fees", "The fee is 90 euros.")], [("Keys", "Lost keys are replaced at cost.")]]
    page = OpenPage(library.put("rules.pdf", pdf(pages)).id, 2)
    model = ScriptedModel("Lost keys are replaced at cost.", kinds=["this page"])
    _, answer = library.ask("Explain the page I have open in plain English", open_page=page, model=model)
    assert [citation.passage.place for citation in answer.citations] == ["rules.pdf, page 2"]
    assert "90 euros" not in read(model)


def test_the_lookups_keep_to_the_agent_and_the_ticked_sources(library, workspace, owner):
    arguments = {"documentId": ALDER, "opening": True}
    assert workspace.toolbox.call(Caller(owner), READ_CLAUSES, arguments).citations
    for caller in (Caller(owner, may_use=lambda tool: False), Caller(owner, sources=list)):
        result = workspace.toolbox.call(caller, READ_CLAUSES, arguments)
        assert result.status != "ok"
        assert not result.citations
