"""Put a text together, with its markers, what they point to, and what the check made of each sentence."""

import itertools
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from stillroom.core.citation import Citation, CitedText, Mark, Passage, Verdict, clause_in_words
from stillroom.core.mail import MailRole, names_in
from stillroom.core.text import as_markdown, one_line
from stillroom.evidence.attribution import Attribution, statement, statement_spans, strip_markers
from stillroom.evidence.checking.claims import Check, Judge
from stillroom.evidence.excerpts import Sentence
from stillroom.knowledge.terms import keyword_scores

_PASSAGES_CHECKED = 5
_LONGEST_SPACE = 3
_MARKER = re.compile(r"(?<!\\)\[\d{1,9}\]")
_LINE_START = re.compile(r"(?:(?:[-*+>]|#+|\d+[.)])\s+|\|\s*)*")


class Writer:
    def __init__(self, avoiding: str = "") -> None:
        """No citation gets a number that `avoiding` has in brackets: that is a user's text, with its own references."""
        taken = {int(each[1:-1]) for each in _MARKER.findall(avoiding)}
        self._free, self._numbers = (each for each in itertools.count(1) if each not in taken), dict[Passage, int]()
        self._text = ""
        self._cited: dict[Passage, set[tuple[int, int]]] = {}
        self._same: dict[tuple[str, int, str], Passage] = {}
        self._marks: list[Mark] = []

    def finish(self) -> CitedText:
        citations = tuple(Citation(self._numbers[each], each, tuple(sorted(own))) for each, own in self._cited.items())
        return CitedText(self._text, citations, tuple(self._marks))

    def write(self, markdown: str) -> None:
        """What code has written, and needs no check."""
        self._text += markdown

    def markers(self, citations: Iterable[Citation]) -> str:
        """The citations get this text's numbers."""
        numbers = set()
        for citation in citations:
            passage = self._same.setdefault(citation.passage.identity, citation.passage)
            self._cited.setdefault(passage, set()).update(citation.spans)
            numbers.add(self._numbers.get(passage) or self._numbers.setdefault(passage, next(self._free)))
        return " " * bool(numbers) + "".join(f"[{number}]" for number in sorted(numbers))

    def include(self, written: CitedText) -> None:
        """A text that has citations and marks of its own."""
        edges = sorted({0, len(written.text), *(edge for mark in written.marks for edge in (mark.start, mark.end))})
        numbers = {f"[{each.number}]": self.markers([each]).strip() for each in written.citations}
        moved = {0: len(self._text)}
        for start, end in itertools.pairwise(edges):
            self._text += _MARKER.sub(lambda found: numbers.get(found[0], found[0]), written.text[start:end])
            moved[end] = len(self._text)
        self._marks += [replace(mark, start=moved[mark.start], end=moved[mark.end]) for mark in written.marks]

    def write_quote(self, sentences: Sequence[Sentence]) -> None:
        """A document's own words, in reading order, after the number of their clause."""
        citations = [Citation(0, each.passage, ((each.start, each.end),)) for each in sentences]
        words, before = "", None
        for each in sentences:
            if before:
                gap = each.place - before.place - len(before.text)
                words += "\n>\n> " if each.row else " … " if gap > _LONGEST_SPACE else " "
            said = each.text.removeprefix("> ") if each.passage.role is MailRole.QUOTE else each.text
            words, before = words + as_markdown(one_line(said)), each
        clause = clause_in_words(citations[0].clause)
        passage = citations[0].passage
        if passage.role and passage.envelope:
            clause, lead = "", ", ".join(filter(None, (names_in(passage.envelope.sender), passage.part_date)))
        else:
            lead = clause[:1].upper() + clause[1:]
        lead = f"**{as_markdown(lead)}:** " if lead else ""
        self.write("\n\n" if self._text else "")
        words = re.sub(rf"^{re.escape(citations[0].clause)}\\?\.? ", "", words) if clause else words
        self.write(f"> {lead}{words}{self.markers(citations)}")

    def write_claim(self, markdown: str, citations: Sequence[Citation], check: Check | None) -> None:
        """One sentence. Its markers go before its full stop."""
        start, body = len(self._text), markdown.rstrip(".。| ")
        self._text += body + self.markers([*citations, *(check.grounds if check else ())]) + markdown[len(body) :]
        if check:
            lead = _LINE_START.match(markdown)
            end = len(self._text.rstrip("| "))
            is_unchecked = bool(citations and check.limit and check.verdict is Verdict.UNCERTAIN and not check.opposing)
            reason = check.limit if is_unchecked else check.reason or check.limit * (check.verdict is Verdict.UNCERTAIN)
            start += lead.end() if lead else 0
            self._marks.append(Mark(start, end, check.verdict, reason, bool(check.opposing), is_unchecked))

    def write_answer(
        self,
        markdown: str,
        question: str,
        shown: Sequence[Sentence],
        judge: Judge | None,
        facts: Sequence[Passage] = (),
        *,
        also_found: Sequence[Passage] = (),
        is_letter: bool = False,
        answers: bool = False,
    ) -> None:
        """What a model wrote from `shown`, and from `facts` that cannot be cited. Its own markers are discarded.

        If it `answers`, its first sentence is also held against the question.
        What was `also_found` may replace or dispute what the model has read.
        In a letter, a line without a full stop or a figure, such as its greeting, claims nothing.
        """
        markdown, attribution, position = strip_markers(markdown).strip(), Attribution(question, shown), 0
        read = [sentence.passage for sentence in shown]
        passages = [*{each.identity: each for each in (*read, *(also_found if read else ()))}.values(), *facts]
        of_papers = len({each.cited_as for each in read} - {""}) > 1
        headings = {each for passage in passages for each in passage.headings}
        replaced: list[Citation] = []
        for start, end in statement_spans(markdown, headings):
            claim = statement(markdown[start:end])
            if is_letter and not (claim.rstrip('”")').endswith((".", "。")) or any(map(str.isdigit, claim))):
                continue
            support, check = attribution.support(claim), None
            citations = [Citation(0, each.passage, ((each.start, each.end),)) for each in support]
            if judge and passages:
                claim, named = attribution.without_source(claim, passages)
                asked = question if answers and not position else ""
                check = judge.check(claim, _likeliest(f"{asked} {claim}", named), asked)
                replaced += [check.replaces] if check.replaces and asked else []
                if citations and check.verdict is Verdict.EVIDENCE_FOUND:
                    check = Check(Verdict.EVIDENCE_FOUND, further=check.further)
            self.write(markdown[position:start])
            sentence = markdown[start:end]
            self.write_claim(_with_authors(sentence, citations) if of_papers else sentence, citations, check)
            position = end
        self.write(markdown[position:])
        for each in replaced:
            self.write("\n\nThat replaces:")
            self.write_quote([Sentence(each.passage, *span) for span in each.spans])


def _with_authors(sentence: str, citations: Sequence[Citation]) -> str:
    """One that does not name the papers that it rests on gets them in brackets."""
    records = dict.fromkeys(each.passage.record for each in citations)
    unnamed = [each for each in records if each and each.authors and each.families[0] not in sentence]
    body, names = sentence.rstrip(".。| "), "; ".join(each.cited_as[:-1].replace(" (", ", ") for each in unnamed)
    return f"{body} ({as_markdown(names)}){sentence[len(body) :]}" if names else sentence


def _likeliest(claim: str, passages: Sequence[Passage]) -> list[Passage]:
    (scores,) = keyword_scores([claim], [passage.with_labels for passage in passages])
    return [passages[at] for at in (-scores).argsort(kind="stable")[:_PASSAGES_CHECKED]]
