"""From an empty library: see papers by their authors, correct one, write a paragraph, and export its BibTeX."""

from PySide6.QtWidgets import QFileDialog

from tests.support.papers import write_papers
from tests.support.scripted import ScriptedModel

PARAGRAPH = (
    "Lee et al. (2019) find that sparse networks predict protein folding as well as dense ones."
    " Roos and Marsh (2022) show that graph networks locate the binding sites of a protein."
)
FROM_ZOTERO = "@article{x, title = {Binding sites from graph networks}, year = {2022}}"


def test_a_researchers_day(person, library, tmp_path, monkeypatch):
    person.drop(*write_papers(library))
    person.wait_until_ready(3)
    table = person.view.show_library().table

    def listed():
        return sorted(each.cited_as for each in table.rows.items)

    person.wait(lambda: listed() == ["Lee et al. (2019)", "Oduya et al. (n.d.)", "Roos and Marsh (2021)"])
    table.select({each.id for each in table.rows.items if each.name == "1043.pdf"})
    person.open_tab("Details")
    person.wait(lambda: person.text_of("Title") == "Salt in Coastal Soil")
    person.fill({"Year": "2020"})
    person.click("Save the details")
    person.wait_to_see("Saved.")
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(library.write("mine.bib", FROM_ZOTERO)), ""))
    person.click("Import references")
    person.wait_to_see("Updated the details of 1 document.")
    person.wait(lambda: listed() == ["Lee et al. (2019)", "Oduya et al. (2020)", "Roos and Marsh (2022)"])

    person.click("New chat")
    person.script(ScriptedModel(PARAGRAPH, kinds=["draft"]))
    person.ask("Write a related-work paragraph on networks for proteins")
    person.click("[2]")
    person.wait_to_see("Roos and Marsh (2022), 1042.pdf")
    exported = person.export("Export as BibTeX…", tmp_path / "cited.bib", monkeypatch).decode()
    assert [line for line in exported.splitlines() if line.startswith("@")] == [
        "@article{lee2019,",
        "@inproceedings{roos2022,",
    ]
