"""Checks a vocabulary file against the domain that it is to be stored with."""

from collections.abc import Iterator

from kgplatform.core.errors import InputError, QueryError
from kgplatform.core.misfits import misfits, unknown
from kgplatform.core.schema import Schema
from kgplatform.core.vocabulary import PinnedQuestion, Vocabulary
from kgplatform.files.vocabulary import VocabularyFile
from kgplatform.plan.evidence import Cypher
from kgplatform.store.cypher.lexer import tokenize
from kgplatform.store.cypher.scope import Scope
from kgplatform.store.database import Database
from kgplatform.store.read import confined


def require_fit(file: VocabularyFile, database: Database, scope: Scope, schema: Schema) -> None:
    """Raises an InputError for every unknown name, and every query that could not be run."""

    def check(entry: Vocabulary) -> Iterator[str]:
        yield from misfits(entry, schema)
        for pin in entry.questions:
            yield from _query_problems(pin, database, scope, schema)

    if problems := file.problems(check):
        raise InputError(problems)


def _query_problems(
    pin: PinnedQuestion, database: Database, scope: Scope, schema: Schema
) -> Iterator[str]:
    used = {text[1:] for kind, text in tokenize(pin.cypher) if kind == "parameter"}
    samples: dict[str, object] = {"domain": scope.domain}
    for slot in pin.slots:
        own = {slot: 1} if pin.takes_a_number(slot) else dict.fromkeys([slot, f"{slot}_id"], "x")
        samples |= own
        if not used & own.keys():
            yield f"The query ignores the slot {{{slot}}}. Use ${slot} in it, outside any quotes."
    if missing := sorted(used - samples.keys()):
        yield from (f"${name} has no slot. Put {{{name}}} in the question." for name in missing)
        return
    try:
        query = confined.checked(database, scope, "Kg", Cypher(pin.cypher, samples))
    except QueryError as error:
        yield str(error)
        return
    labels, types = {each.name for each in schema.labels}, {each.type for each in schema.patterns}
    yield from (unknown("label", name, labels) for name in sorted(query.labels - labels))
    yield from (unknown("relationship type", name, types) for name in sorted(query.types - types))
