"""The values that were set by measuring. `tests.benchmarks.stages` scores all that need no chat model."""

from dataclasses import dataclass

CHARACTERS_PER_TOKEN = 4.2


@dataclass(frozen=True)
class Tuning:
    # How much the model reads. A faster model reads more, up to the user's token budget.
    sure_tokens: int = 140
    """The least when a search of the whole library is sure. On XQuAD, too many answers go missing below it."""
    sure_similarity: float = 0.55
    unsure_similarity: float = 0.3
    clause_tokens: int = 320
    """The least for a question on one document, or when a search is unsure. By `stages`."""
    several_tokens: int = 500
    """The least when several documents bear on the question. By `stages`, on HotpotQA."""
    section_tokens: int = 900
    """The least for a list, an explanation or a draft."""
    page_tokens: int = 1200
    thread_tokens: int = 260
    """The least for the words of messages. Their labels take about as many again."""
    whole_paper_similarity: float = 0.4
    """If no sentence of a paper is so near to a question, that is about the whole of it. By `mail_and_papers`."""
    tokens_of_a_second: float = 100
    """A model that reads so many tokens a second gets those amounts, and a faster one as much more as it is faster."""
    further: int = 3
    """Look further reads so many times as much."""

    # Finding the clause, by `stages`.
    passages_of_a_document: int = 12
    documents_searched_apart: int = 4
    common_word_share: float = 0.3
    """A word that is in more than this share of a document's passages says nothing of the topic."""
    keyword_weight: float = 0.2
    passage_weight: float = 0.4
    """Both are relative to a sentence's similarity in meaning."""
    with_neighbours: int = 1
    """So many of the best sentences are read with the one before and the one after."""
    linked_documents: int = 2
    longest_clause: int = 1400
    """In characters. Of a longer one, only the paragraph is quoted."""

    # Sparing a slow model, by `answer_time` and on real contracts. The reranker's scores run from 0 to 1.
    slow_speed: float = 200
    """In tokens a second. A faster model reads a usual question's excerpts in under two seconds."""
    moment_seconds: float = 1
    reranked: int = 16
    most_in_focus: int = 3
    focus_tokens: int = 130
    as_likely: float = 0.18
    """A sentence is read beside the best one unless its score is lower by so much."""
    may_answer: float = 0.32
    """Below this score, a sentence is judged for a Yes only if it is the best, or the entailment model finds for it."""
    answers: float = 0.5
    plainly_answers: float = 0.68
    """From the first of these scores on, a sentence is read without its document's opening. From the second on, the
    model is not asked whether it holds the answer."""
    covered: float = 0.4
    """The relevance of a passage that shows a question to be one for the documents."""

    # Finding a figure, by `figures`.
    rows_looked_at: int = 80
    row_tokens: int = 200
    """The least for the labels of rows and columns."""
    prose_tokens: int = 130
    """The least for sentences with figures in them."""
    rivals_a_row: float = 0.75
    """A slow model is shown a sentence only if it has so many of the question's words for each that a row has."""
    row_fits: float = 0.3
    """If no row fits a question for one number so well, it is answered from prose."""
    sure_of_the_result: float = 0.8
    """With these odds for a sort of result, the model chooses again if its formula gives another."""

    # Deciding, on questions about contracts with both smollm3-3b and smollm2-1.7b.
    plainly_absent: float = 0.05
    """If the model's odds that the excerpts hold the answer are lower, it is not asked to write one."""
    read_singly: int = 2
    """So many of the best sentences are judged each by itself, if the model is unsure of them together."""
    checker_for: float = 1.5
    """The most that the entailment model adds to the log odds of Yes. A chat model that is sure outweighs it."""
    clear_odds: float = 2 / 3
    sure_odds: float = 0.9


TUNING = Tuning()
