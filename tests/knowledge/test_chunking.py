"""What holds for the chunks of any document."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stillroom.encoders import embedder
from stillroom.encoders.tokens import Tokens
from stillroom.extract.blocks import Extraction
from stillroom.knowledge.chunking import MAX_CHARACTERS, Chunker, embedding_text

LIMIT = embedder.MAX_TOKENS - 2

runs = st.tuples(st.text(max_size=30) | st.sampled_from(["A word. ", "字", "x", "1,2|\n"]), st.integers(1, 400))
texts = st.lists(runs.map(lambda run: run[0] * run[1]), max_size=3).map("".join)
blocks = st.lists(st.tuples(st.sampled_from(["heading", "paragraph", "table", "page"]), texts), max_size=8)


@pytest.fixture(scope="module")
def tokens(models_folder):
    return Tokens(models_folder / embedder.ID / "tokenizer.json")


@given(blocks=blocks)
def test_chunks_fit_keep_their_place_and_lose_nothing(tokens, blocks):
    extraction, page = Extraction(), 1
    for kind, text in blocks:
        page += kind == "page"
        if kind == "heading":
            extraction.heading(text, 1, page)
        elif kind == "table":
            extraction.table((line.split("|") for line in text.split("\n")), page)
        else:
            extraction.paragraph(text, page)
    whole = extraction.text
    chunks = list(Chunker(tokens.count, LIMIT).chunks(extraction))

    assert "".join("".join(chunk.text for chunk in chunks).split()) == "".join(whole.split())
    for chunk in chunks:
        end = chunk.start + len(chunk.text)
        assert whole[chunk.start : end] == chunk.text
        assert len(chunk.text) <= MAX_CHARACTERS
        assert tokens.count(embedding_text(chunk.heading, chunk.text)) <= LIMIT
        touched = [b for b in extraction.blocks if b.start < end and chunk.start < b.start + len(b.text)]
        assert {block.page for block in touched} == {chunk.page}


def test_each_section_is_a_chunk_with_its_heading_path(tokens):
    extraction = Extraction()
    extraction.heading("Lease", 1)
    for heading, text in (("Rent", "Monthly."), ("Pets", "No.")):
        extraction.heading(heading, 2)
        extraction.paragraph(text)
    assert [(chunk.heading, chunk.text) for chunk in Chunker(tokens.count, LIMIT).chunks(extraction)] == [
        ("Lease > Rent", "Lease\n\nRent\n\nMonthly."),
        ("Lease > Pets", "Pets\n\nNo."),
    ]


def test_a_long_paragraph_is_cut_between_sentences(tokens):
    extraction = Extraction()
    extraction.paragraph("The tenant shall keep the garden in good order. " * 60)
    chunks = list(Chunker(tokens.count, LIMIT).chunks(extraction))
    assert len(chunks) == 3
    assert all(chunk.text.startswith("The tenant") and chunk.text.endswith("order.") for chunk in chunks)
