"""From messages to tokens, in a way that holds for every vocabulary. Used in a child process."""

from collections.abc import Sequence
from dataclasses import dataclass

from stillroom.llm.model import Message
from stillroom.llm.template import ChatTemplate
from stillroom.llm.vocabulary import Vocabulary


@dataclass(frozen=True, order=True)
class Mark:
    """A place in a prompt at which the state is worth keeping."""

    tokens: int
    on_disk: bool


@dataclass(frozen=True)
class Target:
    """How to tell the likelihood of a text that is to follow a prompt."""

    tokens: list[int]
    """The prompt and the text, without the last token."""
    steps: list[list[int]]
    """For each of the text's tokens, those that count for it."""
    given: list[int] | None
    """If the first of them has swallowed the end of the prompt: the tokens that begin with that end."""


@dataclass(frozen=True)
class Encoding:
    template: ChatTemplate
    vocabulary: Vocabulary

    def prompt(self, messages: Sequence[Message], *, think: bool = False) -> tuple[list[int], list[Mark]]:
        """With the places at which the model's state is worth keeping."""
        tokenize = self.vocabulary.tokenize
        prompt, marks = tokenize(self.template.render(messages, think=think)), []
        for number, message in enumerate(messages):
            for place, on_disk in ((message.fixed, True), (message.settled, False)):
                if place is not None:  # Its last token might merge with whatever follows.
                    start = tokenize(self.template.render_up_to(messages, number, place, think=think))[:-1]
                    marks.append(Mark(shared_length(start, prompt), on_disk))
        return prompt, marks

    def target(self, messages: Sequence[Message], text: str) -> Target:
        """The text is cut as it would be in that place. Every token that begins with its last one counts for that.

        So a line feed also stands for a blank line, where that is one token. A reply may begin with a space.
        """
        vocabulary, rendered = self.vocabulary, self.template.render(messages)
        prompt, whole = vocabulary.tokenize(rendered), vocabulary.tokenize(rendered + text)
        kept = shared_length(prompt, whole)
        *first, last = whole[kept:]
        ending, swallowed = vocabulary.piece(last), b"".join(map(vocabulary.piece, prompt[kept:]))
        is_whole_reply = messages[-1].role != "assistant" and not (first or swallowed)
        spellings = (ending.lstrip(), b" " + ending.lstrip()) if is_whole_reply else (ending,)
        endings = [token for spelling in spellings for token in vocabulary.starting_with(spelling)]
        given = vocabulary.starting_with(swallowed) if swallowed else None
        return Target(whole[:-1], [*([token] for token in first), endings], given)


def shared_length(first: Sequence[int], second: Sequence[int]) -> int:
    differing = (at for at, (left, right) in enumerate(zip(first, second, strict=False)) if left != right)
    return next(differing, min(len(first), len(second)))
