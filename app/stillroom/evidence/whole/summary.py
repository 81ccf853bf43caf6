"""Summarise or review a document by reading all of it, part by part."""

import threading
from collections.abc import Iterator, Sequence
from functools import partial

from stillroom.core.citation import CitedText, Passage
from stillroom.core.sentences import sentence_spans
from stillroom.core.text import as_markdown, one_line, shorten
from stillroom.evidence.checking.claims import Judge
from stillroom.evidence.excerpts import Sentence, sentences_of
from stillroom.evidence.whole.work import CHARACTERS_PER_TOKEN, Work, seconds_for
from stillroom.evidence.writer import Writer
from stillroom.llm.model import Message, Sampling
from stillroom.llm.prompts import instructions

_PART_TOKENS = 1100
_NOTE_TOKENS, _OVERVIEW_TOKENS = 70, 130
_TASKS = {
    "summary": "Using only the text above, state its main points in two short sentences, with the key figures.",
    "review": "Using only the text above, state in two short sentences what a careful reviewer should notice: "
    "its main finding, obligation or risk, with the key figures.",
}
TASKS = tuple(_TASKS)


class Reading:
    def __init__(self, work: Work, passages: Sequence[Passage], task: str) -> None:
        self._work = work
        self._task = task
        self._room = min(_PART_TOKENS, work.model.load(work.caller.stop).context // 2) * CHARACTERS_PER_TOKEN
        self.parts = list(_parts(passages, self._room))
        characters = sum(_weight(passage.text) for passage in passages)
        self.seconds = seconds_for(work.model, characters, _NOTE_TOKENS * len(self.parts), work.caller.stop)

    def run(self, opening: str, judge: Judge) -> CitedText:
        """An overview, and under it a note on each part."""
        parts = self._work.through(self.parts, "Reading part", self.seconds)
        notes = [self._ask(_text(part), _TASKS[self._task], _NOTE_TOKENS) for part in parts]
        writer = Writer()
        writer.write(f"{opening}\n\n")
        if len(notes) > 1:
            writer.write_answer(self._overview(notes), "", _sentences(*self.parts), judge)
            writer.write("\n")
        for part, note in self._work.through(list(zip(self.parts, notes, strict=True)), "Checking note", len(notes)):
            writer.write(f"\n- **{as_markdown(_label(part))}:** " if len(notes) > 1 else "")
            writer.write_answer(note, "", _sentences(part), judge)
        return writer.finish()

    def _overview(self, notes: list[str]) -> str:
        """Notes that do not fit in one prompt are first summed up in groups."""
        request = "Using only the text above, sum it all up in three short sentences."
        while True:
            groups = [""]
            for note in notes:
                groups += [""] * (_weight(groups[-1] + note) > self._room and groups[-1].count("\n") > 1)
                groups[-1] += f"{note}\n"
            notes = [
                self._ask(g, request, _OVERVIEW_TOKENS) for g in self._work.through(groups, "Summing up, step", 20)
            ]
            if len(notes) == 1:
                return notes[0]

    def _ask(self, text: str, request: str, tokens: int) -> str:
        messages = [Message("system", instructions("read")), Message("user", f"{text}\n\n{request}", fixed=0)]
        return self._work.once(repr(messages), partial(self._write, messages, tokens))

    def _write(self, messages: list[Message], tokens: int, stop: threading.Event) -> str:
        """Without a last sentence that the limit has cut."""
        text = one_line(
            "".join(p for p in self._work.model.reply(messages, Sampling(tokens), stop) if isinstance(p, str))
        )
        spans = sentence_spans(text)
        return text[: spans[-2][1]] if len(spans) > 1 and text[-1] not in ".!?。" else text


def _weight(text: str) -> int:
    """In characters of English prose. A digit or a character of another script is about a token."""
    return len(text) + (CHARACTERS_PER_TOKEN - 1) * sum(each.isdigit() or not each.isascii() for each in text)


def _parts(passages: Sequence[Passage], room: int) -> Iterator[list[Passage]]:
    part, used = list[Passage](), 0
    for passage in passages:
        if part and used + _weight(passage.text) > room:
            yield part
            part, used = [], 0
        part.append(passage)
        used += _weight(passage.text)
    yield part


def _text(part: Sequence[Passage]) -> str:
    return "\n\n".join([f"From {part[0].document}:\n{part[0].text}", *(each.text[each.lead :] for each in part[1:])])


def _sentences(*parts: Sequence[Passage]) -> list[Sentence]:
    return [sentence for part in parts for passage in part for sentence in sentences_of(passage)]


def _label(part: Sequence[Passage]) -> str:
    first, last = part[0], part[-1]
    if first.page and last.page and first.part == last.part:
        pages = f"Page {first.page}" if first.page == last.page else f"Pages {first.page} to {last.page}"
        return ", ".join(filter(None, (first.part, pages)))
    return f"From “{shorten(first.heading.rpartition(' > ')[2] or first.body, 50)}”"
