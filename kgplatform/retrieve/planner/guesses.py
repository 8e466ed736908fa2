"""Guesses, with the embedder, at the words that neither the schema nor the thesaurus has.

Single words embed poorly: "drug" is nearer to "disease" than to "compound". So a noun is also
compared with the names of a label's nodes, and a verb is compared inside a sentence.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache, cached_property, lru_cache

import numpy as np

from kgplatform.config import DEFAULT_EMBEDDER
from kgplatform.errors import ModelError
from kgplatform.evidence import Node
from kgplatform.models.embedder import Embedder, Vectors, embedder_named
from kgplatform.retrieve.english import dictionary
from kgplatform.retrieve.planner.vocabulary import Vocabulary, Word, are_apart, relations_of
from kgplatform.schema import Pattern

_SAMPLE = 12
_MOST_LABELS = 60
_LEAST_FOR_A_NOUN = 0.36
_GOOD_FOR_A_NOUN = 0.48
_BEHIND_THE_BEST = 0.16
_LEAST_FOR_A_VERB = 0.85
_LEAST_FOR_A_ONE_WAY_VERB = 0.9


class Guesser:
    def __init__(self, vocabulary: Vocabulary, nodes: Iterable[Node]) -> None:
        self._vocabulary, self._nodes = vocabulary, nodes
        self._vector = lru_cache(maxsize=5_000)(lambda text: _embed([text])[0])

    def labels(self, word: Word) -> dict[str, float]:
        """The labels that a noun may mean, with their costs."""
        if not self._can_guess or not word.parts:
            return {}
        likeness = self._likeness(word.text)
        best = max(likeness.values())
        # "Adverse reaction" is nearer to its label than "reaction" is; "vegan dish" is a qualifier.
        last = word.text.rpartition(" ")[2]
        is_one_term = last == word.text or dictionary.entries(word.text)
        label = max(likeness, key=likeness.__getitem__)
        if best < _LEAST_FOR_A_NOUN or not (is_one_term or best > self._likeness(last)[label]):
            return {}
        doubt = 1 + 8 * max(_GOOD_FOR_A_NOUN - best, 0)
        words, leanings = self._vocabulary.labels, self.leanings(word)
        if are_apart(word.text, words[label]):
            return {}
        return {
            n: doubt + cost for n, cost in leanings.items() if not are_apart(word.text, words[n])
        }

    def leanings(self, word: Word) -> dict[str, float]:
        """How far each label is behind the likeliest, for a word that other evidence supports."""
        if not self._can_guess:
            return {}
        likeness = self._likeness(word.text)
        behind = {label: max(likeness.values()) - each for label, each in likeness.items()}
        return {label: 12 * gap for label, gap in behind.items() if gap <= _BEHIND_THE_BEST}

    def type_cost(self, word: Word, pattern: Pattern) -> float | None:
        verb = self._vocabulary.verbs[pattern.type]
        if not self._can_guess or not verb.content or "v" not in word.parts or verb.is_noun:
            return None
        if relations_of(word.text) and relations_of(verb.content[0]):
            return None  # The thesaurus knows both, and keeps them apart.
        ends = [" ".join(self._vocabulary.labels[end]) for end in (pattern.source, pattern.target)]
        agent, patient = ends if verb.source_is_agent else ends[::-1]
        own, typed = (
            self._vector(f"the {agent} {_third_person(phrase)} the {patient}")
            for phrase in (" ".join(verb.content), word.text)
        )
        similarity = float(own @ typed)
        is_one_way = pattern.source == pattern.target and not verb.is_symmetric
        if similarity < (_LEAST_FOR_A_ONE_WAY_VERB if is_one_way else _LEAST_FOR_A_VERB):
            return None
        return 1 + 14 * max(0.95 - similarity, 0)

    def _likeness(self, text: str) -> dict[str, float]:
        scores = self._prototypes @ self._vector(text)
        return dict(zip(self._vocabulary.labels, scores.tolist(), strict=True))

    @cached_property
    def _can_guess(self) -> bool:
        return 0 < len(self._vocabulary.labels) <= _MOST_LABELS and _embedder() is not None

    @cached_property
    def _prototypes(self) -> Vectors:
        names = defaultdict(list)
        for node in self._nodes:
            names[node.type].append(node.name)
        rows = []
        for label, words in self._vocabulary.labels.items():
            sample = names[label][:: max(len(names[label]) // _SAMPLE, 1)][:_SAMPLE]
            own, *members = _embed([f"{' '.join(words)}s", *sample])
            centre = np.mean(members or [own], axis=0)
            rows.append((own + centre / np.linalg.norm(centre)) / 2)
        return np.array(rows, np.float32)


def _third_person(phrase: str) -> str:
    first, _, rest = phrase.partition(" ")
    verbs = [entry.word for entry in dictionary.entries(first) if "v" in entry.parts]
    base = min(verbs, key=len, default=first.removesuffix("s"))
    ending = "es" if base.endswith(("s", "sh", "ch", "x", "o")) else "s"
    is_y = base[-1:] == "y" and base[-2:-1] not in "aeou"
    return f"{f'{base[:-1]}ies' if is_y else base + ending} {rest}".strip()


def _embed(texts: Sequence[str]) -> Vectors:
    return embedder_named(DEFAULT_EMBEDDER).embed(texts)


@cache
def _embedder() -> Embedder | None:
    """Always the default, since the thresholds are its own. Offline, there may be none."""
    try:
        _embed(["probe"])
    except ModelError:
        return None
    return embedder_named(DEFAULT_EMBEDDER)
