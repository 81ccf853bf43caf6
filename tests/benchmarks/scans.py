"""Phrases found in scans and the time that they take, beside Tesseract as PyMuPDF runs it.

python -m tests.benchmarks.scans DATA TESSDATA

TESSDATA is a folder with the `eng` and `chi_sim` files of `tessdata_fast`.
"""

import json
import sys
import time
from pathlib import Path

import pymupdf

from stillroom.extract.extraction import Extraction
from stillroom.extract.job import Job
from stillroom.extract.reading import extract
from tests.support.reading import squeezed


def by_stillroom(path):
    list(extract(path.name, path.read_bytes(), extraction := Extraction(Job())))
    return extraction.text


def by_tesseract(path, tessdata):
    with pymupdf.open(path) as file, pymupdf.open(stream=file.convert_to_pdf()) as pages:
        options = {"language": "eng+chi_sim", "dpi": 300, "full": True, "tessdata": tessdata}
        return "".join(page.get_text(textpage=page.get_textpage_ocr(**options)) for page in pages)


def main(data, tessdata):
    folder = Path(data, "documents")
    rows = map(json.loads, (folder / "expected.jsonl").read_text("utf-8").splitlines())
    scans = {folder / row["file"]: row["phrases"] for row in rows if row.get("ocr")}
    pages = sum(pymupdf.open(path).page_count for path in scans)
    for name, read in {"Stillroom": by_stillroom, "Tesseract": lambda path: by_tesseract(path, tessdata)}.items():
        started = time.monotonic()
        texts = {path: squeezed(read(path)) for path in scans}
        found = [squeezed(phrase) in texts[path] for path, phrases in scans.items() for phrase in phrases]
        seconds = (time.monotonic() - started) / pages
        print(f"{name}: {sum(found)} of {len(found)} phrases in {pages} pages, at {seconds:.1f} s a page")


if __name__ == "__main__":
    main(*sys.argv[1:])
