"""Whether a tutoring reply rests on what was retrieved. A failure to tell is never a pass."""

from typing import Any

from kgplatform.core.errors import ModelError
from kgplatform.models.session import Session
from kgplatform.retrievers.facts import Facts
from kgplatform.teach.tutor import write_reply

_JUDGE = (
    "Is every claim in the tutor's reply supported by the numbered facts? "
    'Reply with JSON: {"supported": true} or {"supported": false}'
)


def grounding(
    question: str, facts: Facts, tutor: Session, judge: Session | None
) -> tuple[dict[str, float | None], dict[str, Any]]:
    """Scores and details. The model's draft is what counts, before a user's copy is cleaned."""
    scores: dict[str, float | None] = {"grounding": 0.0, "reply_failed": 0.0}
    scores["judge_failed"] = 0.0 if judge else None
    try:
        reply = write_reply(question, facts, tutor)
    except ModelError as error:
        return scores | _used(tutor) | {"reply_failed": 1.0}, {"error": f"No reply: {error}"}
    scores |= _used(tutor) | {"grounding": float(reply.cites_only_facts)}
    detail = {"reply": reply.draft}
    if judge and reply.cites_only_facts:
        prompt = f"{facts.text}\n\nThe tutor's reply: {reply.draft}"
        try:
            verdict = judge.structured(_JUDGE, prompt, {"supported": {"type": "boolean"}})
            scores["grounding"] = float(verdict["supported"])
        except ModelError as error:
            scores |= {"grounding": 0.0, "judge_failed": 1.0}
            detail["error"] = f"The judge failed: {error}"
    return scores, detail


def _used(tutor: Session) -> dict[str, float | None]:
    meter = tutor.meter
    return {"tokens": meter.input_tokens + meter.output_tokens, "cost_usd": meter.cost_usd}
