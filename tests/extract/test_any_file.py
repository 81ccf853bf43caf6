"""What holds for every format: how it is chosen, its limits, and damage."""

import json
import random

import pytest
from PIL import Image

from stillroom.core.errors import StillroomError
from stillroom.extract import job
from stillroom.extract.office.legacy import find_libreoffice
from tests.support.documents import pdf, word
from tests.support.reading import read, saved, squeezed, zipped

DOCX = word(lambda document: document.add_paragraph("Words"))


@pytest.mark.parametrize(
    ("name", "data", "kind"),
    [
        ("scan0001", pdf(), "PDF"),
        ("a.txt", pdf(), "PDF"),
        ("a.doc", DOCX, "DOCX"),
        ("a.zip", DOCX, "DOCX"),
        ("a.xls", b"<html><table><tr><td>1", "HTML"),
        ("Makefile", b"all: words", "Text"),
        ("a.html", b"<b>words</b>", "HTML"),
        ("a.md", b"<html>as text", "Markdown"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_content_decides_before_the_name(name, data, kind):
    assert read(name, data).about.kind == kind


def nested(depth):
    return zipped({"a.zip": nested(depth - 1)} if depth else {"a.txt": "words"})


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.pdf", b"%PDF-1.7 nothing", "damaged"),
        ("a.docx", b"PK\x03\x04", "damaged"),
        ("a.xlsx", b"words", "damaged"),
        ("a.png", b"\x89PNG\r\n\x1a\n", "damaged"),
        ("a.txt", b"", "empty"),
        ("a.txt", b" \n", "no text"),
        ("a.txt", bytes(range(256)) * 8, "not text"),
        ("a.exe", bytes(range(256)) * 8, "not a kind"),
        ("a.html", b"<div>" * 1000 + b"deep", "nested"),
        ("a.json", b"[" * 100_000, "nested"),
        ("a.rtf", b"{\\rtf1" + b"{" * 1000, "nested"),
        ("a.zip", nested(6), "more than 5 files deep"),
        ("a.png", saved(Image.new("1", (16_000, 16_000)), format="PNG"), "256,000,000 pixels"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_names_its_cause(name, data, cause):
    with pytest.raises(StillroomError, match=cause):
        read(name, data)


def test_expansion_is_counted_across_nested_archives_before_anything_is_unpacked(monkeypatch):
    monkeypatch.setattr(job, "MAX_EXPANDED_BYTES", 3_000_000)
    inner = zipped({"a.txt": "word " * 400_000})
    assert read("a.zip", zipped({"1.zip": inner})).text.endswith("word")
    with pytest.raises(StillroomError, match="expands to more than 3 MB"):
        read("a.zip", zipped({"1.zip": inner, "2.zip": inner}))


def test_xml_cannot_read_another_file(tmp_path):
    (secret := tmp_path / "secret").write_text("hush")
    content = f'<!DOCTYPE d [<!ENTITY e SYSTEM "{secret.as_uri()}">]><d><body><text><p>Words &e;</p></text></body></d>'
    data = zipped({"mimetype": "application/vnd.oasis.opendocument.text", "content.xml": content})
    assert read("a.odt", data).text == "Words &e;"


@pytest.mark.parametrize(
    "data",
    [DOCX, zipped({"a.docx": DOCX}), rb"{\rtf1{\fonttbl{\f0 A;}}\trowd a\cell\row b\par}"],
    ids=["docx", "zip", "rtf"],
)
def test_damage_anywhere_is_a_named_error_and_no_crash(data):
    chance, failures = random.Random(0), 0
    for _ in range(40):
        damaged = bytearray(data[: chance.choice([len(data), chance.randrange(1, len(data))])])
        damaged[chance.randrange(len(damaged))] = chance.randrange(256)
        try:
            read("a", bytes(damaged))
        except StillroomError:
            failures += 1
    assert failures
    assert read("a", data).text


def test_real_files_give_the_phrases_that_a_person_sees(test_data):
    folder, missed = test_data / "documents", []
    for case in map(json.loads, (folder / "expected.jsonl").read_text(encoding="utf-8").splitlines()):
        if case.get("ocr") or (case["file"].endswith(".doc") and not find_libreoffice()):
            continue
        text = squeezed(read(case["file"], (folder / case["file"]).read_bytes(), password=case.get("password")).text)
        missed += [phrase for phrase in case["phrases"] if squeezed(phrase) not in text]
        missed += [word for word in case.get("deleted", []) if word in text]
    assert missed == []
