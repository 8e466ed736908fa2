"""Has a model reword questions: three styles, and five paraphrases for stability."""

import logging
from collections.abc import Sequence
from dataclasses import replace

from kgplatform.bench.cases import Case
from kgplatform.errors import ModelError
from kgplatform.models.session import Session, list_of
from kgplatform.progress import progress

log = logging.getLogger(__name__)

_STYLES = ("plain", "paraphrased", "synonym")
_PARAPHRASES = 5
WORDINGS = len(_STYLES) + _PARAPHRASES

_SYSTEM = (
    "Reword the question without changing its meaning. "
    "Keep every name, number and negation exactly. "
    "Reply with JSON: plain (natural English), paraphrased (another sentence structure), synonym "
    f"(other words for verbs and kinds), and paraphrases (a list of {_PARAPHRASES} more)."
)
_FIELDS = {**{style: {"type": "string"} for style in _STYLES}, "paraphrases": list_of("string")}


def rephrased(cases: Sequence[Case], model: Session) -> list[Case]:
    """The model sees only the question. Where it fails, the question stays as it was."""
    results: list[Case] = []
    with progress("Rephrasing", len(cases)) as advance:
        for case in cases:
            try:
                variants = _variants(case, model)
            except ModelError:
                variants = []
            if not variants:
                log.warning("The model could not rephrase %s, so it is asked as it was.", case.id)
            results += variants or [case]
            advance(1)
    return results


def _variants(case: Case, model: Session) -> list[Case]:
    reply = model.structured(_SYSTEM, case.question, _FIELDS)
    wordings = [(style, reply[style]) for style in _STYLES]
    wordings += [("paraphrase", text) for text in reply["paraphrases"][:_PARAPHRASES]]
    # A wording that has lost a name asks something else.
    names = [name.casefold() for name in case.names.values() if name in case.question]
    return [
        replace(case, id=f"{case.id}~{n}", question=text, style=style, group=case.group or case.id)
        for n, (style, text) in enumerate(wordings, start=1)
        if text.strip() and all(name in text.casefold() for name in names)
    ]
