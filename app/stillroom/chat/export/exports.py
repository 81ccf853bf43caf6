"""Write a chat, one of its answers, or an answer's table or calculation to a file."""

from pathlib import Path

from stillroom.audit.log import AuditLog
from stillroom.chat.conversations import Conversations
from stillroom.chat.export.answers import memo_of
from stillroom.core.errors import InvalidInput, NotFound
from stillroom.core.principal import Principal
from stillroom.core.text import shorten
from stillroom.knowledge.bibliography.formats import as_bibtex
from stillroom.storage.files import exporting

FORMATS = {".docx": "Word", ".pdf": "PDF", ".md": "Markdown", ".csv": "CSV", ".xlsx": "Excel", ".bib": "BibTeX"}
OF_A_PART = (".csv", ".xlsx", ".bib")


class ChatExports:
    def __init__(self, conversations: Conversations, log: AuditLog) -> None:
        self._conversations = conversations
        self._log = log

    def write(
        self,
        principal: Principal,
        chat: str,
        path: Path,
        turn: int | None = None,
        *,
        replace: bool = False,
        appendix: bool = True,
    ) -> None:
        """The name's ending says the format. CSV has the last table, Excel the last calculation, BibTeX the papers.

        The others are a memo, whose `appendix` has the model, the tool calls and the files' hashes.
        """
        if (suffix := path.suffix.lower()) not in FORMATS:
            raise InvalidInput(f"The file's name must end in one of {', '.join(FORMATS)}.")
        conversation = self._conversations.get(principal, chat)
        turns = [each for each in self._conversations.turns(principal, chat) if turn in (None, each.id)]
        if suffix == ".csv":
            if not (tables := [each.answer.table for each in turns if each.answer.table]):
                raise NotFound("There is no table in that to export.")
            data = tables[-1].as_csv()
        elif suffix == ".bib":
            cited = {citation.passage.record for each in turns for citation in each.answer.citations}
            if not (records := sorted(filter(None, cited), key=lambda each: each.in_full)):
                raise NotFound("That cites no paper.")
            data = as_bibtex(records).encode()
        elif suffix == ".xlsx":
            from stillroom.chat.export.workbook import as_xlsx

            if not (worked := [(each.question, each.answer.calculation) for each in turns if each.answer.calculation]):
                raise NotFound("There is no calculation in that to export.")
            data = as_xlsx(*worked[-1])
        else:
            title = shorten(turns[0].question, 200) if turn and turns else conversation.title
            data = memo_of(title, turns, appendix=appendix).as_file(suffix)
        with exporting(path, replace=replace) as file:
            self._log.note(principal, "export", of="a chat" if turn is None else "an answer", format=FORMATS[suffix])
            file.write(data)
