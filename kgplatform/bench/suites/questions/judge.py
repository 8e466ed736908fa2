"""A model grades an answer against its key, without knowing which retriever gave it."""

from kgplatform.answer.answer import Answer
from kgplatform.bench.cases import Case
from kgplatform.bench.outcomes import JUDGE_DIMENSIONS
from kgplatform.models.session import Session
from kgplatform.retrievers.facts import numbered_facts

BEST = 10

_EVIDENCE_CHARACTERS = 4_000
_KEY_ELEMENTS = 100
_SYSTEM = f"Grade the answer. Reply with JSON, giving each of these from 0 to {BEST} (best):\n" + (
    "\n".join(f"{name}: {meaning}" for name, meaning in JUDGE_DIMENSIONS.items())
)


def grade(case: Case, answer: Answer, judge: Session, *, natural: bool) -> dict[str, int]:
    """A grade for each dimension. Raises ModelError if the judge's reply is unusable."""
    if answer.status == "failed":
        return dict.fromkeys(JUDGE_DIMENSIONS, 0)
    facts = numbered_facts(answer.evidence, natural=natural, budget=_EVIDENCE_CHARACTERS)
    prompt = (
        f"Question: {case.question}\n\nKey: {case.key or _key_from_gold(case)}\n\n"
        f"Evidence:\n{facts.text or '(none)'}\n\nAnswer: {answer.text}"
    )
    scale = {"type": "integer", "enum": list(range(BEST + 1))}
    return judge.structured(_SYSTEM, prompt, dict.fromkeys(JUDGE_DIMENSIONS, scale))


def _key_from_gold(case: Case) -> str:
    gold, names = case.gold, case.names
    if gold.is_decline:
        return "The graph cannot answer this, so the right reply is to say so."
    if gold.value is not None:
        return str(gold.value)
    if gold.rows:
        return "; ".join(", ".join(map(str, row)) for row in gold.rows[:_KEY_ELEMENTS])
    edges = [f"{names.get(a, a)} {kind} {names.get(b, b)}" for a, kind, b in gold.edges or ()]
    elements = list(gold.words or [names.get(node, node) for node in gold.nodes or ()] or edges)
    return "; ".join(elements[:_KEY_ELEMENTS]) or "There are none."
