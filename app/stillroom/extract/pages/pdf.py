"""PDF: each page from its text layer, or by OCR where that is missing or garbled."""

import math
import re
from collections.abc import Iterator
from functools import partial

import pymupdf

from stillroom.core.bib_record import BibRecord
from stillroom.core.papers import REFERENCES
from stillroom.core.structure import Box
from stillroom.extract.block import Kind
from stillroom.extract.errors import NeedsPassword, Unreadable
from stillroom.extract.extraction import Extraction, Reading
from stillroom.extract.job import Job
from stillroom.extract.limits import MAX_PAGES
from stillroom.extract.lines import Line
from stillroom.extract.pages.front_page import record_on
from stillroom.extract.pages.garbled import is_garbled
from stillroom.extract.pages.layout import Layout, PageContent
from stillroom.extract.pages.layout_model import regions_on
from stillroom.extract.pages.pdf_forms import comments_on, with_form_values
from stillroom.extract.pages.pictures import as_paragraph, is_sizeable, picture_lines
from stillroom.extract.pages.scanning import MOST_PIXELS, Picture, Scanner, add_recognised, name_pages
from stillroom.extract.pages.text_layer import text_layer
from stillroom.extract.reading import extract_member

_DOTS_PER_INCH = 200
_FEWEST_PIXELS = 3_000_000
"""Some scanners state a page as far smaller than it was."""
_STAMP_CHARACTERS = 800
"""A scan may carry this much typed text: a header, a Bates number, a court's stamp."""
_SIZEABLE_SHARE, _BACKGROUND_SHARE = 0.03, 0.15
"""Of the page that a picture covers, and of a picture that typed text covers."""
_DRAWING_BYTES = 2000
"""A rule or a frame on a blank page takes fewer."""


def read(data: bytes, extraction: Extraction) -> Reading:
    with open_pdf(data, extraction.job) as document:
        about = document.metadata or {}
        when = re.sub(r"(?:D:)?(\d{4})(\d\d)(\d\d).*", r"\1-\2-\3", about.get("creationDate") or "")
        extraction.describe(about.get("title"), about.get("author"), when)
        extraction.about.pages = document.page_count
        layout, scanner, damaged = Layout(extraction), Scanner(extraction), []
        labelled, first, record = bool(document.get_page_labels()), len(extraction.blocks), None
        for number in range(1, document.page_count + 1):
            try:
                page = document[number - 1]
                extraction.turn_to(number, _label(page) if labelled else None)
                content = _content(page, scanner, extraction)
            except (RuntimeError, pymupdf.mupdf.FzErrorBase):
                damaged.append(number)
            else:
                record = record_on(content.directions) if number == 1 else record
                layout.add(content)
            yield
        layout.finish()
        if record:
            _take_for_a_paper(record, first, extraction)
        scanner.own_up()
        if document.xref_get_key(document.pdf_catalog(), "NeedsRendering")[1] == "true":
            extraction.warn(
                "It is a form that only Adobe's readers can show. Print it to a PDF from there, and add that."
            )
        if damaged:
            extraction.warn(f"It is damaged on {name_pages(damaged)}.")
        elif document.is_repaired and b"%%EOF" not in data[-2048:]:
            extraction.warn("The file is cut short, so part of it may be missing.")
        for index in range(document.embfile_count()):
            extraction.job.expand(max(0, (attached := document.embfile_info(index))["size"]))
            yield from extract_member(attached["filename"], partial(document.embfile_get, index), extraction)


def _take_for_a_paper(record: BibRecord, first_block: int, extraction: Extraction) -> None:
    extraction.describe(record.title, record.names)
    extraction.about.record, extraction.about.date = record, record.day_within(extraction.about.date)
    for block in extraction.blocks[first_block:]:
        if block.kind is Kind.PARAGRAPH and REFERENCES.fullmatch(block.text):  # Its type may be that of the text.
            block.kind = Kind.HEADING


def recognise_page(data: bytes, number: int, extraction: Extraction) -> None:
    with open_pdf(data, extraction.job) as document:
        add_recognised(number, partial(_picture, document[number - 1]), extraction)


def open_pdf(data: bytes, job: Job) -> pymupdf.Document:
    try:
        document = pymupdf.Document(stream=data, filetype="pdf")
    except (pymupdf.FileDataError, pymupdf.mupdf.FzErrorBase) as error:
        raise Unreadable("It is damaged, or is not a PDF.") from error
    if document.needs_pass:
        if not document.authenticate(job.password or ""):
            raise NeedsPassword.after_trying(job.password)
        job.used_password = True
    if not document.page_count:
        raise Unreadable("It is damaged or cut short: no pages were found.")
    if document.page_count > MAX_PAGES:
        raise Unreadable(f"It has {document.page_count:,} pages, and the limit is {MAX_PAGES:,}.")
    return document


def _label(page: pymupdf.Page) -> str | None:
    try:
        label = page.get_label()
    except (IndexError, ValueError):  # The labels start at a later page, or are malformed.
        return None
    # PyMuPDF leaves a prefix that is stored as UTF-16 in hexadecimal.
    return re.sub(r"<(FEFF(?:[0-9A-F]{4})*)>", lambda wide: bytes.fromhex(wide[1]).decode("utf-16", "replace"), label)


def _content(page: pymupdf.Page, scanner: Scanner, extraction: Extraction) -> PageContent:
    layer, comments = text_layer(page), list(comments_on(page))
    typed, known = len("".join(layer.text.split())), [line for direction in layer.directions for line in direction]
    garbled = is_garbled(layer.text, from_ocr=layer.hidden)
    if garbled or (typed < _STAMP_CHARACTERS and not layer.hidden and _shows_more(page, typed)):
        lines = scanner.lines(partial(_picture, page))
        recognised = sum(len(line.text.replace(" ", "")) for line in lines)
        if garbled and (recognised > typed / 2 or not layer.hidden):
            return PageContent([lines], notes=comments)
        if not garbled:  # What is typed is exact, so OCR adds only the rest.
            return PageContent([_not_typed(lines, known), *layer.directions], notes=comments)
    content = PageContent(layer.directions, words=layer.words, notes=comments)
    if page.first_widget:
        content.directions = [with_form_values(page, next(iter(layer.directions), [])), *layer.directions[1:]]
    if layer.is_upright and not page.rotation:
        content.find_regions, content.rules = lambda _: regions_on(page), layer.rules
    if not layer.hidden and page.get_images():
        content.notes += _picture_texts(page, known, extraction)
    return content


def _picture_texts(page: pymupdf.Page, typed: list[Line], extraction: Extraction) -> Iterator[tuple[str, Box]]:
    for image in page.get_image_info():
        area = pymupdf.Rect(image["bbox"]) & page.rect * page.derotation_matrix
        if is_sizeable(image["width"], image["height"]) and area.get_area() > _SIZEABLE_SHARE * page.rect.get_area():
            written_on = sum((area & line.box).get_area() for line in typed) > _BACKGROUND_SHARE * area.get_area()
            name = f"{image['size']} {image['width']}x{image['height']} {tuple(area.round())}"
            lines = [] if written_on else picture_lines(name, partial(_picture, page, area), extraction)
            if text := as_paragraph(_not_typed(lines, typed), extraction):
                yield text, tuple(area)


def _shows_more(page: pymupdf.Page, typed: int) -> bool:
    """Whether a page with little or no text is mostly a picture, or has its letters drawn as shapes."""
    pictured = sum(pymupdf.Rect(image["bbox"]).get_area() for image in page.get_image_info())
    if pictured > (0.3 + 0.4 * typed / _STAMP_CHARACTERS if typed else 0) * page.rect.get_area():
        return True
    return not typed and (len(page.read_contents()) > _DRAWING_BYTES or bool(page.get_xobjects()))


def _not_typed(recognised: list[Line], typed: list[Line]) -> list[Line]:
    areas = ((line, pymupdf.Rect(line.box)) for line in recognised)
    return [
        line for line, area in areas if sum((area & each.box).get_area() for each in typed) <= 0.4 * area.get_area()
    ]


def _picture(page: pymupdf.Page, area: pymupdf.Rect | None = None) -> Picture:
    from PIL import Image

    points = max(page.rect.get_area(), 1)
    zoom = math.sqrt(min(max(points * (_DOTS_PER_INCH / 72) ** 2, _FEWEST_PIXELS), MOST_PIXELS) / points)
    clip = area * page.rotation_matrix if area else None
    pixmap = page.get_pixmap(matrix=pymupdf.Matrix(zoom, zoom), alpha=False, clip=clip)
    back = pymupdf.Matrix(1, 0, 0, 1, pixmap.x, pixmap.y) * pymupdf.Matrix(1 / zoom, 1 / zoom) * page.derotation_matrix

    def to_page(box: Box) -> Box:
        area = pymupdf.Rect(box) * back
        return area.x0, area.y0, area.x1, area.y1

    image = Image.frombytes("RGB", (pixmap.width, pixmap.height), pixmap.samples)
    pymupdf.TOOLS.store_shrink(100)  # Or MuPDF keeps every page's decoded scan.
    return Picture(image, to_page)
