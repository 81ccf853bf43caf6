"""Read a file's bytes in this process, and build the files that readers are tested on."""

import io
import re
import unicodedata
import zipfile

import pymupdf
from PIL import Image

from stillroom.extract.block import Kind
from stillroom.extract.extraction import Extraction
from stillroom.extract.job import Job
from stillroom.extract.reading import extract


def read(name, data, **job):
    list(extract(name, data.encode() if isinstance(data, str) else data, extraction := Extraction(Job(**job))))
    return extraction


def texts(extraction):
    return [block.text for block in extraction.blocks]


def squeezed(text):
    """Without the spacing and the table rules in which readers may differ."""
    return re.sub(r"[\s|]+", "", unicodedata.normalize("NFKC", text))


def tables(extraction):
    return [block for block in extraction.blocks if block.kind is Kind.TABLE]


def saved(document, **options):
    """For anything with a `save` that takes a file."""
    document.save(output := io.BytesIO(), **options)
    return output.getvalue()


def zipped(files):
    with zipfile.ZipFile(output := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return output.getvalue()


def placed(*pieces, **options):
    """A PDF page with each (left, baseline, text), written in that order."""
    with pymupdf.open() as document:
        page = document.new_page()
        for left, baseline, text in pieces:
            page.insert_text((left, baseline), text, **{"fontsize": 10} | options)
        return document.tobytes()


def picture(*lines, font="helv"):
    """The first line's baseline is 90 pixels down, and it starts 60 from the left."""
    with pymupdf.open() as document:
        page = document.new_page(width=300, height=40 + 22 * len(lines))
        writer = pymupdf.TextWriter(page.rect)
        for number, line in enumerate(lines):
            writer.append((20, 30 + 22 * number), line, pymupdf.Font(font), 13)
        writer.write_text(page)
        return Image.open(io.BytesIO(page.get_pixmap(matrix=pymupdf.Matrix(3, 3)).tobytes()))


def scanned(image, document=None):
    """Add a page that is only this picture."""
    document = pymupdf.open() if document is None else document
    page = document.new_page(width=image.width / 3, height=image.height / 3)
    page.insert_image(page.rect, stream=saved(image, format="PNG"))
    return document
