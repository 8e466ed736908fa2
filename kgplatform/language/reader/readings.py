"""Turns a question's likeliest sketches into results, and pools those that agree."""

from collections.abc import Callable
from dataclasses import dataclass

from kgplatform.core.errors import QueryError, UsageError
from kgplatform.language.outcome import Understood, unsupported
from kgplatform.language.reader.search import Found
from kgplatform.language.reader.values import UnreadError
from kgplatform.plan import Table
from kgplatform.plan.evidence import Evidence

_MOST_RUN = 4
_SETTLED = 0.9


@dataclass
class Reading:
    """`chance` is that of all the sketches with this result, and `found` the likeliest of them.

    `rival` is the chance of the likeliest other answer, and `decline` that of there being none.
    With `has_guesses`, something was taken on trust, such as a misspelt name.
    """

    chance: float
    found: Found
    evidence: Evidence
    has_guesses: bool = False
    rival: float = 0.0
    decline: float = 0.0


def readings(
    sketches: list[Found],
    plan: Callable[[Found], Understood],
    run: Callable[[Understood], Evidence],
    exhaustive: bool,
) -> list[Reading]:
    """The different results, likeliest first. Unless `exhaustive`, it stops when one is sure."""
    by_result: dict[object, Reading] = {}
    ran: dict[Understood, Evidence] = {}
    for found in (each for each in sketches if each.sketch.form != "decline"):
        has_guesses = False
        try:
            understood = plan(found)
            has_guesses = bool(understood.notes)
            if understood not in ran and len(ran) == _MOST_RUN and not exhaustive:
                continue
            evidence = ran[understood] = ran.get(understood) or run(understood)
        except UnreadError as error:
            evidence = error.evidence
        except UsageError:  # The plan does not fit the stored types, as for a sum of text.
            evidence = unsupported()
        except QueryError:
            if not by_result:
                raise
            break  # A rival that runs out of time does not cost the likeliest its answer.
        new = Reading(0, found, evidence, has_guesses)
        reading = by_result.setdefault(_result(found, evidence), new)
        reading.chance += found.chance
        if reading.chance >= _SETTLED and not exhaustive:
            break
    ranked = sorted(by_result.values(), key=lambda reading: -reading.chance)
    for best in ranked[:1]:
        best.rival = next((r.chance for r in ranked[1:] if r.evidence.status == "answered"), 0.0)
        best.decline = sum(each.chance for each in sketches if each.sketch.form == "decline")
    return ranked


def _result(found: Found, evidence: Evidence) -> object:
    """The rows and the way that they are sorted, without the columns that only explain them."""
    if evidence.status != "answered" or not evidence.plan:
        return evidence.note
    plan, rows = evidence.plan, evidence.rows
    first = found.sketch.columns[0]
    is_a_key = len(found.sketch.columns) == 1 and "key" in first.item.traits and evidence.nodes
    if is_a_key and all(node.name.startswith(f"{node.type} ") for node in evidence.nodes):
        # Invoice 7 and its id are one answer.
        rows = tuple((node.name,) for node in evidence.nodes)
    elif plan.returns == "values":
        rows = tuple(row[1:] for row in rows)
    elif isinstance(plan.select, Table) and all(t.function != "all" for t in found.sketch.columns):
        rows = tuple(row[: len(found.sketch.columns)] for row in rows)
    ways = () if found.sketch.limit else tuple(descends for _, descends in found.sketch.order)
    return frozenset(frozenset(map(repr, row)) for row in rows), ways, evidence.truncated
