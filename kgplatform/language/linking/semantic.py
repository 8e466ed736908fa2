"""Links a name by its meaning, through the domain's vector index.

An embedder puts a thing as close to its siblings as to its synonyms, so nearness alone would
answer a question about Zener diodes with diodes. The words have to bear the match out.
training/naming.py fits how much each feature counts.
"""

import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from rapidfuzz.distance import Postfix

from kgplatform.core.errors import MissingExtraError, ModelError
from kgplatform.language.english import dictionary
from kgplatform.language.linking.fuzzy import GENERAL_WORDS, FuzzyMatcher
from kgplatform.language.linking.keys import name_words, question_key
from kgplatform.language.logistic import probability
from kgplatform.plan.evidence import Node
from kgplatform.store.read.domain import Domain

WEIGHTS = Path(__file__).with_name("semantic.json")
NEIGHBOURS = 8
SURE = 0.7
_START, _ROOT = 3, 5
_ORDINALS = {"first", "second", "third", "fourth"}


def by_meaning(domain: Domain, text: str, names: FuzzyMatcher) -> tuple[Node, ...]:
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
    rows = domain.nearest_by_vector(vector.tolist(), NEIGHBOURS)
    rows = [row for row in rows if str(row["id"]) in domain.nodes]
    if not rows:
        return ()
    node = domain.nodes[str(rows[0]["id"])]
    cosines = [2 * row["score"] - 1 for row in rows]  # The index gives (1 + cosine) / 2.
    found = features(text, node.name, cosines, names)
    return (node,) if found and probability(found, _weights()) >= SURE else ()


def features(
    text: str, name: str, cosines: Sequence[float], names: FuzzyMatcher
) -> dict[str, float]:
    """What speaks for the nearest name, given the nearest few's cosines. Empty if it cannot be."""
    typed, own, all_extra, all_missing = names.aligned(text, name)
    extra, missing = (
        [w for w in each if w not in GENERAL_WORDS] for each in (all_extra, all_missing)
    )
    pairs = [(a, b) for a in extra for b in missing]
    words = name_words(name)
    is_cut_short = question_key(text) in ("".join(words[:end]) for end in range(len(words)))
    # Vitamin B1 is not Vitamin B12, nor are antibodies Monoclonal Antibodies.
    is_numbered = any(map(_tells_siblings_apart, extra + missing * bool(extra)))
    is_broader = len(typed) == 1 and not extra and own[:1] == missing[:1]
    second = cosines[1] if cosines[1:] else 0
    if not (typed and own) or second >= cosines[0] or is_broader:
        return {}
    if (is_numbered and not is_cut_short) or any(_differ_in_a_prefix(*pair) for pair in pairs):
        return {}
    shared = [word for word in own if word not in all_missing]
    return {
        "always": 1,
        "cosine": 10 * cosines[0],
        "lead": 10 * min(0.3, cosines[0] - second),
        "lead over the rest": 10 * min(0.45, cosines[0] - cosines[-1]),
        "typed words": min(5, len(typed)),
        "extra words": min(3, len(extra)),
        "missing words": min(3, len(missing)),
        "no extra word": not extra,
        "one word swapped": len(extra) == len(missing) == 1,
        "narrower": not missing and typed[0] in extra,
        "cut short": is_cut_short,
        "first word fits": typed[0] not in all_extra,
        "last word fits": typed[-1] not in all_extra,
        "share of the name": len(shared) / max(1, len(own)),
        "rarest shared word": max((1 / names.count(word) for word in shared), default=0),
        "words start alike": any(a[:_START] == b[:_START] for a, b in pairs),
        "siblings": any(_broader(a) & _broader(b) for a, b in pairs),
        "adjectives swapped": any(_is_an_adjective(a) and _is_an_adjective(b) for a, b in pairs),
    }


@cache
def _weights() -> dict[str, float]:
    return dict(json.loads(WEIGHTS.read_text(encoding="utf-8")))


def _tells_siblings_apart(word: str) -> bool:
    return len(word) == 1 or word in _ORDINALS or any(map(str.isdigit, word))


def _differ_in_a_prefix(first: str, second: str) -> bool:
    """As endothermic and exothermic do."""
    root = Postfix.similarity(first, second)
    return root >= _ROOT >= max(len(first), len(second)) - root


def _broader(word: str) -> set[str]:
    return {broader for entry in dictionary.entries(word) for broader in entry.broader}


def _is_an_adjective(word: str) -> bool:
    return any(entry.parts[0] == "a" for entry in dictionary.entries(word))
