"""Put a text together, with its markers, what they point to, and what the check made of each sentence."""

import re
from collections.abc import Iterable, Sequence

from stillroom.core.citation import Citation, CitedText, Mark, Passage, Verdict
from stillroom.evidence.attribution import Attribution, statement, statement_spans, strip_markers
from stillroom.evidence.checking.claims import Check, Judge
from stillroom.evidence.excerpts import Sentence
from stillroom.knowledge.terms import keyword_scores

_PASSAGES_CHECKED = 4
_LINE_START = re.compile(r"(?:(?:[-*+>]|#+|\d+[.)])\s+|\|\s*)*")


class Writer:
    def __init__(self) -> None:
        self._text = ""
        self._cited: dict[Passage, set[tuple[int, int]]] = {}
        self._marks: list[Mark] = []

    def finish(self) -> CitedText:
        cited = enumerate(self._cited.items(), 1)
        citations = tuple(Citation(number, passage, tuple(sorted(spans))) for number, (passage, spans) in cited)
        return CitedText(self._text, citations, tuple(self._marks))

    def write(self, markdown: str) -> None:
        """What code has written, and needs no check."""
        self._text += markdown

    def markers(self, citations: Iterable[Citation]) -> str:
        """The citations get this text's numbers."""
        numbers = set()
        for citation in citations:
            self._cited.setdefault(citation.passage, set()).update(citation.spans)
            numbers.add(list(self._cited).index(citation.passage) + 1)
        return " " * bool(numbers) + "".join(f"[{number}]" for number in sorted(numbers))

    def write_claim(self, markdown: str, citations: Sequence[Citation], check: Check | None) -> None:
        """One sentence. Its markers go before its full stop."""
        start, body = len(self._text), markdown.rstrip(".。| ")
        self._text += body + self.markers([*citations, *(check.grounds if check else ())]) + markdown[len(body) :]
        if check:
            lead = _LINE_START.match(markdown)
            end = len(self._text.rstrip("| "))
            self._marks.append(
                Mark(start + (lead.end() if lead else 0), end, check.verdict, check.reason, bool(check.opposing))
            )

    def write_answer(
        self,
        markdown: str,
        question: str,
        shown: Sequence[Sentence],
        judge: Judge | None,
        facts: Sequence[Passage] = (),
    ) -> None:
        """What a model wrote from `shown`, and from `facts` that cannot be cited. Its own markers are discarded."""
        markdown, attribution, position = strip_markers(markdown).strip(), Attribution(question, shown), 0
        passages = [*dict.fromkeys(sentence.passage for sentence in shown), *facts]
        headings = {each for passage in passages for each in passage.headings}
        for start, end in statement_spans(markdown, headings):
            claim = statement(markdown[start:end])
            support, check = attribution.support(claim), None
            citations = [Citation(0, each.passage, ((each.start, each.end),)) for each in support]
            if judge and passages:
                claim, named = attribution.without_source(claim, passages)
                check = judge.check(claim, _likeliest(claim, named), question if not position else "")
                # Without the model, to have traced it is the better test.
                traced = not check.by_model and check.verdict is Verdict.UNCERTAIN and not check.opposing
                if citations and (traced or check.verdict is Verdict.EVIDENCE_FOUND):
                    check = Check(Verdict.EVIDENCE_FOUND)
            self.write(markdown[position:start])
            self.write_claim(markdown[start:end], citations, check)
            position = end
        self.write(markdown[position:])


def _likeliest(claim: str, passages: Sequence[Passage]) -> list[Passage]:
    (scores,) = keyword_scores([claim], [passage.with_labels for passage in passages])
    return [passages[at] for at in (-scores).argsort(kind="stable")[:_PASSAGES_CHECKED]]
