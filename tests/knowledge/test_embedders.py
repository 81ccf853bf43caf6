"""Embedders chosen for each source, with the real models."""

import importlib.util
import shutil
import threading
from dataclasses import replace

import pytest

from stillroom.core.errors import InvalidInput, StillroomError
from stillroom.encoders.catalogue import ENGLISH, MULTILINGUAL, RERANKER
from stillroom.encoders.closeness import as_matrix
from stillroom.encoders.files import OnnxFiles
from stillroom.encoders.profile import Distance, EmbedderChoice
from stillroom.knowledge.search.options import Mode
from stillroom.network.gate import Network
from stillroom.network.hub import Hub
from stillroom.workspace import Workspace
from tests.support.documents import LEASE
from tests.support.library import Library

NOTICE = "The tenant may end the lease by giving three months of written notice."
GERMAN = "Der Mieter zahlt die Miete monatlich im Voraus, und er muss die Wohnung stets pfleglich behandeln lassen."
has_extra = importlib.util.find_spec("sentence_transformers") is not None


def use(library, choice, source="Documents"):
    workspace, owner = library.workspace, library.owner
    list(workspace.documents.wait(owner, source, workspace.indexing.set_embedder(owner, source, choice)))


@pytest.mark.model
def test_a_french_question_finds_the_notice_clause_of_an_english_lease(full_library):
    """Scenario 9, beside a source with another embedder."""
    full_library.put("lease.md", f"# Rent\nThe rent is 900 a month.\n# Ending\n{NOTICE}\n# Pets\nCats are allowed.")
    full_library.put("menu.txt", "The canteen serves lentil soup on Fridays.", source="Other")
    use(full_library, EmbedderChoice("multilingual"))
    assert NOTICE in full_library.search("Quel préavis faut-il donner pour résilier le bail ?", top_k=0)[0].text
    assert full_library.search("What is for lunch?", Mode.VECTOR)[0].document == "menu.txt"


@pytest.mark.model
def test_a_swapped_model_of_the_same_size_is_noticed_and_never_mixed_in(full_library, folders, tmp_path):
    """Scenario 11."""
    installed = full_library.workspace.folders.models
    full_library.workspace.embedders.ready(EmbedderChoice("multilingual"), threading.Event())
    own = replace(folders, home=tmp_path / "swapped", models=shutil.copytree(folders.models, tmp_path / "models"))
    with Workspace(own) as workspace:
        Library(workspace, tmp_path).put("old.txt", "Cats are allowed.")
    ours, other = OnnxFiles(ENGLISH, own.models, None), OnnxFiles(MULTILINGUAL, installed, None)
    shutil.copytree(other.weights.parent, ours.weights.parent, dirs_exist_ok=True)  # It may be in two files.
    shutil.copy(other.weights, ours.weights)
    shutil.copy(other.tokenizer, ours.tokenizer)
    with Workspace(own) as workspace:
        library = Library(workspace, tmp_path)
        library.put("new.txt", "Dogs are allowed.")
        found = workspace.search.find(library.owner, "allowed")
        assert {hit.document: hit.similarity is None for hit in found.passages} == {"old.txt": True, "new.txt": False}
        assert "Rebuild its index" in found.notices[0]
        list(
            workspace.documents.wait(library.owner, "Documents", workspace.indexing.rebuild(library.owner, "Documents"))
        )
        assert workspace.search.find(library.owner, "allowed").notices == []
        assert library.search("kitten", Mode.VECTOR)[0].document == "old.txt"


def test_a_document_is_embedded_again_if_its_embedder_changes_part_way(library, workspace, owner, monkeypatch):
    embed, store, other = workspace.embedder.embed, workspace.sources.stores[0], EmbedderChoice(passage_prefix="x: ")
    source = workspace.sources.create(owner, "Documents")
    monkeypatch.setattr(
        workspace.embedder, "embed", lambda *given: store.set_embedder(source.id, other) or embed(*given)
    )
    document = library.put("long.md", "".join(f"# Part {n}\nIt has {n} lines.\n" for n in range(400)))
    counts = [store.database.value(f"SELECT count(*) FROM vectors_{space}") for space in (1, 2)]
    assert counts == [0, document.chunks]


@pytest.mark.parametrize("distance", [Distance.L2, Distance.INNER_PRODUCT])
def test_each_distance_gives_the_same_scores_for_unit_vectors(library, distance):
    library.put("lease.md", LEASE)
    before = [hit.score for hit in library.search("kitten", Mode.VECTOR)]
    use(library, EmbedderChoice(distance=distance))
    assert [hit.score for hit in library.search("kitten", Mode.VECTOR)] == pytest.approx(before, abs=1e-4)


def test_the_multilingual_model_is_suggested_only_for_other_languages(library, workspace, owner):
    library.put("lease.txt", f"{NOTICE} The landlord then returns the deposit within a month.")
    library.put("figures.csv", "year;sum\n" + "2020;17\n" * 30)
    library.put("miete.txt", GERMAN, source="Verträge")
    assert [workspace.indexing.suggests_multilingual(owner, name) for name in ("Documents", "Verträge")] == [
        False,
        True,
    ]


def test_an_embedder_that_cannot_be_had_changes_nothing(library, workspace, owner, tmp_path):
    library.put("lease.md", LEASE)
    with pytest.raises(InvalidInput, match="is no embedder"):
        use(library, EmbedderChoice("../up/and/out"))
    with pytest.raises(
        StillroomError, match="has no modules" if has_extra else "needs the sentence-transformers extra"
    ):
        use(library, EmbedderChoice(str(tmp_path)))
    assert workspace.sources.find(owner, "Documents").embedder == EmbedderChoice()


def test_the_publishers_onnx_file_is_preferred_to_converting(hub, tmp_path):
    for name in ("tokenizer.json", "model_quint8_avx2.onnx"):
        hub.publish(name, name.encode())
    files = OnnxFiles(RERANKER, tmp_path, Hub(Network()))
    list(files.install(threading.Event()))
    assert files.weights.read_bytes() == b"model_quint8_avx2.onnx"


@pytest.mark.model
@pytest.mark.transformers
@pytest.mark.skipif(not has_extra, reason="needs the transformers extra")
class TestSentenceTransformers:
    @pytest.mark.parametrize(
        ("built_in", "original"),
        [("english", "sentence-transformers/all-MiniLM-L6-v2"), ("multilingual", MULTILINGUAL.repository)],
    )
    def test_both_back_ends_give_matching_vectors(self, full_library, built_in, original):
        embedders = (
            full_library.workspace.embedders.ready(EmbedderChoice(m), threading.Event()) for m in (built_in, original)
        )
        ours, theirs = (as_matrix(embedder.embed([NOTICE, GERMAN, "Rent", NOTICE * 30])) for embedder in embedders)
        assert ((ours * theirs).sum(axis=1) / (theirs**2).sum(axis=1) ** 0.5).min() > 0.97

    def test_a_model_whose_cosines_are_all_high_does_not_drown_another(self, full_library):
        full_library.put("menu.txt", "The canteen serves lentil soup on Fridays.", source="Other")
        full_library.put("lease.md", LEASE)
        use(full_library, EmbedderChoice("intfloat/e5-small-v2", "query: ", "passage: "), "Other")
        assert full_library.search("Can I keep a kitten?", Mode.VECTOR)[0].document == "lease.md"
        assert full_library.search("What is for lunch?", Mode.VECTOR)[0].document == "menu.txt"


def test_a_repeated_text_is_embedded_once_until_something_is_deleted(library, workspace, owner, monkeypatch):
    document, embedder, sent = library.put("a.txt", "A note."), workspace.embedder, []
    call = embedder._worker.call

    def noting(method, *arguments, **options):
        sent.extend(arguments[0] if method == "embed" else ())
        return call(method, *arguments, **options)

    monkeypatch.setattr(embedder._worker, "call", noting)
    fog, rain, again = embedder.embed(["fog", "rain", "fog"])
    assert fog == again != rain
    assert (embedder.embed(["rain", "fog"]), sent) == ([rain, fog], ["fog", "rain"])
    workspace.documents.delete(owner, document.id)
    assert (embedder.embed(["fog"]), sent[2:]) == ([fog], ["fog"])
