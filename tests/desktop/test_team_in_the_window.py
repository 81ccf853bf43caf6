"""A team and a model server, from the window."""

import dataclasses

from stillroom.desktop.settings.team import TeamCard
from tests.support.documents import LEASE, pdf
from tests.support.model_server import CHAT
from tests.support.scripted import ScriptedModel

ADDRESS = "Team's address: postgresql://user:password@host/database"


def test_an_admin_founds_publishes_and_invites_and_a_colleague_cites_the_page(
    postgres_server, eager_team, library, person, open_window, folders, tmp_path
):
    document = library.put("agreement.pdf", pdf(), source="Contracts")
    card = person.open_settings("People").findChild(TeamCard)
    person.fill({ADDRESS: (url := postgres_server.new_database())})
    person.click("Join")
    person.wait(lambda: card.problem.isVisible())
    person.fill({ADDRESS: url})
    person.click("Create a team store")
    person.fill({"Colleague's name": "bob"})
    person.click("Add colleague")
    person.wait_to_see("Give this address to bob alone")
    invitation = person.text_of("The address that they join with")
    person.view.show_library().reveal(document)
    for name in ("Publish to the team", "Publish", "Let everyone read it"):
        person.click(name)

    bob = open_window(dataclasses.replace(folders, home=tmp_path / "bob"))
    bob.open_settings("People")
    bob.fill({ADDRESS: invitation})
    bob.click("Join")
    bob.wait_to_see("as bob, a member")
    bob.view.show_chat(None)
    bob.wait_until_ready(1)
    bob.script(ScriptedModel("The Supplier's total liability is limited to GBP 750,000."))
    assert bob.ask("What is the limit of liability?").answer.citations[0].passage.page == 3
    bob.workspace.switches.set_vault_mode(bob.view.backend.user, True)
    bob.wait_to_see("Team sources were left out. Vault Mode is on.")

    page = person.view.show_page("Audit")
    person.choose("Which log", "The team's server")
    person.wait(lambda: ("bob", "search") in [(each.user, each.action) for each in page.table.rows.items])


def test_a_remote_model_is_labelled_and_asks_before_it_reads_the_vault(library, person, imitation):
    library.workspace.sources.vault(library.owner)
    library.put("lease.md", LEASE, source="My vault")
    person.view.show_settings()
    person.fill({"Model server's address, such as http://server:8080/v1": imitation.url})
    person.click("Connect")
    person.wait_to_see("questions and passages go to a program on this computer")
    person.click("Use large")
    person.wait(lambda: getattr(person.workspace.models.current(library.owner), "id", None) == CHAT)
    person.view.show_chat(None)
    imitation.replies = [["The rent is EUR 1,275."]]
    person.send("How much is the rent?")
    person.wait_to_see("let the remote model on 127.0.0.1 read your vault")
    assert "1,275" not in imitation.received
    person.click("Allow once")
    assert person.answer().answer.text == "The rent is EUR 1,275 [1]."
