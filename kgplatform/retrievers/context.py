"""All that a retriever is given beside the question."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from kgplatform.core.errors import UsageError
from kgplatform.core.rows import Rows
from kgplatform.core.schema import Schema
from kgplatform.core.settings import DEFAULT_RESULT_LIMIT, DEFAULT_ROW_LIMIT
from kgplatform.core.vocabulary import Vocabulary, merged
from kgplatform.files.vocabulary import VocabularyFile
from kgplatform.language.linking.linker import Linker
from kgplatform.language.linking.search import search
from kgplatform.models.model import no_model
from kgplatform.models.session import Session
from kgplatform.plan import Plan
from kgplatform.plan.evidence import Cypher, Evidence, Node
from kgplatform.plan.study import Study
from kgplatform.store import console
from kgplatform.store.read.domain import Domain


@dataclass(frozen=True)
class Options:
    """`previous` has the ids of all the nodes of the answer before, or else is empty.

    Without `picks_sentences`, passages are the answer as they are, and none is read for a reply.
    """

    limit: int = DEFAULT_RESULT_LIMIT
    seed: int = 0
    natural_evidence: bool = False
    relevance_filter: bool = True
    synonyms: VocabularyFile | None = None
    previous: tuple[str, ...] = ()
    picks_sentences: bool = True

    def __post_init__(self) -> None:
        if self.limit < 1:
            raise UsageError("limit must be 1 or more.")


class Context:
    """A retriever's access to one version of one domain. It holds no expected answer."""

    def __init__(self, stored: Domain, options: Options, model: Session | None) -> None:
        self.stored = stored
        self.options = options
        self.limit = options.limit
        self.has_model = model is not None
        self.picks_sentences = options.picks_sentences and model is None
        self._model = model

    @property
    def model(self) -> Session:
        if self._model is None:
            raise no_model("This retriever")
        return self._model

    @cached_property
    def timed_model(self) -> Session:
        """The model, for a retriever that calls it until it has an answer or its time is up."""
        return self.model.for_one_search()

    @property
    def domain(self) -> str:
        return self.stored.name

    @property
    def schema(self) -> Schema:
        return self.stored.record.schema

    @cached_property
    def vocabulary(self) -> Vocabulary:
        """The domain's own words and those of KG_SYNONYMS, as far as they fit the schema."""
        own, shared = self.stored.vocabulary, self.options.synonyms
        return merged([own, shared.fitting(self.schema)]) if shared else own

    def find(self, name: str) -> list[Node]:
        """The nodes with this name, whatever its letter case, accents and punctuation."""
        return self.stored.derived(Linker).find(name)

    def search(self, text: str, k: int = 10) -> Rows:
        """The k nearest nodes, as rows of id, name, type and score."""
        return search(self.stored, text, k)

    def run(self, plan: Plan) -> Evidence:
        if isinstance(plan.select, Study):
            from kgplatform.course import answers  # networkx is slow to import.

            return answers.run(self.stored, plan, self.limit)
        return self.stored.run(plan, self.limit)

    def cypher(self, query: str, parameters: Mapping[str, Any] | None = None) -> Rows:
        """Run a read-only query. It sees every domain; $domain is the name of this one."""
        cypher = Cypher(query, {"domain": self.domain, **(parameters or {})})
        return console.read(self.stored.database, cypher, DEFAULT_ROW_LIMIT)
