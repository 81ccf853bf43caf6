"""Cite what a person has selected, or a place that they go to, with its page and its clause."""

from dataclasses import replace

from stillroom.core.citation import Citation, Passage
from stillroom.core.errors import InvalidInput, NotFound
from stillroom.core.principal import Principal
from stillroom.core.text import printable
from stillroom.extract.pages.locating import bare
from stillroom.knowledge.documents import Documents

MAX_SELECTION = 20_000
_LETTERS_MATCHED = 40


class Selections:
    """The passage of such a citation has only the selected words."""

    def __init__(self, documents: Documents) -> None:
        self._documents = documents

    def in_text(self, principal: Principal, reference: str, start: int, end: int) -> Citation:
        """Of a range of the document's extracted text."""
        _check_length(end - start)
        store, document = self._documents.open(principal, reference)
        if not (holders := store.index.passages_between(document.id, start, start + 1)):
            raise NotFound(f"{document.name} has no text there.")
        return _cited(holders[-1], start, store.text_between(document.id, start, end))

    def on_page(self, principal: Principal, reference: str, page: int, words: str) -> Citation:
        """Of words as the page has them. Those of a running head are in no passage, and have no clause."""
        _check_length(len(words))
        store, document = self._documents.open(principal, reference)
        passages, wanted = store.index.passages_on(document.id, page, ""), bare(words)
        for length in (len(wanted), _LETTERS_MATCHED) if wanted else ():
            for passage in passages:
                letters = [
                    (at, each) for at in range(passage.lead, len(passage.text)) for each in bare(passage.text[at])
                ]
                if (found := "".join(each for _, each in letters).find(wanted[:length])) >= 0:
                    return _cited(passage, passage.start + letters[found][0] - passage.lead, words)
        if not (known := passages or store.index.first_passages(document.id, 1)):
            raise NotFound(f"{document.name} has not been read yet.")
        label = known[0].page_label if passages else None
        return _cited(replace(known[0], page=page, page_label=label, heading="", clauses=()), known[0].start, words)


def _check_length(length: int) -> None:
    if length > MAX_SELECTION:
        raise InvalidInput(f"Select at most {MAX_SELECTION:,} characters.")


def _cited(holder: Passage, start: int, text: str) -> Citation:
    clause = holder.clause_at(start - holder.start + holder.lead)
    passage = replace(holder, text=printable(text), start=start, lead=0, clauses=((0, clause),), rows=())
    return Citation(0, passage, ((0, len(text)),))
