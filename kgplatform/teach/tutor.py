"""Has a model explain a recommendation, and cuts the sentences that cite no retrieved fact."""

import re
import time
from dataclasses import dataclass, replace

from kgplatform.answer.answer import Usage
from kgplatform.answer.prose import Citation, cited
from kgplatform.core.errors import KgError
from kgplatform.core.phrases import counted
from kgplatform.course.course import course_of
from kgplatform.models.session import Session
from kgplatform.plan.evidence import Evidence
from kgplatform.retrievers.facts import FactList, numbered_facts
from kgplatform.retrievers.text.passages import about_node
from kgplatform.store.read.domain import Domain
from kgplatform.teach.recommendation import Recommendation

_SYSTEM = (
    "You are a tutor. In two to four sentences, tell the student what to study next, and why. "
    "Fact [1] is the concept to recommend. Use the numbered facts alone, and end each sentence "
    "with the numbers of its facts, like [1]."
)
_SUGGESTIONS_SHOWN = 3
_PASSAGES_SHOWN = 2
_FACT_CHARACTERS = 4_000

# Citations that follow a full stop belong to the sentence before them.
_SENTENCE = re.compile(r".+?(?:[.!?](?:\s*\[[\d, ]+\])*\.?(?=\s|$)|$)\s*", re.MULTILINE)


@dataclass(frozen=True)
class TutorReply:
    """`text` is the `draft` without the sentences that cite something that was not retrieved."""

    draft: str
    text: str
    citations: tuple[Citation, ...]
    dropped: int

    @property
    def cites_only_facts(self) -> bool:
        return bool(self.citations) and not self.dropped


def facts_for(recommendation: Recommendation, domain: Domain) -> FactList:
    """Number the facts for the model: the top suggestions, and the first one's edges and text."""
    course = domain.derived(course_of)
    leading = recommendation.suggestions[:_SUGGESTIONS_SHOWN]
    near = {leading[0].id, *leading[0].path[:-1]}
    evidence = Evidence(
        nodes=tuple(course.concepts[each.id] for each in leading),
        supporting=recommendation.nodes,
        edges=tuple(
            e for e in recommendation.edges if e.source == leading[0].id or e.target in near
        ),
        passages=tuple(about_node(domain, leading[0].id, _PASSAGES_SHOWN)),
        details={
            each.id: {"summary": f"{course.descriptions.get(each.id, '')} {each.reason}"}
            for each in leading
        },
    )
    return numbered_facts(evidence, natural=True, budget=_FACT_CHARACTERS)


def write_reply(question: str, facts: FactList, model: Session) -> TutorReply:
    prompt = f"{facts.text}\n\nThe student asks: {question or 'What should I study next?'}"
    draft = model.text(_SYSTEM, prompt)
    real = range(1, len(facts.elements) + 1)
    sentences = _SENTENCE.findall(draft)
    kept = [each for each in sentences if all(n in real for n in cited(each, prompt))]
    text = "".join(kept).strip()
    citations = tuple(Citation(n, True, *facts.elements[n - 1]) for n in cited(text, prompt))
    return TutorReply(draft, text, citations, len(sentences) - len(kept))


def with_reply(
    recommendation: Recommendation, question: str, facts: FactList, model: Session
) -> Recommendation:
    """Add the tutor's reply. If the model fails, add a note and keep the recommendation."""
    started, notes = time.perf_counter(), list(recommendation.notes)
    try:
        reply = write_reply(question, facts, model)
    except KgError as error:
        notes.append(f"There is no tutoring reply. {error}")
    else:
        if not reply.citations:
            notes.append("The tutoring reply was withheld: it cites nothing that was retrieved.")
        else:
            recommendation = replace(recommendation, reply=reply.text, citations=reply.citations)
            if reply.dropped:
                cut = counted(reply.dropped, "sentence")
                notes.append(f"Cut from the reply, for citing what was not retrieved: {cut}.")
    meter, seconds = model.meter, recommendation.usage.seconds + time.perf_counter() - started
    usage = Usage(meter.input_tokens, meter.output_tokens, meter.cost_usd, seconds)
    return replace(recommendation, notes=tuple(notes), usage=usage)
