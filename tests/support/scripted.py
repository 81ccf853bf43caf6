"""A chat model that says what it is told to, for cases that a real one cannot be made to show."""

import json
import re

from stillroom.core.errors import Cancelled
from stillroom.llm.model import Decision, Loaded

WAIT_FOR_STOP = object()


class ScriptedModel:
    """Each reply is a text, or a list of texts, exceptions, other pieces and `WAIT_FOR_STOP`. A word is a token."""

    id = "scripted"
    host = None
    loaded = True
    sees = False
    reading_speed = 0
    sure_of = ()
    is_a_question = False
    odds_of_decisions = None

    def __init__(self, *replies, plans=None, arguments=(), kinds=(), odds=(), context=4096):
        self.uses_tools = plans is not None or bool(kinds)
        self.kinds = list(kinds)
        self.odds = odds if callable(odds) else list(odds)
        self.judged = []
        self.plans = list(plans or ())
        self.arguments = list(arguments)
        self.choices = []
        self.argument_prompts = []
        self.replies = list(replies)
        self.context = context
        self.prompts = []
        self.samplings = []

    def load(self, stop):
        return Loaded(self.context, self.reading_speed)

    def prepare(self, messages, stop, *, think=False):
        pass

    def likelihoods(self, messages, texts, stop):
        """Of a choice among replies, each of `odds` in turn, or what it returns for the prompt."""
        if len(texts) == 1:
            return [float(texts[0].strip() in self.sure_of)]
        self.judged.append(messages[-1].content)
        odds = self.odds(messages[-1].content) if callable(self.odds) else self.odds.pop(0) if self.odds else None
        return (odds or [0] * len(texts))[: len(texts)]

    def count(self, messages, stop):
        return sum(len(message.content.split()) for message in messages)

    def choose(self, messages, choice, stop):
        """It heeds no grammar, as the worst of models would not."""
        if choice.of == "kind":
            self.is_a_question = bool(self.kinds)
            return [self.kinds.pop(0)] if self.kinds else []
        self.choices.append((messages, choice))
        if (self.kinds or self.is_a_question) and not self.plans:
            return ["search_knowledge"]
        return list(self.plans.pop(0)) if self.plans else []

    def fill(self, messages, schema, stop):
        self.argument_prompts.append(messages[-1].content)
        arguments = self.arguments.pop(0)
        return json.dumps(arguments() if callable(arguments) else arguments)

    def decide(self, messages, schema, stop):
        return Decision(self.fill(messages, schema, stop), self.odds_of_decisions)

    def reply(self, messages, sampling, stop):
        self.prompts.append(messages)
        self.samplings.append(sampling)
        reply = self.replies.pop(0)
        for piece in re.findall(r"\s*\S+", reply) if isinstance(reply, str) else reply:
            if piece is WAIT_FOR_STOP:
                assert stop.wait(30)
            if stop.is_set():
                raise Cancelled
            if isinstance(piece, Exception):
                raise piece
            yield piece
