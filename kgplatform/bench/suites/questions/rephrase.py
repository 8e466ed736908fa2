"""Has a model reword questions: three styles, and five paraphrases for stability."""

import logging
import re
from collections.abc import Sequence
from dataclasses import replace

from kgplatform.bench.cases import Case
from kgplatform.core.errors import ModelError
from kgplatform.core.progress import progress
from kgplatform.language.linking.linker import Linker
from kgplatform.models.session import Session, list_of
from kgplatform.store.catalog import Catalog

log = logging.getLogger(__name__)

_STYLES = ("plain", "paraphrased", "synonym")
_PARAPHRASES = 5
WORDINGS = len(_STYLES) + _PARAPHRASES

_SYSTEM = (
    "Reword the question without changing its meaning. Do not answer it. "
    "Keep every name, number and negation exactly. "
    "Reply with JSON: plain (natural English), paraphrased (another sentence structure), synonym "
    f"(other words for verbs and kinds), and paraphrases (a list of {_PARAPHRASES} more)."
)
_ASKS = re.compile(
    r"[?\uff1f]|^\W*(what|which|who|how|list|name|give|show|tell|find|count|identify|provide|state"
    r"|enumerate|determine|describe|explain|calculate|please)\b",
    re.IGNORECASE,
)
_FIELDS = {**{style: {"type": "string"} for style in _STYLES}, "paraphrases": list_of("string")}


def rephrased(catalog: Catalog, cases: Sequence[Case], model: Session) -> list[Case]:
    """The model sees only the question. Where it fails, the question stays as it was."""
    results: list[Case] = []
    with progress("Rephrasing", len(cases)) as advance:
        for case in cases:
            try:
                variants = _variants(case, _names_in(case, catalog), model)
            except ModelError:
                variants = []
            if not variants:
                log.warning("The model could not rephrase %s, so it is asked as it was.", case.id)
            results += variants or [case]
            advance(1)
    return results


def _names_in(case: Case, catalog: Catalog) -> list[str]:
    names = [name for name in case.names.values() if name in case.question]
    if catalog.find(case.domain):
        mentions = catalog.open(case.domain).derived(Linker).nodes.mentions(case.question)
        names += [case.question[mention.start : mention.end] for mention in mentions]
    return [name.casefold() for name in names]


def _variants(case: Case, names: list[str], model: Session) -> list[Case]:
    reply = model.structured(_SYSTEM, f"The question to reword: {case.question}", _FIELDS)
    wordings = [(style, reply[style]) for style in _STYLES]
    wordings += [("paraphrase", text) for text in reply["paraphrases"][:_PARAPHRASES]]
    if _ASKS.search(case.question):  # A small model may answer it all the same.
        wordings = [(style, text if _ASKS.search(text) else "") for style, text in wordings]
    # A wording that has lost a name is a different question, so it is dropped.
    return [
        replace(case, id=f"{case.id}~{n}", question=text, style=style, group=case.group or case.id)
        for n, (style, text) in enumerate(wordings, start=1)
        if text.strip() and all(name in text.casefold() for name in names)
    ]
