"""Answer a question about its images: by looking at them, or for a model that cannot see, from their text."""

import threading
from collections.abc import Callable, Sequence
from contextlib import closing

from stillroom.agent.composing import quote_passages
from stillroom.agent.events import PassagesFound, Working
from stillroom.agent.prompt import fit_prompt, image_messages
from stillroom.agent.prose import load, write_prose
from stillroom.agent.recorder import Composition, Grounds, Notice, Recorded
from stillroom.agent.request import Request
from stillroom.core.citation import Passage
from stillroom.core.errors import StillroomError
from stillroom.core.sentences import passage_spans
from stillroom.evidence.excerpts import sentences_of
from stillroom.extract.job import Job
from stillroom.extract.limits import PATIENCE_SECONDS
from stillroom.solvers.steps import Stage
from stillroom.workers.worker import Worker

BY_OCR = "This model cannot see images, so it was given only the text that OCR found in them."
NO_TEXT = "This model cannot see images, and OCR found no text. Choose a model with the Vision badge."


def answer_about_images(request: Request, new_job: Callable[[], Job]) -> Recorded[None]:
    model, think = request.model, request.options.reasoning
    if model and model.sees:
        yield from load(model, request)
        yield Working("Looking at the image")
        yield Composition(grounds=Grounds())
        yield from write_prose(model, image_messages(request), request, think=think)
        return
    yield Working("Reading the text in the image")
    yield Stage("OCR")
    if not (passages := _image_passages(request.images, new_job, request.caller.stop)):
        raise StillroomError(NO_TEXT)
    yield PassagesFound(passages)
    sentences = tuple(sentence for passage in passages for sentence in sentences_of(passage))
    if model is None:
        yield from quote_passages(sentences, Composition(passages=passages))
        return
    yield Notice(BY_OCR)
    yield from load(model, request)
    yield Working("Reading the text")
    text = "\n\n".join(f"From {passage.document}:\n{passage.text}" for passage in passages)
    yield Composition(grounds=Grounds(sentences), passages=passages)
    yield from write_prose(model, fit_prompt(model, request, (), (), text).messages, request, think=think)


def _image_passages(images: Sequence[bytes], new_job: Callable[[], Job], stop: threading.Event) -> tuple[Passage, ...]:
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
