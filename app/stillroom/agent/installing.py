"""Which models are fetched, and when. Every front end goes by this."""

import threading
from collections.abc import Generator, Iterator
from dataclasses import dataclass

from stillroom.core.errors import Cancelled, StillroomError
from stillroom.core.principal import Principal
from stillroom.core.progress import Progress
from stillroom.encoders.answer_models import AnswerModels
from stillroom.encoders.embedder import Embedders
from stillroom.evidence.checking.checker import Checker
from stillroom.llm.models import Models
from stillroom.llm.shelf import ModelInfo
from stillroom.network.switches import Switches

Fetching = Generator[Progress, None, str]
"""It returns a warning, which is empty if all went well."""


@dataclass(frozen=True)
class Installing:
    models: Models
    embedders: Embedders
    answer_models: AnswerModels
    checker: Checker
    switches: Switches

    def chat_model(self, principal: Principal, model: ModelInfo, stop: threading.Event) -> Iterator[Progress]:
        """Install it if need be, and use it. The models that go with it are fetched while there is a network."""
        yield from self.models.pull(principal, model.id, stop)
        if model.untried:
            yield Progress(f"Trying {model.name}")
        self.models.use(principal, model.id, stop)
        if not model.ready:
            yield from self.helpers(principal, stop)

    def search_model(self, principal: Principal, stop: threading.Event) -> Fetching:
        if self.embedders.default.installed:
            return ""
        try:
            yield from self.embedders.default.install(stop)
        except StillroomError as error:
            raise StillroomError(f"The search model could not be installed. {error}") from error
        return (yield from self.helpers(principal, stop))

    def helpers(self, principal: Principal, stop: threading.Event) -> Fetching:
        """The claim checker and the reranker. Answers come without them too."""
        if self.answer_models.installed or self.switches.vault_mode(principal):
            return ""
        try:
            yield from self.answer_models.install(stop)
        except Cancelled:
            raise
        except StillroomError as error:
            if self.checker.entailment.installed:
                return f"The reranker could not be installed, so answers will take longer. {error}"
            return f"The claim checker could not be installed, so answers will not be checked. {error}"
        return ""
