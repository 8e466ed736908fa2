"""Decides whether a query only reads the graph.

A read transaction stops writes, but not LOAD CSV, administration or procedures. Keywords cannot
tell "Set Theory" from SET, so the server is asked for its plan, and the plan is checked.
"""

import re
from collections.abc import Iterator, Mapping
from typing import Any

import neo4j

from kgplatform.core.errors import QueryError
from kgplatform.plan.evidence import Cypher
from kgplatform.store.database import Database

_EXECUTION_MODE = re.compile(r"\A\s*(EXPLAIN|PROFILE)\b", re.IGNORECASE)
_EXPLAIN = "EXPLAIN\n"
_PLACE = re.compile(r'\(line (\d+), column (\d+) \(offset: (\d+)\)\)\n".*"(?=\n *\^)')
_HARMLESS_LISTINGS = {"ShowConstraints", "ShowFunctions", "ShowIndexes", "ShowProcedures"}
_HARMLESS_PROCEDURES = re.compile(
    r"(db\.(labels|relationshipTypes|propertyKeys|schema\.\w+|index\.(fulltext|vector)\.query\w+)"
    r"|dbms\.components)\("
)


def require_read_only(database: Database, cypher: Cypher, *, strict: bool = False) -> None:
    """`strict` also refuses the listings and procedures that only describe the database."""
    if reason := _objection(explain(database, cypher).summary, strict):
        advice = "" if strict else " To run it anyway, use --write."
        raise QueryError(f"This query is not read-only: {reason}.{advice}")


def explain(database: Database, cypher: Cypher) -> neo4j.EagerResult:
    """Plan the query without running it. An error gives its place in the query as it was given."""
    blanked = _EXECUTION_MODE.sub(lambda mode: re.sub(r"\S", " ", mode[0]), cypher.query)
    try:
        with database.session(write=False) as session:
            return session.run(_EXPLAIN + blanked, dict(cypher.parameters)).to_eager_result()
    except QueryError as error:
        message = _PLACE.sub(lambda place: _without_explain(place, cypher.query), str(error))
        raise QueryError(message) from error.__cause__


def _without_explain(place: re.Match[str], query: str) -> str:
    line, column, offset = map(int, place.groups())
    line, offset = max(1, line - 1), max(0, offset - len(_EXPLAIN))
    excerpt = query.split("\n")[:line][-1].rstrip("\r")
    return f'(line {line}, column {column} (offset: {offset}))\n"{excerpt}"'


def _objection(summary: neo4j.ResultSummary, strict: bool) -> str | None:
    if summary.query_type != "r" or summary.plan is None or summary.database == "system":
        return "it changes or administers the database"
    for step in _steps(summary.plan):
        operator = step["operatorType"].partition("@")[0]
        details = step.get("args", {}).get("Details", "")
        is_harmless = operator in _HARMLESS_LISTINGS or _HARMLESS_PROCEDURES.match(details)
        if operator == "LoadCSV":
            return "it reads a file or a URL"
        if operator.startswith(("Show", "Terminate")) and (strict or not is_harmless):
            return "it administers the database"
        if operator == "ProcedureCall" and (strict or not is_harmless):
            return f"it calls the procedure {details.partition('(')[0]}"
    return None


def _steps(plan: Mapping[str, Any]) -> Iterator[Mapping[str, Any]]:
    yield plan
    for child in plan.get("children", []):
        yield from _steps(child)
