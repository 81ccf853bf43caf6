"""Gather the figures that a question may need, and name each for a model to choose. This takes no chat model."""

import itertools
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import PurePath

from stillroom.core.amounts import amount_of
from stillroom.core.calculation import Figure, Operation, Term
from stillroom.core.citation import Citation
from stillroom.core.text import shorten
from stillroom.evidence.checking.facts import Kind, facts_of
from stillroom.evidence.excerpts import Sentence, sentences_of, within
from stillroom.evidence.figures.periods import shared_opening, years_in
from stillroom.evidence.figures.ranking import names_all_of, shares_of
from stillroom.knowledge.terms import words
from stillroom.solvers.library import Row
from stillroom.solvers.means import SearchMeans
from stillroom.solvers.named_cells import rows_with_a_named_cell
from stillroom.solvers.question import Question
from stillroom.solvers.reading import Reading, interleaved
from stillroom.solvers.tuning import TUNING

_LONGEST_LABEL, _LONGEST_COLUMN, _LONGEST_CAPTION = 90, 60, 110
_BY_MEANING, _OF_ITS_TABLE, _OF_ITS_PASSAGE = 0.5, 0.5, 0.15
"""What adds to a row's fit by words: its likeness in meaning, the best fit in its table, and the search's score."""
_DOCUMENTS_FOUND, _RIVAL_ROWS = 2, 2


@dataclass
class Candidates:
    """`listing` shows them by their names alone: the model chooses a cell, and never sees or types what it holds."""

    named: dict[str, Term] = field(default_factory=dict)
    listing: str = ""
    rows: list[Row] = field(default_factory=list)
    """The best first."""
    sentences: list[Sentence] = field(default_factory=list)
    names_a_cell: bool = False

    @property
    def fit(self) -> float:
        return max((row.fit for row in self.rows), default=0)


def candidates_for(reading: Reading, means: SearchMeans) -> Candidates:
    question, found = reading.question, Candidates()
    rows, sentences = _rows(reading, means), sentences_with_figures(reading)
    asked = " ".join([question.topic, *(each.question for each in question.earlier[-1:])])
    shares = dict(zip(sentences, shares_of(question.topic, [each.text for each in sentences]), strict=True))
    in_prose, in_rows = (
        max(shares.values(), default=0),
        max(shares_of(question.topic, list(map(_words_of, rows))), default=0),
    )
    rows = _of_named_tables(rows, asked, _used(question)) if in_prose or _sentences_used(question) else rows
    if named := [] if question.earlier else rows_with_a_named_cell(question.typed, rows):
        named_tables, named_fit = set(map(_table_of, named)), max(each.fit for each in named)
        own = [row for row in rows if _table_of(row) in named_tables]
        rivals = [row for row in rows if row.fit > named_fit and _table_of(row) not in named_tables]
        rivals = [row for row in rivals if names_all_of(question.topic, row.figures[0].label)][:_RIVAL_ROWS]
        rows = list(dict.fromkeys([*named, *rivals, *own, *([] if means.budget.is_tight else rows)]))
        found.names_a_cell = True
    found.rows = _within(rows, means.budget.characters(TUNING.row_tokens))
    prose_tokens = TUNING.prose_tokens if rows and in_rows >= in_prose else TUNING.clause_tokens
    found.sentences = within(sentences, means.budget.characters(prose_tokens))
    if means.budget.is_tight and found.rows and not question.earlier:
        found.sentences = [each for each in found.sentences if shares[each] >= TUNING.rivals_a_row * in_rows]
        found.sentences = [each for each in found.sentences if not named or shares[each] > in_rows]
    tables = [_name_table(rows, found) for rows in _by_table(found.rows)]
    for figure in (each for sentence in found.sentences for each in _in_prose(sentence)):
        assert figure.citation
        found.named.setdefault(figure.citation.quote, Term.of(figure))
    in_headers = {word for row in found.rows for each in row.figures for word in words(each.column)}
    for start, end, figure in _amounts(question.typed):
        if (typed := question.typed[start:end]) not in in_headers:  # As in "31-60 days", which names a column.
            found.named.setdefault(typed, Term.of(figure))
    prose = [f"Text: {' '.join(each.text for each in found.sentences)}"] * bool(found.sentences)
    found.listing = "\n\n".join([*tables, *prose])
    return found


def figures_stated(sentence: str, question: str, citations: Sequence[Citation]) -> Term | None:
    """The amounts that an answer in prose gives, where they stand in the cited words. A follow-up may use them."""
    asked = facts_of(question)
    given = [each for each in facts_of(sentence) if each.kind is Kind.AMOUNT and not any(map(each.equals, asked))]
    lines = [Sentence(each.passage, *span) for each in citations for span in each.spans]
    cited = [(each, facts_of(each.citation.quote)) for line in lines for each in _in_prose(line) if each.citation]
    same = (next((each for each, facts in cited if any(map(fact.equals, facts))), None) for fact in given)
    found = dict.fromkeys(Term.of(each) for each, fact in zip(same, given, strict=True) if each and fact.unit != "time")
    return Term(Operation.LOOK_UP, tuple(found)) if found else None


def _used(question: Question) -> list[Figure]:
    return [figure for each in question.earlier for figure in each.formula.figures]


def _sentences_used(question: Question) -> list[Sentence]:
    cited = [each.citation for each in _used(question)[-4:] if each.citation and not each.label]
    lines = (line for each in cited for line in sentences_of(each.passage) if line.start <= each.spans[0][0] < line.end)
    return [each for each in lines if not each.row]


def sentences_with_figures(reading: Reading) -> list[Sentence]:
    """What earlier answers used, and then the best by their words and by the search, in turn."""
    found = [each for each in reading.best if not each.row and _in_prose(each)]
    shares = dict(zip(found, shares_of(reading.question.topic, [each.text for each in found]), strict=True))
    ranked = [*_sentences_used(reading.question), *interleaved([sorted(found, key=lambda each: -shares[each]), found])]
    return list({each.text: each for each in ranked}.values())


def _words_of(row: Row) -> str:
    return " ".join([row.group, row.figures[0].label, row.figures[0].table, *(each.column for each in row.figures)])


def _of_named_tables(rows: Sequence[Row], asked: str, used: Sequence[Figure]) -> list[Row]:
    """A small model takes any cell before a figure in prose, so it is shown no table that has nothing to do with it."""
    places, shares = {each.place for each in used}, shares_of(asked, list(map(_words_of, rows)))
    named = (row for row, share in zip(rows, shares, strict=True) if share or places & {f.place for f in row.figures})
    tables = set(map(_table_of, named))
    return [row for row in rows if _table_of(row) in tables]


def _rows(reading: Reading, means: SearchMeans) -> list[Row]:
    """Of the question's documents in turn. The rows that earlier answers used come first."""
    question = reading.question
    found = (each.passage.document_id for each in reading.best if each.passage.source_id)
    ids = [each.document.id for each in reading.searched] or list(dict.fromkeys(found))[:_DOCUMENTS_FOUND]
    used = [each for each in _used(question) if each.label]
    queries = [question.topic, *dict.fromkeys(f"{question.topic} {each.label}" for each in used[-4:])]
    scores = {each.passage.identity: each.passage.score for each in reading.best}
    of_each = []
    for rows in filter(None, (means.library.rows(id, queries, TUNING.rows_looked_at) for id in ids)):
        embedder = means.embedder_for([rows[0].sentence.passage])
        labels = [f"{row.group} {row.figures[0].label}".strip() for row in rows]
        (similarities,) = embedder.similarities([question.topic], labels, means.stop)
        best = {row.table: row.fit for row in reversed(rows)}
        score = {
            row: row.fit
            + _BY_MEANING * similarity
            + _OF_ITS_TABLE * best[row.table]
            + _OF_ITS_PASSAGE * scores.get(row.sentence.chunk, 0)
            + any(figure.place == each.place for figure in row.figures for each in used)
            for row, similarity in zip(rows, similarities, strict=True)
        }
        of_each.append(sorted(rows, key=lambda row: -score[row]))
    by_line = {row.sentence: row for rows in of_each for row in rows}
    return [by_line[line] for line in interleaved([row.sentence for row in rows] for rows in of_each)]


def _table_of(row: Row) -> tuple[str, int]:
    return row.sentence.passage.document_id, row.table


def _within(ranked: Sequence[Row], characters: int) -> list[Row]:
    """The first row of a table also brings its caption and its headers."""
    taken: list[Row] = []
    for row in ranked:
        characters -= len(row.figures[0].label[:_LONGEST_LABEL]) + 2
        if all(_table_of(row) != _table_of(each) for each in taken):
            characters -= len(row.figures[0].table[:_LONGEST_CAPTION]) + 12 * len(row.figures) + 20
        if characters < 0 and taken:
            break
        taken.append(row)
    return taken


def _by_table(rows: Sequence[Row]) -> list[list[Row]]:
    tables = dict.fromkeys(map(_table_of, rows))
    return [[row for row in rows if _table_of(row) == each] for each in tables]


def _name_table(rows: Sequence[Row], found: Candidates) -> str:
    """Add its cells to the candidates, and return how it is listed."""
    passage, labels = rows[0].sentence.passage, Counter(row.figures[0].label for row in rows)
    of_several = len({each.sentence.passage.document_id for each in found.rows}) > 1
    titles = list(dict.fromkeys(figure.column for row in rows for figure in row.figures))
    shared = shared_opening(titles)
    row_names, column_names = [], dict[str, None]()
    for row in rows:
        label = row.figures[0].label
        if row.group and (labels[label] > 1 or len(label.split()) < 3):
            label = f"{row.group}: {label}"
        name = shorten(label, _LONGEST_LABEL)
        name = f"{PurePath(passage.document).stem}: {name}" if of_several else name
        columns = _column_names(row.figures, shared)
        name = next(
            each
            for each in (f"{name}{f' ({number})' * (number > 1)}" for number in itertools.count(1))
            if all(_cell_name(each, column) not in found.named for column in columns)
        )
        for column, figure in zip(columns, row.figures, strict=True):
            found.named[_cell_name(name, column)] = Term.of(replace(figure, label=label))
        row_names.append(name)
        column_names |= dict.fromkeys(filter(None, columns))
    caption = rows[0].figures[0].table
    has_symbols = any(not re.search(r"[^\W\d]{2}", name) and re.search(r"[^\W\d]", name) for name in column_names)
    caption = caption if has_symbols else shorten(caption, _LONGEST_CAPTION)  # It says what they stand for.
    lines = [f"Table: {caption} {shared}".strip(), f"Columns: {'; '.join(column_names)}" * bool(column_names)]
    return "\n".join(filter(None, [*lines, f"Rows: {'; '.join(row_names)}"]))


def _column_names(figures: Sequence[Figure], shared: str) -> list[str]:
    """Columns under one header are told apart by their unit, or else by their place."""
    names: list[str] = []
    for figure in figures:
        name = figure.column.removeprefix(shared).strip()[-_LONGEST_COLUMN:]
        if name in names:
            name = f"{name} %" if figure.unit == "%" and f"{name} %" not in names else f"{name} ({len(names) + 1})"
        names.append(name.strip())
    return names


def _cell_name(row: str, column: str) -> str:
    return f"{row} | {column}" if column else row


def _in_prose(sentence: Sentence) -> list[Figure]:
    """Where a sentence has as many years as amounts of one unit, each amount is of the year in the same place."""
    amounts, years, found = _amounts(sentence.text), years_in(sentence.text), []
    for start, end, figure in amounts:
        alike = [at for at, _, each in amounts if each.unit == figure.unit]
        is_dated = figure.unit and len(alike) == len(years) == len(set(years)) > 1
        citation = Citation(0, sentence.passage, ((sentence.start + start, sentence.start + end),))
        column = str(years[alike.index(start)]) if is_dated else ""
        found.append(replace(figure, power=figure.power or 0, column=column, citation=citation))
    return found


def _amounts(text: str) -> list[tuple[int, int, Figure]]:
    """Each with its place. Years and dates are none."""
    found = []
    for fact in (each for each in facts_of(text) if each.kind is Kind.AMOUNT):
        if amount := amount_of(fact.text):
            digits = min(map(abs, fact.written))
            power = (abs(amount.value) / digits).adjusted() if digits else 0
            start = text.index(fact.text, fact.start)
            unit = "%" if amount.unit.lower() == "percent" else amount.unit
            found.append(
                (start, start + len(fact.text), Figure(f"{digits.copy_sign(amount.value):f}", power or None, unit))
            )
    return found
