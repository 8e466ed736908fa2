"""`hybrid`: the graph says what the question is about, and then meaning and words rank passages."""

import re
from dataclasses import replace

from kgplatform.evidence import Evidence
from kgplatform.retrieve import ckg
from kgplatform.retrieve.context import Context
from kgplatform.retrieve.text.mentions import name_key, spellings
from kgplatform.retrieve.text.passages import TOP_CHUNKS, Inquiry, to_passage
from kgplatform.retrieve.text.ranking import rank
from kgplatform.text import Chunk

_BESIDE_AN_EXACT_ANSWER = 3
_LOOKED_THROUGH = 15
_ASKS_FOR_A_TERM = re.compile(
    r"(?:what(?:'s| is| are| does)|define|explain|(?:the )?(?:meaning|definition) of)\s+"
    r"(?:meant by\s+)?(?:(?:an?|the)\s+)?(?P<term>.+?)(?:\s+mean)?\W*",
    re.IGNORECASE,
)


def retrieve(question: str, context: Context) -> Evidence:
    return after_planning(question, context, ckg.retrieve(question, context))


def after_planning(question: str, context: Context, planned: Evidence) -> Evidence:
    """An exact answer stays as it is, and gains the passages about its nodes."""
    if planned.status == "answered" and context.stored.record.text is None:
        return planned
    inquiry, k = Inquiry(question, context.stored), min(TOP_CHUNKS, context.limit)
    if planned.status != "answered":
        ranking = rank(inquiry)
        chunks = inquiry.chunks(ranking.chunks[:_LOOKED_THROUGH])
        chunks.sort(key=lambda chunk: not _defines_what_is_asked(chunk, question))
        return inquiry.evidence(chunks[:k], ranking.nearest)
    if not (within := list(planned.names_by_id())):
        return planned
    ranking = rank(inquiry, within)
    is_about_one_thing = planned.plan and planned.plan.returns == "details"
    best = dict.fromkeys([*(ranking.definitions if is_about_one_thing else []), *ranking.chunks])
    chunks = inquiry.chunks(list(best)[: min(k, _BESIDE_AN_EXACT_ANSWER)])
    if not any(set(chunk.mentions) & set(within) for chunk in chunks):
        chunks = []  # No chunk names these nodes, so what came is only what was nearest.
    return replace(
        planned, passages=tuple(map(to_passage, chunks)), cypher=(*planned.cypher, *inquiry.ran)
    )


def _defines_what_is_asked(chunk: Chunk, question: str) -> bool:
    asked = _ASKS_FOR_A_TERM.fullmatch(question.strip())
    terms = map(name_key, spellings(chunk.term)) if chunk.term else ()
    return asked is not None and name_key(asked["term"]) in terms
