"""Work out which documents a question is about: the chosen ones, those that it names, or those of the turn before."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace

from stillroom.agent.request import Request
from stillroom.agent.retrieval import Retrieved
from stillroom.core.citation import Passage
from stillroom.core.errors import StillroomError
from stillroom.core.naming import DocumentName, Mention
from stillroom.core.papers import AUTHOR_AND_YEAR
from stillroom.core.structure import Span
from stillroom.core.text import shorten
from stillroom.evidence.figures.periods import years_in
from stillroom.evidence.figures.ranking import shares_of
from stillroom.knowledge.search.named_documents import proper_spans
from stillroom.knowledge.terms import stems, telling_words
from stillroom.llm.examples import Examples
from stillroom.llm.model import ChatModel
from stillroom.solvers.library import Library
from stillroom.solvers.question import OpenPage, Question, Worked

CHOSEN_ARE_GONE = "The chosen documents have been deleted or replaced, or their source is not ticked. Choose again."
_MOST_WORKED, _WORDS_OF_A_TOPIC = 5, 2
_AS_GOOD = 0.85
"""A passage answers a question about as well as another if it has this share of its relevance."""
_OF_A_KIND = 0.43
"""Documents that are so near in meaning are of one kind. So are 95% of the pairs among 25 varied contracts."""
_PLAINLY_ANSWERED = 0.4
"""The relevance of a passage that a question can hardly have found by chance."""
_SURE = 0.8
"""A chat model whose odds are so clear overrules both."""

_SAME_DOCUMENT = Examples(
    "The user has been asking about a document. Say whether the next request is still about that document.",
    "Chat",
    "Same document",
    [
        ("About the Marlow lease: Who repairs the roof? Next: May the premises be sublet?", "Yes"),
        ("About the Marlow lease: Who repairs the roof? Next: How many days of leave do our staff get?", "No"),
        ("About soil study 2019: How were the samples dried? Next: When is the printer's invoice due?", "No"),
        ("About soil study 2019: How were the samples dried? Next: Which statistical tests were used?", "Yes"),
        ("About Ferris loan: What is the interest rate? Next: Is there a penalty for repaying early?", "Yes"),
        ("About Ferris loan: What is the interest rate? Next: Who founded the city of Quebec?", "No"),
    ],
)


@dataclass(frozen=True)
class Unclear:
    candidates: tuple[DocumentName, ...]


def question_of(request: Request, found: Retrieved, library: Library, model: ChatModel | None) -> Question | Unclear:
    """`model` is asked only where the words leave a doubt."""
    typed = request.question
    question = Question(
        typed, typed, found.wordings, (), found.passages, page=_page(request, library), earlier=_worked(request)
    )
    mentions = library.mentions(typed)
    if any(each.role for each in found.first[:1]):  # People and subjects recur in message after message.
        mentions = [each for each in mentions if each.is_whole_name and each.is_proper]
    if chosen := request.caller.documents or found.compared:
        if not (documents := library.named(chosen)):
            raise StillroomError(CHOSEN_ARE_GONE)
        narrowed = _about(
            question, [each for each in mentions if each.by_name and {d.id for d in each.documents} <= {*chosen}]
        )
        is_among_chosen = narrowed.documents and not found.compared
        narrowed = replace(narrowed, is_confined=True, builds_on=_asked_before(request, found))
        return narrowed if is_among_chosen else replace(narrowed, documents=tuple(documents))
    earlier = _earlier_documents(request, library)
    fitting = {document.id for each in mentions for document in each.documents}
    mentions = [_narrowed(each, earlier) for each in mentions]
    if _are_borne_out(mentions, found.first, earlier):
        clear = [each for each in mentions if len(each.documents) == 1 or each.is_plural]
        if len(mentions) == 1 and not clear and _is_all_that_tells(mentions[0], typed, found.first):
            return Unclear(mentions[0].documents)
        not_meant = fitting - {document.id for each in mentions for document in each.documents}
        others = tuple(each for each in found.passages if each.document_id not in not_meant)
        return _about(replace(question, found=others), clear, also=mentions)
    builds_on_figures = question.earlier and len(found.wordings) > 1  # By itself, it is plainly answered nowhere.
    builds_on_figures = builds_on_figures and not _is_only_elsewhere(typed, found, earlier)
    if earlier and (builds_on_figures or _stays_with(earlier, request, found, library, model)):
        ids = {each.id for each in earlier}
        own = tuple(each for each in found.passages if each.document_id in ids)
        elsewhere = next((each.document for each in found.first[:1] if each.document_id not in ids), "")
        question = replace(question, builds_on=_asked_before(request, found))
        return replace(question, documents=tuple(earlier), found=own, likelier_document=elsewhere)
    return replace(question, earlier=())


def _is_only_elsewhere(typed: str, found: Retrieved, earlier: Sequence[DocumentName]) -> bool:
    """Another document has all of the question's telling words, and what was found in the chat's own has none.

    One word, such as "sum", is in some other document by chance.
    """
    if sum(not word.isdigit() for word in telling_words(typed)) < _WORDS_OF_A_TOPIC:
        return False
    ids = {each.id for each in earlier}
    own = [each.with_labels for each in found.passages if each.document_id in ids]
    others = [each.text for each in found.first[:1] if each.document_id not in ids]
    return 1 in shares_of(typed, others) and not any(shares_of(typed, own))


def _about(question: Question, mentions: Sequence[Mention], also: Sequence[Mention] = ()) -> Question:
    """Of other documents, it keeps the passages that speak of the named ones, as an amendment would."""
    if not mentions:
        return question
    typed, documents = question.typed, tuple(document for each in mentions for document in each.documents)
    topic, papers = typed, {each.document_id for each in question.found if each.cited_as}
    naming = [each for each in mentions if not _is_a_term_of_a_paper(each, typed, papers)]
    for start, end in sorted({span for each in naming for span in _spans_of_the_name(each, typed)}, reverse=True):
        topic = topic[:start] + topic[end:]
    names = [set(stems([" ".join(typed[slice(*span)] for span in each.spans)])[0]) for each in (*mentions, *also)]
    texts = map(set, stems([each.with_labels for each in question.found]))
    tied = [each for each, text in zip(question.found, texts, strict=True) if any(name <= text for name in names)]
    is_of_papers = all(AUTHOR_AND_YEAR.fullmatch(typed[slice(*each.spans[0])]) for each in mentions)
    tied = [each for each in tied if not is_of_papers or any(each.document_id == own.id for own in documents)]
    topic = " ".join(topic.split()) if telling_words(topic) or is_of_papers else typed
    return replace(question, topic=topic, wordings=(typed,), documents=documents, found=tuple(tied))


def _spans_of_the_name(mention: Mention, typed: str) -> list[Span]:
    """A year that comes twice is the document's in one place, and is asked about in the other."""
    years = {span: years_in(typed[slice(*span)]) for span in mention.spans}
    names = [span for span, own in years.items() if not own]
    by_nearness = sorted(years.keys() - names, key=lambda span: min((abs(span[0] - at) for at, _ in names), default=0))
    return [*names, *{years[span][0]: span for span in reversed(by_nearness)}.values()]


def _is_a_term_of_a_paper(mention: Mention, typed: str, papers: set[str]) -> bool:
    """The name of a method or a data set points to its paper, and is still what the question is about."""
    is_cited = AUTHOR_AND_YEAR.fullmatch(typed[slice(*mention.spans[0])])
    return mention.is_proper and not is_cited and all(each.id in papers for each in mention.documents)


def _narrowed(mention: Mention, earlier: Sequence[DocumentName]) -> Mention:
    """Of several that "the agreement" fits, it means the one that the chat is about."""
    return replace(mention, documents=tuple(each for each in mention.documents if each in earlier) or mention.documents)


def _are_borne_out(mentions: Sequence[Mention], first: Sequence[Passage], earlier: Sequence[DocumentName]) -> bool:
    """Words can be in a file's name by chance. If they are meant so, a search for the question finds that file."""
    likely = {*(each.document_id for each in first), *(each.id for each in earlier)}
    return any(
        (each.is_whole_name and each.is_proper) or any(document.id in likely for document in each.documents)
        for each in mentions
    )


def _is_all_that_tells(mention: Mention, typed: str, first: Sequence[Passage]) -> bool:
    """If the question has a further proper name, or is best answered elsewhere, a search may settle it."""
    fitting = {each.id for each in mention.documents}
    is_best_there = all(passage.document_id in fitting for passage in first[:1])
    as_good = {each.document_id for each in first if each.relevance >= _AS_GOOD * first[0].relevance}
    # One word is a topic, unless it has a capital and several of those documents would answer.
    is_a_name = mention.by_name and (len(mention.spans) > 1 or (mention.is_proper and len(as_good & fitting) > 1))
    return is_a_name and is_best_there and set(proper_spans(typed)) <= set(mention.spans)


def _earlier_documents(request: Request, library: Library) -> list[DocumentName]:
    """Those of the turn before, and the one that is open. A client of the API sends only the earlier words."""
    if known := library.named(request.caller.in_view):
        return known
    for exchange in reversed(request.history[-3:]):
        named = [each for each in library.mentions(exchange.question) if each.by_name and len(each.documents) == 1]
        if named:
            return [each.documents[0] for each in named]
    return []


def _stays_with(
    earlier: Sequence[DocumentName], request: Request, found: Retrieved, library: Library, model: ChatModel | None
) -> bool:
    """It has changed the topic only if another document answers it plainly better, and not as a like clause would."""
    ids, best = {each.id for each in earlier}, max((each.relevance for each in found.first), default=0)
    if not found.stands_alone or any(p.document_id in ids and p.relevance >= _AS_GOOD * best for p in found.first):
        return True
    before = shorten(request.history[-1].question, 200) if request.history else "What does this page say?"
    chat = f"About {earlier[0].name}: {before} Next: {request.question}"
    odds = _SAME_DOCUMENT.odds_of_yes(model, chat, request.caller.stop) if model else None
    if odds is not None and max(odds, 1 - odds) >= _SURE:
        return odds >= _SURE
    return best < _PLAINLY_ANSWERED or library.likeness(earlier[0].id, found.first[0].document_id) >= _OF_A_KIND


def _asked_before(request: Request, found: Retrieved) -> str:
    """Nothing, if the question is plainly answered by itself."""
    return " ".join(each.question for each in request.history[-2:]) if len(found.wordings) > 1 else ""


def _worked(request: Request) -> tuple[Worked, ...]:
    """The unbroken run of answers in figures with which the chat ends."""
    run = itertools.takewhile(lambda each: each.formula, reversed(request.history[-_MOST_WORKED:]))
    return tuple(Worked(each.question, each.formula, each.was_marked) for each in run if each.formula)[::-1]


def _page(request: Request, library: Library) -> OpenPage | None:
    page = request.open_page or next((each.last_cited for each in request.history[-1:]), None)
    return page if page and library.named([page.document_id]) else None
