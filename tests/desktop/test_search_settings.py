"""Setting up search from the window."""

from stillroom.desktop.settings.search import SearchCard
from stillroom.encoders.profile import EmbedderChoice
from stillroom.knowledge.search.options import Preset, Reranker, SearchOptions


def test_the_settings_page_changes_how_searches_run(person):
    workspace, user = person.workspace, person.view.backend.user
    card = person.open_settings("Search and scans").findChild(SearchCard)
    person.wait(lambda: card.advanced.controls["vector_weight"].get())
    person.click("Advanced search settings")
    card.usual.controls["preset"].setCurrentIndex(2)
    card.advanced.controls["reranker"].setCurrentIndex(3)
    person.wait(lambda: workspace.finder.options(user) == SearchOptions(Preset.BROAD, reranker=Reranker.COHERE))
    card.key.setText("k-123")
    person.click("Save key")
    card.advanced.controls["stemming"].click()
    person.wait(lambda: workspace.preferences(user).secrets.get("cohere") == "k-123")
    person.wait(lambda: not workspace.indexing.stemming(user))
    assert card.key.text() == ""


def test_a_source_in_another_language_is_offered_the_multilingual_model(person, tmp_path):
    text = "Der Mieter zahlt die Miete monatlich im Voraus, und er muss die Wohnung stets pfleglich behandeln lassen."
    (tmp_path / "miete.txt").write_text(text)
    person.drop(tmp_path / "miete.txt")
    person.wait_until_ready(1)
    page = person.view.show_library()
    person.wait_to_see("not in English")
    person.workspace.switches.set_vault_mode(person.view.backend.user, True)
    person.click("Use the multilingual model")
    person.wait_to_see("nothing may use the network")

    person.click("Source settings")
    page.form.embedder.model.setCurrentIndex(2)
    assert page.form.embedder.other.isVisible()
    person.qtbot.wait(50)
    assert person.window.minimumSizeHint().height() < 700
    page.form.embedder.other.setText("not a model")
    person.click("Save")
    person.wait_to_see("is no embedder")
    assert page.source.embedder == EmbedderChoice()
