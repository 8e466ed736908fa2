"""What a word may mean in a schema, going by its spelling and by general English."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from kgplatform.core.schema import Schema
from kgplatform.language.english import dictionary
from kgplatform.language.english.dictionary import family, lemmas, parts_of_speech, stem
from kgplatform.language.english.spelling import folded
from kgplatform.language.planner.nouns import Noun, same_words
from kgplatform.language.planner.thesaurus import listed, relation_lines, relations_of, stems
from kgplatform.plan.evidence import Node

PREPOSITIONS = {"in", "at", "on", "to", "of", "for", "from", "with", "by", "into", "as", "about"}
_SMALL = PREPOSITIONS | {"is", "are", "was", "has", "have", "had", "a", "an", "the"}
_NEVER_AT_AN_END = {"the", "a", "an", "which", "what", "who", "that", "and", "do", "does", "not"}
_SAMPLE = 150
_HUMP = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|_")

# What it costs to take a word for a schema's own, by how it is related to that.
_KIN, _PART, _THESAURUS, _SYNONYM, _BROADER = 0.1, 0.5, 0.7, 1.3, 1.9


def words_of(identifier: str) -> list[str]:
    """
    >>> words_of("hasAuthor"), words_of("WORKS_AT")
    (['has', 'author'], ['works', 'at'])
    """
    return folded(_HUMP.sub(" ", identifier)).split()


@dataclass(frozen=True)
class Verb:
    """A relationship type as English. The agent does what the verb says, or bears the noun."""

    content: tuple[str, ...]
    preposition: str
    source_is_agent: bool
    is_symmetric: bool
    is_noun: bool
    names_the_edge: bool

    @classmethod
    def of(cls, edge_type: str) -> "Verb":
        words = words_of(edge_type) or [edge_type]
        content = tuple(word for word in words if word not in _SMALL)
        preposition = words[-1] if words[-1] in PREPOSITIONS else ""
        parts = parts_of_speech(content[0]) if content else "v"
        is_verb = parts[:1] != "n" or ("v" in parts and content[0].endswith("s"))
        is_noun = not preposition and (words[0] in _SMALL or not is_verb)
        is_symmetric = any(family(word) & listed("symmetric") for word in content[:1])
        is_symmetric |= "".join(content[:2]).startswith(("coauth", "cooccur"))
        source_is_agent = preposition != "by" and not is_noun
        names_the_edge = words[0] == "has" and bool(preposition)  # HAS_ROUTE_TO
        return cls(content, preposition, source_is_agent, is_symmetric, is_noun, names_the_edge)


@dataclass(frozen=True, eq=False)
class Word:
    """A word or phrase of the question, with what each sense of it costs.

    `converse` has the types that it says the other way round. A word that `is_vague` fits where
    only one type does; one that `is_any`, like "connected", may mean all types at once. One
    that `is_foreign` is written like a name, and is never guessed at.
    """

    text: str
    labels: Mapping[str, float] = field(default_factory=dict)
    types: Mapping[str, float] = field(default_factory=dict)
    keys: Mapping[str, float] = field(default_factory=dict)
    converse: frozenset[str] = frozenset()
    is_vague: bool = False
    is_any: bool = False
    is_foreign: bool = False

    @cached_property
    def cost(self) -> float:
        """Of its plainest sense."""
        return min([*self.labels.values(), *self.types.values(), *self.keys.values(), 9.0])

    @cached_property
    def parts(self) -> str:
        parts = parts_of_speech(self.text) or parts_of_speech(self.text.rpartition(" ")[2])
        if parts or self.cost >= 1:
            return parts
        return "n" if self.labels or self.text.rstrip("s").endswith(("er", "or")) else "vn"

    @property
    def is_plural(self) -> bool:
        return self.text.endswith(("people", "men")) or bool(re.search("[^sui]s$", self.text))

    @property
    def may_be_verb(self) -> bool:
        return "v" in self.parts and self.parts[0] in "nv"

    @property
    def is_attribute(self) -> bool:
        return bool(stems(self.text.rpartition(" ")[2]) & listed("attributes"))

    @property
    def is_abstract(self) -> bool:
        """Whether it names a relation, as "affiliation" does, and not the one who does it."""
        return bool(re.search("(ion|ment|[ae]nc[ey]|ship|al)s?$", self.text)) and "n" in self.parts

    @cached_property
    def is_participle(self) -> bool:
        first = self.text.partition(" ")[0]
        is_irregular = "v" in self.parts and len(lemmas(first)) > 1 and first[-1] not in "sg"
        return first.endswith("ed") or is_irregular

    @property
    def is_person(self) -> bool:
        return bool(stems(self.text) & listed("people"))


class Vocabulary:
    def __init__(
        self, schema: Schema, nodes: Iterable[Node], synonyms: Iterable[tuple[str, str]] = ()
    ) -> None:
        self.schema = schema
        names = defaultdict(list)
        for node in nodes:
            names[node.type].append(node.name)
        self.verbs = {pattern.type: Verb.of(pattern.type) for pattern in schema.patterns}
        self.labels = {
            label.name: Noun(words_of(label.name), own[:: len(own) // _SAMPLE + 1])
            for label in schema.labels
            for own in [names[label.name]]
        }
        kinds = [each for label in schema.labels for each in label.properties.items()]
        kinds += [each for pattern in schema.patterns for each in pattern.properties.items()]
        self.keys = {key: [w for w in words_of(key) if w not in _SMALL] for key, _ in kinds}
        self.measures = {key for key, kind in kinds if re.search("INTEGER|FLOAT|DATE", kind)}
        self._own: dict[str, set[str]] = defaultdict(set)
        for name, phrase in synonyms:
            words = folded(phrase).split()
            self._own[stem(" ".join(words[:-1] if words[-1:] == ["by"] else words))].add(name)
        contents = [verb.content for verb in self.verbs.values()]
        phrases = [*(noun.words for noun in self.labels.values()), *contents, *self.keys.values()]
        forms = {each for phrase in phrases for word in phrase for each in lemmas(word)}
        self.words = sorted(forms | {f"{word}s" for word in forms if not word.endswith("s")})
        self.word = lru_cache(maxsize=5_000)(self._word)

    @cached_property
    def as_people(self) -> dict[str, float]:
        """What it costs to ask "who" of each label. If none is a kind of person, any will do."""
        people = {label for label, noun in self.labels.items() if noun.is_person}
        return {label: 0.9 * bool(people and label not in people) for label in self.labels}

    @property
    def has_people(self) -> bool:
        return any(noun.is_person for noun in self.labels.values())

    def may_be_phrase(self, words: list[str]) -> bool:
        """A quick test, which spares most runs of words a look-up."""
        return not {words[0], words[-1]} & _NEVER_AT_AN_END

    def is_time(self, key: str) -> bool:
        return any(stems(word) & listed("times") for word in self.keys[key])

    def _word(self, text: str) -> Word:
        own = {name for each in stems(text) for name in self._own.get(each, ())}
        labels = {
            label: 0.0 if label in own else noun.cost(text) for label, noun in self.labels.items()
        }
        senses = {
            name: (0.0, False) if name in own else _as_verb(text, name, verb)
            for name, verb in self.verbs.items()
        }
        keys = {key: 0.0 if key in own else _as_key(text, ws) for key, ws in self.keys.items()}
        is_vague = bool(stems(text) & listed("vague"))
        is_a_verb = is_vague or any(cost is not None and cost < 1 for cost, _ in senses.values())
        if text.endswith("s") and 0.0 in keys.values():  # A property's own name means only that.
            senses = {name: sense for name, sense in senses.items() if sense[0] in (0.0, _KIN)}
        most = _THESAURUS if Word(text).is_attribute else _BROADER
        return Word(
            text,
            _nearest(labels, _THESAURUS if is_a_verb else most),
            _nearest({name: cost for name, (cost, _) in senses.items()}, most),
            _nearest(keys),
            frozenset(name for name, (_, is_converse) in senses.items() if is_converse),
            is_vague,
        )


def _as_verb(text: str, edge_type: str, verb: Verb) -> tuple[float | None, bool]:
    words = text.split()
    if not verb.content:
        return None, False
    if same_words(words, words_of(edge_type)) or same_words(words, list(verb.content)):
        return 0.0, False
    if len(words) == len(verb.content) and all(map(_are_kin, words, verb.content)):
        return _KIN, text.endswith(("ee", "ees")) != verb.content[-1].endswith(("ee", "ees"))
    if len(words) == 2 and stem("".join(words)) == stem("".join(verb.content)):
        return _KIN, False  # "Up-regulated".
    if len(words) == 1 and any(_are_kin(text, word) for word in verb.content):
        return _PART, False
    own = relations_of(f"{verb.content[0]} {verb.preposition}".strip())
    own = own or relations_of(" ".join(verb.content)) or relations_of(verb.content[-1])
    for prefix, sense in (("up", "increase"), ("down", "decrease")):
        rest = "".join(verb.content).removeprefix(prefix)
        if not own and rest != "".join(verb.content) and relations_of(rest):
            own = relations_of(sense)
    for line, side in sorted(relations_of(text)):
        if sides := {other for each, other in own if each == line}:
            return _THESAURUS, side not in sides
    name = lemmas(" ".join(verb.content))
    if own and relations_of(text):
        return None, False  # The thesaurus knows both, and keeps them apart.
    for entry in dictionary.entries(text):
        if name & {*entry.synonyms, *entry.broader}:
            return _SYNONYM if name & set(entry.synonyms) else _BROADER, False
    return None, False


def _as_key(text: str, words: list[str]) -> float | None:
    typed = [word for word in text.split() if word not in _SMALL] if text[-2:] != "of" else [text]
    if len(typed) == 2 and typed[1] in ("year", "date") and len(words) == 1:
        return _KIN if _as_key(typed[0], words) is not None else None  # "Birth year".
    if len(typed) == len(words) and all(map(_are_kin, sorted(typed), sorted(words))):
        return 0.0 if typed == text.split() else None
    if len(typed) > 1 and len(words) > len(typed) and all(map(_are_kin, typed, words)):
        return _KIN  # The key's unit goes unsaid.
    if " " not in text and any(_are_kin(text, word) for word in words):
        return _PART
    lines = {line for word in words for line in relation_lines(word)}
    return _THESAURUS if lines & relation_lines(text) else None


def _are_kin(first: str, second: str) -> bool:
    doing = "" if parts_of_speech(first) else stem(re.sub("(?<=....)[eo]rs?$", "", first))
    return bool((stems(first) | {doing}) & family(second) or family(first) & stems(second))


def _nearest(costs: Mapping[str, float | None], most: float = _BROADER) -> dict[str, float]:
    """A word that the schema itself uses does not also stand for its synonyms."""
    found = {name: cost for name, cost in costs.items() if cost is not None and cost <= most}
    is_own = min(found.values(), default=1.0) <= _KIN
    return {name: cost for name, cost in found.items() if not is_own or cost <= _PART}
