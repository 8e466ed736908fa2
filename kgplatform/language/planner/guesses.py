"""Guesses, with the embedder, at the words that neither the schema nor the dictionaries have.

Single words embed by topic more than by sense: "lyrics" is as near to "song" as "track" is. So a
guess only chooses among what the rest of the question allows, and a verb is compared in a sentence.
"""

from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from kgplatform.language.english import dictionary
from kgplatform.language.planner import embedding
from kgplatform.language.planner.nouns import is_person
from kgplatform.language.planner.thesaurus import relations_of
from kgplatform.language.planner.vocabulary import Vocabulary, Word

if TYPE_CHECKING:
    from kgplatform.models.embedder import Vectors

_SAMPLE = 12
_MOST_LABELS = 60
_LEAST_FOR_A_NOUN = 0.36
_GOOD_FOR_A_NOUN = 0.48
_BEHIND_THE_BEST = 0.16
_LEAST_FOR_A_VERB = 0.85
_LEAST_FOR_A_ONE_WAY_VERB = 0.9


class Guesser:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._likeness = lru_cache(maxsize=5_000)(self._find_likeness)
        self.type_cost = lru_cache(maxsize=5_000)(self._type_cost)

    def labels(self, word: Word) -> dict[str, float]:
        """The labels that a noun may mean, with their costs. "Vegan dish" is not one noun."""
        is_one_term = " " not in word.text or dictionary.entries(word.text)
        leanings = self.leanings(word) if is_one_term else {}
        if not leanings or word.is_attribute:
            return {}
        nouns = self._vocabulary.labels
        if is_person(word.text) and word.text.rstrip("s").endswith(("er", "or", "ist", "ian")):
            people = {name: 1.5 for name, noun in nouns.items() if noun.name == "person"}
            if people:
                return people
        likeness = self._likeness(word.text)
        nearest = max(likeness, key=likeness.__getitem__)
        if likeness[nearest] < _LEAST_FOR_A_NOUN or nouns[nearest].is_apart(word.text):
            return {}
        doubt = 1 + 8 * max(_GOOD_FOR_A_NOUN - likeness[nearest], 0)
        return {
            name: doubt + cost
            for name, cost in leanings.items()
            if not nouns[name].is_apart(word.text)
        }

    def leanings(self, word: Word) -> dict[str, float]:
        """How far each label is behind the likeliest, for a word that other evidence supports."""
        if not self._can_guess(word):
            return {}
        likeness = self._likeness(word.text)
        behind = {label: max(likeness.values()) - each for label, each in likeness.items()}
        return {label: 12 * gap for label, gap in behind.items() if gap <= _BEHIND_THE_BEST}

    def _type_cost(self, word: Word, source: str, edge_type: str, target: str) -> float | None:
        verb = self._vocabulary.verbs[edge_type]
        if not verb.content or not word.may_be_verb or verb.is_noun or not self._can_guess(word):
            return None
        if relations_of(word.text) and relations_of(verb.content[0]):
            return None  # The thesaurus knows both, and keeps them apart.
        ends = [self._vocabulary.labels[end].name for end in (source, target)]
        agent, patient = ends if verb.source_is_agent else ends[::-1]
        own, typed = (
            f"the {agent} {_third_person(phrase)} the {patient}"
            for phrase in (" ".join(verb.content), word.text)
        )
        similarity = embedding.similarity(own, typed)
        is_one_way = source == target and not verb.is_symmetric
        if similarity < (_LEAST_FOR_A_ONE_WAY_VERB if is_one_way else _LEAST_FOR_A_VERB):
            return None
        return 1 + 14 * max(0.95 - similarity, 0)

    def _can_guess(self, word: Word) -> bool:
        is_small = 0 < len(self._vocabulary.labels) <= _MOST_LABELS
        return is_small and bool(word.parts) and not word.is_foreign and embedding.is_available()

    def _find_likeness(self, text: str) -> dict[str, float]:
        vector = embedding.vector(text)
        return {label: float(own @ vector) for label, own in self._prototypes.items()}

    @cached_property
    def _prototypes(self) -> dict[str, "Vectors"]:
        """Halfway between a label's name and the names of its nodes."""
        prototypes = {}
        for label, noun in self._vocabulary.labels.items():
            sample = noun.members[:: max(len(noun.members) // _SAMPLE, 1)][:_SAMPLE]
            vectors = embedding.embed([f"{noun.name}s", *(sample or [noun.name])])
            centre = vectors[1:].mean(axis=0)
            prototypes[label] = (vectors[0] + centre / float(centre @ centre) ** 0.5) / 2
        return prototypes


def _third_person(phrase: str) -> str:
    first, _, rest = phrase.partition(" ")
    verbs = [entry.word for entry in dictionary.entries(first) if "v" in entry.parts]
    base = min(verbs, key=len, default=first.removesuffix("s"))
    ending = "es" if base.endswith(("s", "sh", "ch", "x", "o")) else "s"
    is_y = base[-1:] == "y" and base[-2:-1] not in "aeou"
    return f"{f'{base[:-1]}ies' if is_y else base + ending} {rest}".strip()
