"""No reader of chats shows the words of a document that is deleted, or closed to the user."""

import pytest

from stillroom.access.rules import Level
from stillroom.chat.quotes import REMOVED, WITHHELD
from stillroom.tools.tool import Caller
from tests.storage.test_erasing import in_the_clear
from tests.support.scripted import ScriptedModel

SECRET, SAID = "98,765", "The settlement is EUR 98,765."
PARKING = "A parking space is EUR 40."


def talk(asker):
    """About the secret, then about something else, and then about the secret from memory."""
    chat, _ = asker.ask("How large is the settlement?", model=ScriptedModel(SAID))
    _, second = asker.ask("And parking?", chat=chat, model=ScriptedModel(PARKING))
    assert SECRET in str([call.arguments for call in second.tools])
    asker.ask("And parking with that?", chat=chat, model=ScriptedModel(f"{PARKING} With it comes 98,765."))
    return chat


def readers_that_show_it(asker, chat, tmp_path):
    workspace, user, model = asker.workspace, asker.owner, ScriptedModel(PARKING)
    workspace.chat_exports.write(user, chat, tmp_path / "chat.md", replace=True)
    seen = {
        "the chat": workspace.conversations.turns(user, chat),
        "an export": (tmp_path / "chat.md").read_text(encoding="utf-8"),
        "search_history": workspace.toolbox.call(Caller(user), "search_history", {"query": "settlement parking"}),
        "the sidebar": SECRET if workspace.conversations.all(user, SECRET) else "",
    }
    asker.ask("What is a parking space?", chat=chat, model=model)
    return {reader for reader, shown in (seen | {"the next prompt": model.prompts}).items() if SECRET in repr(shown)}


@pytest.fixture
def papers(library):
    library.put("settlement.txt", SAID, "Matters")
    library.put("parking.txt", PARKING, "Office")


def test_an_updated_document_is_not_a_deleted_one(library, workspace, owner, papers, tmp_path):
    chat = talk(library)
    library.put("settlement.txt", "The settlement is open.", "Matters")
    workspace.trash.empty(owner)
    assert workspace.conversations.remove_quotes(owner) == 0
    assert len(readers_that_show_it(library, chat, tmp_path)) == 5


@pytest.mark.parametrize("how", ["document", "later version", "source"])
def test_a_deletion_hides_it_at_once_and_can_be_made_final(library, workspace, owner, papers, tmp_path, how):
    chat = talk(library)
    if how == "later version":
        library.put("settlement.txt", "The settlement is open.", "Matters")
    workspace.sources.delete(owner, "Matters") if how == "source" else workspace.documents.delete(
        owner, "settlement.txt"
    )
    library.put("settlement.txt", "Another one of that name.", "Matters")
    assert readers_that_show_it(library, chat, tmp_path) == set()
    answers = [turn.answer for turn in workspace.conversations.turns(owner, chat)]
    assert [answer.text or answer.notice for answer in answers[:3]] == [REMOVED, f"{PARKING[:-1]} [1].", REMOVED]
    assert workspace.conversations.remove_quotes(owner) == 3
    assert SECRET.encode() not in in_the_clear(workspace.data.personal(owner))


def test_a_revoked_share_hides_it_until_it_is_shared_again(library, workspace, owner, join, papers, tmp_path):
    ann = join("ann")
    for source in ("Matters", "Office"):
        workspace.sharing.share(owner, source, "ann", Level.READ)
    chat = talk(ann)
    workspace.sharing.share(owner, "Matters", "ann", Level.NONE)
    library.put("settlement.txt", "The settlement is open.", "Matters")
    assert readers_that_show_it(ann, chat, tmp_path) == set()
    assert ann.workspace.conversations.remove_quotes(ann.owner) == 0
    workspace.sharing.share(owner, "Matters", "ann", Level.READ)
    assert SECRET in ann.workspace.conversations.turns(ann.owner, chat)[0].answer.text
    workspace.sharing.share(owner, "Matters", "ann", Level.NONE)
    workspace.sources.delete(owner, "Matters")
    assert readers_that_show_it(ann, chat, tmp_path) == set()


@pytest.mark.parametrize("then", ["nothing", "vault on", "leave"])
def test_what_a_team_has_revoked_stays_hidden_when_it_cannot_be_asked(firm, tmp_path, then):
    firm.admin.put("settlement.txt", SAID, "Matters")
    bob = firm.colleague("bob")
    bob.workspace.sources.create(bob.owner, "Office")
    bob.workspace.intake.add_text(bob.owner, "Office", "parking.txt", PARKING)
    list(bob.workspace.documents.wait(bob.owner, "Office", [bob.documents("Office")[0].id]))
    firm.share("Matters", "bob", Level.READ)
    chat = talk(bob)
    firm.share("Matters", "bob", Level.NONE)
    if then == "vault on":
        bob.workspace.switches.set_vault_mode(bob.owner, True)
    elif then == "leave":
        bob.workspace.team.leave(bob.owner)
    assert readers_that_show_it(bob, chat, tmp_path) == set()
    assert bob.workspace.conversations.turns(bob.owner, chat)[0].answer.notice == WITHHELD


def test_the_open_chat_loses_it_on_the_screen(library, workspace, owner, papers, person):
    person.script(ScriptedModel(SAID))
    person.ask("How large is the settlement?")
    person.workspace.documents.delete(owner, "settlement.txt")
    person.wait_to_see(REMOVED)
    assert SECRET not in repr([view.answer for view in person.chat.transcript.views])
    assert not person.sees(SECRET)
