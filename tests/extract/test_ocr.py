"""Scans and pictures, with the real OCR models."""

import threading
from pathlib import Path

import pymupdf
import pytest
from PIL import Image

from stillroom.core.errors import StillroomError
from stillroom.extract.ocr.languages import Languages
from stillroom.extract.ocr.scan import Scan
from stillroom.network.gate import Network
from tests.support.reading import picture, read, saved, scanned

LINES = ("The deposit is returned within", "21 days of the last inspection.")


def words(extraction):
    return " ".join(extraction.text.split())


@pytest.mark.parametrize("angle", [0, 90, 180, 270, 3])
def test_a_picture_is_read_whichever_way_up_it_is(angle):
    image = picture(*LINES).rotate(angle, Image.Resampling.BICUBIC, expand=True, fillcolor="white")
    assert words(read("a.png", saved(image, format="PNG"))) == " ".join(LINES)


def test_chinese_and_japanese_need_no_further_language():
    lines = ("租金每月支付一次", "租約期滿後歸還押金", "家賃は毎月支払います")
    assert "".join(read("a.jpg", saved(picture(*lines, font="cjk"), format="JPEG")).text.split()) == "".join(lines)


def test_each_frame_of_a_tiff_is_a_page():
    first, second = (picture(line).convert("1", dither=None) for line in LINES)
    extraction = read("fax.TIF", saved(first, format="TIFF", save_all=True, append_images=[second]))
    assert [(block.place.page, block.text) for block in extraction.blocks] == list(enumerate(LINES, 1))


def test_a_scanned_page_after_a_typed_cover_is_searchable_and_its_words_have_places(library, workspace, owner):
    """Scenario 2."""
    cover = pymupdf.open()
    cover.new_page().insert_text((72, 72), "Cover sheet")
    document = library.put("lease.pdf", scanned(picture(*LINES), cover).tobytes())
    assert [(hit.page, document.warning) for hit in library.search("inspection", top_k=1)] == [(2, None)]
    (left, top, right, bottom) = dict(workspace.documents.scans(owner, document.id)["", 2].words)["deposit"]
    start, end = (20 + pymupdf.get_text_length(text, fontsize=13) for text in ("The ", "The deposit"))
    assert (left, right) == pytest.approx((start, end), abs=5)
    assert top < 25 < bottom


def test_a_stamp_on_a_scan_does_not_hide_it_and_a_garbled_layer_is_replaced():
    document = scanned(picture(*LINES), scanned(picture(*LINES)))
    document[0].insert_text((200, 78), "ACME-000123", fontsize=8)
    document[1].insert_text((20, 30), "Tbe dep0sit is r~turned w!thin", render_mode=3)
    assert words(read("a.pdf", document.tobytes())) == " ".join([*LINES, "ACME-000123", *LINES])


def test_a_page_is_recognised_only_once():
    data = saved(picture(*LINES), format="PNG")
    stored = {key: Scan.from_json(scan.to_json()) for key, scan in read("a.png", data).job.new_scans.items()}
    again = read("a.png", data, scans=stored)
    assert (words(again), again.job.new_scans) == (" ".join(LINES), {})


def test_korean_is_owned_up_to_until_it_is_installed(tmp_path):
    if not Path("/usr/share/tesseract-ocr/5/tessdata/kor.traineddata").exists():
        pytest.skip("Debian's tesseract-ocr-kor is not installed")
    lines = ("Lease 2024", "보증금은 계약이 끝나면 반환합니다", "임대료는 매월 말일에 지급합니다")
    data, languages = saved(picture(*lines, font="cjk"), format="PNG"), Languages(tmp_path, Network())
    before = read("a.png", data, languages=languages.folder)
    assert before.warning.startswith("Some text on page 1 could not be made out.")
    languages.install("Korean")
    after = read("a.png", data, languages=languages.folder, scans=before.job.new_scans)
    assert ("".join(after.text.split()), after.warning) == ("".join("".join(lines).split()), None)


def test_a_downloaded_language_is_checked_and_vault_mode_stops_it(workspace, owner, web, tmp_path, monkeypatch):
    monkeypatch.setenv("TESSDATA_PREFIX", str(tmp_path))
    languages = workspace.languages
    languages.folder, languages.address = tmp_path / "ocr", f"{web.url}/"
    web.pages["/eng.traineddata"] = ("application/octet-stream", b"something else")
    with pytest.raises(StillroomError, match="did not match its hash"):
        languages.install("kor", threading.Event())
    workspace.switches.set_vault_mode(owner, True)
    with pytest.raises(StillroomError, match="Vault Mode"):
        languages.install("kor")
    assert (len(web.requests), any(languages.offered().values())) == (1, False)
