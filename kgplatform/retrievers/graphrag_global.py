"""`graphrag-global`: the reports on communities. A model maps them to scored points."""

import math
from collections.abc import Sequence

from kgplatform.core.errors import ModelError
from kgplatform.core.text import BY_RULE, Community
from kgplatform.language.english.words import stems
from kgplatform.models.session import Session, object_of
from kgplatform.plan.evidence import Evidence, Passage
from kgplatform.retrievers.context import Context
from kgplatform.retrievers.graphrag_local import (
    CONTEXT_TOKENS,
    entities_of,
    report_of,
    within_budget,
)
from kgplatform.retrievers.text.passages import QuestionSearch, shares_enough
from kgplatform.retrievers.text.question_types import subject_of
from kgplatform.store.read.domain import Domain
from kgplatform.store.text.corpus import COMMUNITY, Corpus

_MAP_CALLS = 4
# What being the largest community adds to its likeness to the question, which is at most 1.
_SIZE = 0.2
_REPORTS_SHOWN = 10
_LEADING_MEMBERS = 2
_MAP = (
    "From the numbered reports, list the points that help to answer the question, each in one "
    "sentence, with its report's number and its importance from 1 to 100. List none if none helps."
)
_POINT = {"report": {"type": "integer"}, "point": {"type": "string"}, "score": {"type": "integer"}}
_POINTS = {"points": {"type": "array", "items": object_of(_POINT)}}


class _Words:
    """The stems of all the reports. They show an off-topic question, which a cosine does not."""

    def __init__(self, domain: Domain) -> None:
        communities = domain.derived(Corpus).communities.values()
        self.stems = stems(" ".join(f"{c.title} {c.summary} {c.report}" for c in communities))


def retrieve(question: str, context: Context) -> Evidence:
    graph, search = entities_of(context.stored), QuestionSearch(question, context.stored)
    ranked = _ranked(search, list(context.stored.derived(Corpus).communities.values()))
    subject = subject_of(question)
    if not ranked or (subject and not shares_enough(subject, context.stored.derived(_Words).stems)):
        return search.nothing()
    found, steps = _mapped(question, ranked, context.model) if context.has_model else ([], ())
    found = found or [(each, report_of(each)) for each in ranked[:_REPORTS_SHOWN]]
    found = within_budget(found[: context.limit], lambda pair: pair[1].text, CONTEXT_TOKENS)
    leaders = dict.fromkeys(m for each, _ in found for m in each.members[:_LEADING_MEMBERS])
    return Evidence(
        nodes=tuple(graph.nodes[each] for each in leaders if each in graph.nodes),
        passages=tuple(passage for _, passage in found),
        steps=steps,
        cypher=tuple(search.ran),
    )


def _ranked(search: QuestionSearch, communities: Sequence[Community]) -> list[Community]:
    """Rank by likeness to the question and by size, as a broad question resembles no report."""
    if not subject_of(search.question) and all(c.written_by == BY_RULE for c in communities):
        return sorted(communities, key=lambda each: -len(each.members))
    nearest = search.nearest(max(1, len(communities)), COMMUNITY)
    top = 1.0 if search.vector else max(nearest.values(), default=1.0)
    largest = max([1, *(len(each.members) for each in communities)])

    def score(each: Community) -> float:
        return nearest.get(each.id, 0.0) / top + _SIZE * math.sqrt(len(each.members) / largest)

    return sorted(communities, key=lambda each: -score(each))


def _mapped(
    question: str, ranked: Sequence[Community], model: Session
) -> tuple[list[tuple[Community, Passage]], tuple[str, ...]]:
    """The map step: the model draws points from the reports. The most important come first."""
    points: list[tuple[int, Community, str]] = []
    steps, start = [], 0
    for _ in range(_MAP_CALLS):
        batch = within_budget(ranked[start:], _line, CONTEXT_TOKENS)
        if not batch:
            break
        start += len(batch)
        listed = "\n".join(f"[{n}] {_line(each)}" for n, each in enumerate(batch, start=1))
        try:
            reply = model.structured(_MAP, f"{listed}\n\nQuestion: {question}", _POINTS)
        except ModelError as error:
            steps.append(f"{len(batch)} reports were not mapped: {error}")
            if points:
                continue
            break
        points += [
            (point["score"], batch[point["report"] - 1], point["point"])
            for point in reply["points"]
            if point["score"] > 0 and 0 < point["report"] <= len(batch)
        ]
    steps.append(f"Mapped {start} of {len(ranked)} reports to {len(points)} points.")
    points.sort(key=lambda point: -point[0])
    return [(each, Passage(text, report_of(each).source)) for _, each, text in points], tuple(steps)


def _line(community: Community) -> str:
    return " ".join(f"{community.title}: {report_of(community).text}".split())
