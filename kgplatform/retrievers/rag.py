"""`rag`: the five chunks nearest in meaning. It follows no edge of the graph."""

from kgplatform.plan.evidence import Evidence
from kgplatform.retrievers.context import Context
from kgplatform.retrievers.text.passages import TOP_CHUNKS, QuestionSearch


def retrieve(question: str, context: Context) -> Evidence:
    search = QuestionSearch(question, context.stored)
    nearest = search.nearest(min(TOP_CHUNKS, context.limit))
    return search.evidence(search.chunks(nearest), nearest, context)
