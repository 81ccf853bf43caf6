"""Hand the solvers what they work with: for a chat's question, and for a cell of a table over many documents."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from stillroom.builtin.scope import Scope
from stillroom.core.citation import Citation, Passage
from stillroom.core.column import Column
from stillroom.core.naming import DocumentName
from stillroom.encoders.base import Embedder
from stillroom.encoders.cross_encoder import CrossEncoder
from stillroom.encoders.embedder import Embedders
from stillroom.encoders.profile import EmbedderChoice
from stillroom.evidence.checking.checker import Checker
from stillroom.evidence.values import Value
from stillroom.knowledge.subjects import Subject
from stillroom.llm.model import ChatModel, Loaded
from stillroom.llm.models import Models
from stillroom.solvers.cell import clauses_for, value_in
from stillroom.solvers.cell_prompt import cell_prompt
from stillroom.solvers.library import Library
from stillroom.solvers.means import Budget, Means, SearchMeans
from stillroom.tools.tool import Caller
from stillroom.tools.toolbox import Toolbox


@dataclass(frozen=True)
class Solving:
    toolbox: Toolbox
    scope: Scope
    embedders: Embedders
    checker: Checker
    reranker: CrossEncoder
    models: Models

    def search_means(self, caller: Caller, library: Library, budget: Budget) -> SearchMeans:
        def embedder_for(passages: Sequence[Passage]) -> Embedder:
            choices = {source.id: source.embedder for source in self.scope.sources(caller)}
            choice = next((choices[each.source_id] for each in passages if each.source_id in choices), EmbedderChoice())
            if choice.is_remote or not self.embedders.is_at_hand(choice):  # Other sources' passages are among them.
                choice = EmbedderChoice()
            return self.embedders.ready(choice, caller.stop)

        rank = self.reranker.rank if self.reranker.files.installed else None
        return SearchMeans(library, embedder_for, budget, caller.stop, rank)

    def value(
        self, caller: Caller, model: ChatModel, subject: Subject, column: Column, statements: dict[str, str]
    ) -> Value:
        """`statements` is to be the same for all cells of a table."""
        document, stop = subject.document, caller.stop
        caller = replace(caller, documents=(document.id,), may_use=lambda tool: True, model=model)
        self.checker.make_way(stop)
        budget = Budget(model.load(stop), self.models.options(caller.principal).token_budget)
        means = Means(
            **vars(self.search_means(caller, Library(self.toolbox, caller, subject.part), budget)),
            model=model,
            prompt=cell_prompt,
            entailment=self.checker.reader(),
            statements=statements,
        )
        return value_in(_name_of(subject), column, means, self.checker.judge(stop))

    def clauses(self, caller: Caller, subject: Subject, query: str) -> list[Citation]:
        """Those that best fit the query. No chat model has a part in this."""
        caller, options = replace(caller, documents=(subject.document.id,)), self.models.options(caller.principal)
        library, budget = Library(self.toolbox, caller, subject.part), Budget(Loaded(options.context), 0)
        return clauses_for(_name_of(subject), query, self.search_means(caller, library, budget))


def _name_of(subject: Subject) -> DocumentName:
    return DocumentName(subject.document.id, subject.name, subject.document.source_id)
