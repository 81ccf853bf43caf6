"""The tool that reads a page from its picture."""

from collections.abc import Callable
from contextlib import closing
from typing import Any

from stillroom.builtin.scope import DOCUMENT, Scope
from stillroom.core.citation import Passage
from stillroom.core.errors import InvalidInput
from stillroom.core.sentences import passage_spans
from stillroom.core.text import counted
from stillroom.extract import formats
from stillroom.extract.job import Job
from stillroom.extract.limits import PATIENCE_SECONDS
from stillroom.tools.arguments import parameters
from stillroom.tools.tool import Caller, Effect, Output, Step, Tool
from stillroom.workers.worker import Worker

MOST_PAGES = 3


def ocr_tool(scope: Scope, new_job: Callable[[], Job]) -> Tool:
    def ocr(caller: Caller, arguments: dict[str, Any]) -> Step:
        document, user = scope.document(caller, arguments["documentId"]), caller.principal
        if document.kind not in (formats.PDF.name, formats.IMAGE.name):
            raise InvalidInput(f"{document.name} is neither a PDF nor a picture, so its text needs no OCR.")
        count, chosen = document.pages or 1, arguments.get("page")
        if chosen and chosen > count:
            raise InvalidInput(f"{document.name} has {counted(count, 'page')}.")
        pages = [chosen] if chosen else list(range(1, min(count, MOST_PAGES) + 1))
        which = f"page {pages[0]}" if len(pages) == 1 else f"pages 1 to {pages[-1]}"

        def run() -> Output:
            job, source = new_job(), scope.source_of(caller, document)
            job.password, job.scans = (
                scope.documents.password(user, document.id),
                scope.documents.scans(user, document.id),
            )
            request = (scope.documents.original(user, document.id), job, document.kind == formats.PDF.name, pages)
            with closing(Worker("OCR", "stillroom.extract.ocr.on_request:PageRecogniser")) as reader:
                read = list(reader.stream("read", *request, stop=caller.stop, patience=PATIENCE_SECONDS))
            texts = {page: text for page, (text, _) in zip(pages, read, strict=True)}
            passages = tuple(
                Passage(document.id, document.name, source.id, source.name, page, "", text[start:end], start, 1, None)
                for page, text in texts.items()
                for start, end in passage_spans(text)
            )
            found = "Recognised the text" if passages else "Found no text"
            summary = [f"{found} on {which} of {count:,} in {document.name}.", *filter(None, (w for _, w in read))]
            result = {"document": document.name, "pages": [{"page": n, "text": text} for n, text in texts.items()]}
            return Output(" ".join(summary), result, passages)

        return Step(f"recognise the text on {which} of {document.name}", run)

    page = {"type": "integer", "minimum": 1, "description": "The page, if the user names one"}
    return Tool(
        "ocr",
        "Recognise the text in a scan or a picture (OCR)",
        parameters({"documentId": DOCUMENT}, {"page": page}),
        frozenset({Effect.NONE}),
        ocr,
        hints=scope.document_hints,
    )
