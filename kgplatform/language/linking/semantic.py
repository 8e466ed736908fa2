"""Links a name by its meaning, through the domain's vector index.

An embedder puts a thing as close to its siblings as to its synonyms, so nearness alone would
answer a question about Zener diodes with diodes. The words have to bear the match out.
"""

from rapidfuzz.distance import Postfix

from kgplatform.core.errors import MissingExtraError, ModelError
from kgplatform.language.english import dictionary
from kgplatform.language.linking.keys import name_words
from kgplatform.plan.evidence import Node
from kgplatform.store.read.domain import Domain

_ALIKE = 0.7
_NEAR = 0.72
_SPELT_OUT = 0.78
_REWORDED = 0.81
_VERY_NEAR = 0.86
_NEVER = 2.0
_START, _ROOT = 3, 5
_MARGIN = 0.04
_ORDINALS = {"first", "second", "third", "fourth"}
_SMALL = {"the", "a", "an", "of", "and", "to", "in", "for"}


def by_meaning(domain: Domain, text: str) -> tuple[Node, ...]:
    """The one node that the text surely means, or none."""
    # The embedder knows only English.
    is_english = text.replace("\N{RIGHT SINGLE QUOTATION MARK}", "").isascii()
    if not (domain.record.searchable and is_english and name_words(text)):
        return ()
    from kgplatform.models.embedder import embedder_named

    try:
        vector = embedder_named(str(domain.record.embedding_model)).embed([text])[0]
    except (ModelError, MissingExtraError):
        return ()
    ranked = [
        (2 * row["score"] - 1, domain.nodes[str(row["id"])])  # The index gives (1 + cosine) / 2.
        for row in domain.nearest_by_vector(vector.tolist(), 2)
        if str(row["id"]) in domain.nodes
    ]
    if not ranked or (len(ranked) > 1 and ranked[0][0] - ranked[1][0] < _MARGIN):
        return ()
    similarity, node = ranked[0]
    return (node,) if similarity >= _needed(text, node.name) else ()


def _needed(text: str, name: str) -> float:
    typed, own = (set(name_words(each)) - _SMALL for each in (text, name))
    extra, missing = typed - own, own - typed
    if any(char.isdigit() for char in "".join(extra | missing)) or extra & _ORDINALS:
        return _NEVER
    if not missing:  # Words after a name spell it out; words before it pick one kind of it.
        return _SPELT_OUT if len(own) > 1 and name_words(text)[0] in own else _NEVER
    if not extra:
        return _NEAR if " and " in name else _NEVER
    if any(a[-_ROOT:] == b[-_ROOT:] and _is_prefixed(a, b) for a in extra for b in missing):
        return _NEVER
    if len(extra) == len(missing) and all(
        any(a[:_START] == b[:_START] for b in missing) for a in extra
    ):
        return _ALIKE  # Sine waves, and Sinusoidal Waveform.
    if any(_broader(a) & _broader(b) for a in extra for b in missing):
        return _VERY_NEAR
    return _REWORDED


def _is_prefixed(first: str, second: str) -> bool:
    """Whether two words differ only in a short prefix, as endothermic and exothermic do."""
    root = Postfix.similarity(first, second)
    return max(len(first), len(second)) - root <= _ROOT


def _broader(word: str) -> set[str]:
    return {broader for entry in dictionary.entries(word) for broader in entry.broader}
