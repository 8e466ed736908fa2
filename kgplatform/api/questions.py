"""Asks a domain: by name, by meaning, in words, by a plan or in Cypher."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from kgplatform.answer.answer import Answer
from kgplatform.answer.asking import Asker, failure
from kgplatform.answer.prose import FOR_USERS
from kgplatform.api.connection import Connection, PathLike
from kgplatform.config import DEFAULT_RESULT_LIMIT, DEFAULT_ROW_LIMIT
from kgplatform.errors import DomainError, InputError, LimitError, UsageError
from kgplatform.evidence import Cypher, Node
from kgplatform.ingest.synonyms import read_synonyms
from kgplatform.limits import require_short
from kgplatform.models.model import no_model
from kgplatform.plan import Plan
from kgplatform.retrieve.context import Options
from kgplatform.retrieve.linker import Linker
from kgplatform.retrieve.registry import AUTO, Retriever, retriever_named
from kgplatform.retrieve.search import search
from kgplatform.rows import Rows
from kgplatform.store import console


class Questions(Connection):
    def find(self, name: str, domain: str | None = None) -> list[Node]:
        """The nodes with this name, whatever its letter case, accents and punctuation."""
        return self._catalog.read(self._chosen(domain), lambda d: d.derived(Linker).find(name))

    def search(
        self, text: str, domain: str | None = None, *, k: int = 10, embedder: str | None = None
    ) -> Rows:
        """The k nearest nodes, an exact name first."""
        require_short(text)
        return self._catalog.read(self._chosen(domain), lambda d: search(d, text, k, embedder))

    def ask(
        self,
        question: str,
        domain: str | None = None,
        *,
        retriever: str = AUTO,
        limit: int = DEFAULT_RESULT_LIMIT,
        prose: str | None = None,
        natural_evidence: bool = False,
        relevance_filter: bool = True,
    ) -> Answer:
        """With `prose` as "direct" or "refine", the model writes the text from the evidence."""
        require_short(question)
        chosen = retriever_named(retriever)
        if prose not in (None, *FOR_USERS):
            raise UsageError(f"--prose takes one of: {', '.join(FOR_USERS)}.")
        name = self._settings.model.name
        if (chosen.needs_model or prose) and not name:
            what = f"The retriever {retriever}" if chosen.needs_model else "--prose"
            raise no_model(what, "kg ask QUESTION --retriever ckg")
        named = self._model_named if chosen.needs_model or prose else self._unchecked_model
        model = named(name) if name and (chosen.model_calls or prose) else None
        synonyms = read_synonyms(self._settings.synonyms)
        options = Options(limit, 0, natural_evidence, relevance_filter, synonyms)
        asker = Asker(self._catalog, options, model, prose=prose, budget=self._budget)
        return asker.ask(question, self._chosen(domain), chosen)

    def ask_file(
        self, path: PathLike, domain: str | None = None, **options: Any
    ) -> Iterator[Answer]:
        """`ask` each question of a file, in order. `domain` serves where a line names none."""
        from kgplatform.ingest.questions import read_entries

        asked = [(e.question, e.text("domain") or domain) for e in read_entries(Path(path))]
        if not asked:
            raise InputError.at(Path(path), None, 'is empty. Add a line like {"question": "..."}.')
        for question, name in asked:
            try:
                yield self.ask(question, name, **options)
            except (DomainError, LimitError) as error:
                yield failure(options.get("retriever", AUTO), error)

    def run(
        self, plan: Plan, domain: str | None = None, *, limit: int = DEFAULT_RESULT_LIMIT
    ) -> Answer:
        """Answer from a plan that you built."""
        retriever = Retriever("plan", lambda _, context: context.run(plan))
        return Asker(self._catalog, Options(limit)).ask("", self._chosen(domain), retriever)

    def cypher(
        self,
        query: str,
        parameters: Mapping[str, Any] | None = None,
        *,
        write: bool = False,
        limit: int = DEFAULT_ROW_LIMIT,
    ) -> Rows:
        """Run one statement on the whole database. It must be read-only unless `write` is set."""
        cypher = Cypher(query, parameters or {})
        if write:
            return console.write(self._catalog, cypher, limit)
        return console.read(self._database, cypher, limit)
