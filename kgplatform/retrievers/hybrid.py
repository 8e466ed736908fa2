"""`hybrid`: the graph says what the question is about, and then meaning and words rank passages."""

from dataclasses import replace

from kgplatform.core.text import BY_RULE, CHUNKS, EXTRACTED, SUBJECT_OF, Chunk
from kgplatform.language.statements import facts_of
from kgplatform.plan.evidence import Edge, Evidence
from kgplatform.retrievers import ckg
from kgplatform.retrievers.context import Context
from kgplatform.retrievers.graphrag_local import described
from kgplatform.retrievers.text.passages import TOP_CHUNKS, QuestionSearch, places, with_replies
from kgplatform.retrievers.text.question_types import asks_for_structure, term_asked_for
from kgplatform.retrievers.text.ranking import rank
from kgplatform.retrievers.text.replies import definition_of

_BOOKKEEPING = (BY_RULE, CHUNKS, EXTRACTED, SUBJECT_OF)
_BESIDE_AN_EXACT_ANSWER = 3
_LOOKED_THROUGH = 15
_RELATIONS_OF_A_PAIR = 10


def retrieve(question: str, context: Context) -> Evidence:
    planned = ckg.retrieve(question, context)
    has_own_graph = not context.stored.record.is_from_text
    if planned.status == "not_found" and has_own_graph and asks_for_structure(question):
        return planned
    return after_planning(question, context, planned)


def after_planning(question: str, context: Context, planned: Evidence) -> Evidence:
    """Add passages to the planner's exact answer, or search the text if it has none."""
    if planned.status == "answered" and context.stored.record.text is None:
        return planned
    search, k = QuestionSearch(question, context.stored), min(TOP_CHUNKS, context.limit)
    if planned.status != "answered":
        ranking = rank(search)
        chunks = search.chunks(ranking.chunks[:_LOOKED_THROUGH])
        chunks.sort(key=lambda chunk: (not _defines(chunk, question), not facts_of(chunk)))
        return search.evidence(
            chunks, ranking.nearest, context, takes_two_steps=ranking.takes_two_steps
        )
    if not (within := list(planned.names_by_id())):
        return planned
    ranking = rank(search, within)
    is_about_one_thing = bool(planned.plan and planned.plan.returns == "details")
    best = dict.fromkeys([*(ranking.definitions if is_about_one_thing else []), *ranking.chunks])
    shown = min(k, _BESIDE_AN_EXACT_ANSWER)
    chunks = search.chunks(list(best)[: _LOOKED_THROUGH if is_about_one_thing else shown])
    if not any(set(chunk.mentions) & set(within) for chunk in chunks):
        chunks = []  # No chunk names these nodes, so what came is only what was nearest.
    if context.stored.record.is_from_text:
        planned = _in_words(planned, search)
    definition = None
    if is_about_one_thing and chunks and planned.nodes:
        node = planned.nodes[0]
        definition = definition_of(node.name, chunks)
        if not (definition or "description" in planned.details.get(node.id, {})):
            note = f"No definition of it is known. It is mentioned in: {places(chunks)}."
            planned = replace(planned, note=f"{planned.note} {note}".lstrip())
    planned = replace(planned, cypher=(*planned.cypher, *search.ran))
    return with_replies(planned, chunks[:shown], [definition] if definition else [])


def is_about_a_pair(planned: Evidence) -> bool:
    return bool(planned.edges) and len(planned.names_by_id()) == 2 and not planned.nodes


def _in_words(planned: Evidence, search: QuestionSearch) -> Evidence:
    """Add an extracted graph's descriptions of edges, and drop the chunk ids from its nodes."""
    details = {
        node: {key: value for key, value in each.items() if key not in _BOOKKEEPING}
        for node, each in planned.details.items()
    }
    pair = planned.names_by_id() if is_about_a_pair(planned) else ()
    rows = search.relations(search.domain.name, pair, _RELATIONS_OF_A_PAIR)
    stated = {Edge(row["source"], row["type"], row["target"]): described(row) for row in rows}
    edge_details = {edge: stated[edge] for edge in planned.edges if stated.get(edge)}
    return replace(planned, details=details, edge_details={**edge_details, **planned.edge_details})


def _defines(chunk: Chunk, question: str) -> bool:
    """Whether the chunk is a glossary's entry for the term that is asked for."""
    asked = term_asked_for(question)
    return bool(asked and chunk.term and definition_of(asked.term, [chunk]))
