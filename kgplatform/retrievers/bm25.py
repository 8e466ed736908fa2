"""`bm25`: the five chunks that best match the question's words. It is the baseline for text."""

from kgplatform.plan.evidence import Evidence
from kgplatform.retrievers.context import Context
from kgplatform.retrievers.text.passages import TOP_CHUNKS, QuestionSearch


def retrieve(question: str, context: Context) -> Evidence:
    search = QuestionSearch(question, context.stored)
    best = search.by_words(search.words, min(TOP_CHUNKS, context.limit))
    return search.evidence(search.chunks(best), {}, context)
