"""What holds for the chunks of any document."""

import itertools
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stillroom.encoders.catalogue import ENGLISH
from stillroom.encoders.tokens import Tokens
from stillroom.extract.extraction import Extraction
from stillroom.knowledge.ingest.chunking import Chunker, embedding_text
from stillroom.knowledge.records import Chunking, Method

LIMIT = ENGLISH.max_tokens - 2

runs = st.tuples(st.text(max_size=30) | st.sampled_from(["A word. ", "字", "x", "1,2|\n"]), st.integers(1, 400))
texts = st.lists(runs.map(lambda run: run[0] * run[1]), max_size=3).map("".join)
blocks = st.lists(st.tuples(st.sampled_from(["heading", "paragraph", "table", "page"]), texts), max_size=8)


@pytest.fixture(scope="module")
def tokens(models_folder):
    return Tokens(models_folder / ENGLISH.id / "tokenizer.json")


def cut(tokens, extraction, *settings):
    list(extraction.finish())
    return list(filter(None, Chunker(tokens.count, LIMIT, Chunking(*settings)).chunks(extraction)))


@given(blocks=blocks, method=st.sampled_from(Method), sizes=st.sampled_from([(1024, 100), (512, 50), (100, 0)]))
def test_chunks_fit_keep_their_place_and_lose_nothing(tokens, blocks, method, sizes):
    extraction = Extraction()
    extraction.turn_to(1)
    for kind, text in blocks:
        extraction.turn_to(extraction.place.page + (kind == "page"))
        if kind == "heading":
            extraction.heading(text, 1)
        elif kind == "table":
            extraction.table(line.split("|") for line in text.split("\n"))
        else:
            extraction.paragraph(text)
    whole, chunks = extraction.text, cut(tokens, extraction, method, *sizes)
    assert extraction.text == whole

    assert "".join("".join(chunk.text[chunk.lead :] for chunk in chunks).split()) == "".join(whole.split())
    for chunk in chunks:
        own = chunk.text[chunk.lead :]
        end = chunk.start + len(own)
        touched = [b for b in extraction.blocks if b.start < end and chunk.start < b.start + len(b.text)]
        assert whole[chunk.start : end] == own
        assert {block.place for block in touched} == {chunk.place}
        fitted = own if touched[0].header else chunk.text  # Very long headers come on top.
        assert len(fitted) <= sizes[0]
        assert tokens.count(embedding_text(chunk.heading, fitted)) <= LIMIT


def test_each_section_is_a_chunk_with_its_heading_path(tokens):
    extraction = Extraction()
    extraction.heading("Lease", 1)
    for heading, text in (("Rent", "Monthly."), ("Pets", "No.")):
        extraction.heading(heading, 2)
        extraction.paragraph(text)
    assert [(chunk.heading, chunk.text) for chunk in cut(tokens, extraction)] == [
        ("Lease > Rent", "Lease\n\nRent\n\nMonthly."),
        ("Lease > Pets", "Pets\n\nNo."),
    ]


def test_a_long_paragraph_is_cut_between_sentences(tokens):
    extraction = Extraction()
    extraction.paragraph("The tenant shall keep the garden in good order. " * 60)
    chunks = cut(tokens, extraction)
    assert len(chunks) == 4
    assert all(c.text[c.lead :].startswith("The tenant") and c.text.endswith("order.") for c in chunks)


@pytest.mark.parametrize("settings", [(Method.STRUCTURAL, 1024, 100), (Method.FIXED, 512, 50), (Method.FIXED, 3000, 9)])
def test_a_chunk_begins_with_the_last_words_of_the_one_before(tokens, settings):
    extraction = Extraction()
    extraction.paragraph("The tenant shall keep the garden in good order. " * 200)
    method, size, overlap = settings
    for before, chunk in itertools.pairwise(cut(tokens, extraction, *settings)):
        assert before.text.endswith(f" {chunk.text[: chunk.lead].strip()}")
        assert overlap - 8 <= chunk.lead <= overlap
        assert size - (16 if method is Method.FIXED else size / 4) <= len(before.text) <= size


@pytest.mark.parametrize("method", Method)
def test_every_chunk_of_a_table_carries_its_headers_and_whole_rows(tokens, method):
    extraction = Extraction()
    extraction.table([["Client", "Fee"], *([f"Client {n}", str(n)] for n in range(300))])
    chunks = cut(tokens, extraction, method)
    assert len(chunks) > 3
    assert all(re.fullmatch(r"Client \| Fee(\nClient (\d+) \| \2)+", chunk.text) for chunk in chunks)


def test_the_embedder_reads_a_tables_words_and_years_but_not_its_figures():
    table = "Item | 2023 | 2022 | Code\nFuel | $1,204.5 | (3)% | B-12\n2021 | — | 7 | 4 vans"
    assert embedding_text("Costs", table) == "Costs\nItem, 2023, 2022, Code\nFuel, B-12\n2021, 4 vans"
    assert embedding_text("", "It costs 1,204.5 in all.") == "It costs 1,204.5 in all."
