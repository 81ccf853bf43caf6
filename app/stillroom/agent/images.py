"""Read the text in a question's images, for a model that cannot see."""

import threading
from collections.abc import Callable, Sequence
from contextlib import closing

from stillroom.core.citation import Passage
from stillroom.core.sentences import passage_spans
from stillroom.extract.job import Job
from stillroom.extract.limits import PATIENCE_SECONDS
from stillroom.workers.worker import Worker

BY_OCR = "This model cannot see images, so it was given only the text that OCR found in them."
NO_TEXT = "This model cannot see images, and OCR found no text. Choose a model with the Vision badge."


def image_passages(images: Sequence[bytes], new_job: Callable[[], Job], stop: threading.Event) -> tuple[Passage, ...]:
    passages = []
    with closing(Worker("OCR", "stillroom.extract.ocr.on_request:PageRecogniser")) as reader:
        for number, image in enumerate(images, 1):
            ((text, _),) = reader.stream("read", image, new_job(), False, [1], stop=stop, patience=PATIENCE_SECONDS)
            name = f"Image {number}"
            passages += [
                Passage(name, name, "", "Your question", None, "", text[start:end], start, 1, None)
                for start, end in passage_spans(text)
            ]
    return tuple(passages)
