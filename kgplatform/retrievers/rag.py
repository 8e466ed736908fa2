"""`rag`: the five chunks nearest in meaning. It follows no edge of the graph."""

from kgplatform.plan.evidence import Evidence
from kgplatform.retrievers.context import Context
from kgplatform.retrievers.text.passages import TOP_CHUNKS, Inquiry


def retrieve(question: str, context: Context) -> Evidence:
    inquiry = Inquiry(question, context.stored)
    nearest = inquiry.nearest(min(TOP_CHUNKS, context.limit))
    return inquiry.evidence(inquiry.chunks(nearest), nearest)
