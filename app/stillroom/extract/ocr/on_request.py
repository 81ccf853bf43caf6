"""Recognise pages whatever their text layer says, for the `ocr` tool. This is the service in a child process."""

import threading
from collections.abc import Iterator

from stillroom.extract.extraction import Extraction
from stillroom.extract.job import Job
from stillroom.extract.pages import image, pdf


class PageRecogniser:
    def __init__(self, cancelled: threading.Event) -> None:
        """Cancelling kills the process."""

    def read(self, data: bytes, job: Job, is_pdf: bool, pages: list[int]) -> Iterator[tuple[str, str | None]]:
        """For each page, its text and any warning."""
        for page in pages:
            extraction = Extraction(job)
            (pdf if is_pdf else image).recognise_page(data, page, extraction)
            yield extraction.text, extraction.warning
