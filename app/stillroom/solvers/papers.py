"""What is particular to papers: one that is named and is not there, and a paragraph on several."""

from dataclasses import dataclass

from stillroom.core.citation import CitedText
from stillroom.core.papers import AUTHOR_AND_YEAR, lists_references, speaks_of_its_authors
from stillroom.core.text import as_markdown
from stillroom.evidence.excerpts import Sentence, sentences_of, within
from stillroom.evidence.writer import Writer
from stillroom.llm.examples import Examples
from stillroom.solvers.findings import Excerpts, Form
from stillroom.solvers.means import Means
from stillroom.solvers.question import Question
from stillroom.solvers.steps import Steps
from stillroom.solvers.tuning import TUNING

_PASSAGES_SEARCHED, _MOST_PAPERS, _MOST_QUOTED = 50, 6, 2
_AS_RELEVANT = 0.5
"""A paper is left out if its best passage has less than this share of the best one's relevance."""
_ON_ONE_WORK = Examples(
    "Say whether each request wants a text about one particular paper, rather than about a field.",
    "Request",
    "One paper",
    [
        ("Draft a referee's note on the soil study", "Yes"),
        ("Draft a short overview of research on soil salinity", "No"),
        ("Write a background section about bird migration", "No"),
        ("Write a blurb for Lund's article on bird migration", "Yes"),
    ],
)


@dataclass(frozen=True)
class Absent:
    named: str
    shown: tuple[Sentence, ...]
    """What other papers say of it."""

    def in_words(self) -> CitedText:
        writer = Writer()
        writer.write(f"{as_markdown(self.named)} is not among your documents.")
        for sentence in self.shown:
            writer.write(f"\n\n{as_markdown(sentence.passage.cited_as)} says of it:")
            writer.write_quote([sentence])
        return writer.finish()


def absent_paper(question: Question) -> Absent | None:
    """The question names a paper by its authors, none fits, and only other papers bear on it."""
    citing = next((each for each in AUTHOR_AND_YEAR.finditer(question.typed) if " et al" in each[0]), None)
    if not citing or question.is_confined or question.topic != question.typed:
        return None
    if not all(each.cited_as and citing["name"] not in each.cited_as for each in question.found):
        return None
    in_text = (each for each in question.found if not lists_references(each.headings, each.text))
    naming = (each for passage in in_text for each in sentences_of(passage) if f"{citing['name']} et al" in each.text)
    return Absent(citing[0], tuple(each for each in naming if not each.row)[:_MOST_QUOTED])


def literature(question: Question, means: Means) -> Steps[Excerpts | None]:
    """Each paper that bears on the topic, by the sentences of its abstract. None unless there are several."""
    named = [each.id for each in question.documents]
    if named:
        is_on_papers = all(means.library.abstract(id).sentences for id in named[:_MOST_PAPERS])
    else:
        is_on_papers = any(each.cited_as for each in question.found[:1])
    if not is_on_papers or (len(named) == 1 and _is_on_one(question, means)):
        return None
    ids = named if len(named) > 1 else (yield from _bearing_on(question.typed, means))
    abstracts = [means.library.abstract(id).sentences for id in ids[:_MOST_PAPERS]]
    if len(abstracts := list(filter(None, abstracts))) < 2:
        return None
    room = means.budget.characters(TUNING.section_tokens) // len(abstracts)
    return Excerpts(
        tuple(each for abstract in abstracts for each in within(_own_first(abstract), room)), Form.LITERATURE
    )


def _bearing_on(request: str, means: Means) -> Steps[list[str]]:
    """The ids of the papers, the most relevant first."""
    searched = yield from means.library.search(request, _PASSAGES_SEARCHED)
    found = [each for each in searched.citations if each.cited_as and not lists_references(each.headings, each.text)]
    least = _AS_RELEVANT * max((each.relevance for each in found), default=0)
    return list(dict.fromkeys(each.document_id for each in found if each.relevance >= least))


def _is_on_one(question: Question, means: Means) -> bool:
    """The words of a topic are often those of one paper's title too."""
    return question.is_confined or (_ON_ONE_WORK.odds_of_yes(means.model, question.typed, means.stop) or 0) >= 1 / 2


def _own_first(abstract: tuple[Sentence, ...]) -> list[Sentence]:
    """An abstract begins with what was known before."""
    return sorted(abstract, key=lambda each: not speaks_of_its_authors(each.text))
