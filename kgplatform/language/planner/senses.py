"""What each atom can be in a schema: a set of nodes, or a way to join two."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache

from kgplatform.core.schema import Pattern
from kgplatform.language.planner.atoms import Atom
from kgplatform.language.planner.effort import Effort
from kgplatform.language.planner.guesses import Guesser
from kgplatform.language.planner.meanings import Meaning, Modifier, taken_as
from kgplatform.language.planner.thesaurus import relation_lines, relations_of
from kgplatform.language.planner.vocabulary import Vocabulary, Word
from kgplatform.language.planner.voice import End, end_of_head
from kgplatform.plan import All, Anchor

_UNSAID = 0.7
_VAGUE = 1.2
_WRONG_WAY = 0.4
_WRONG_PREPOSITION = 0.6
_FITTING = 0.4
_USED_TWICE = 0.5
_GOOD_GUESS = 1.4
_ANY_TITLE = 0.5


@dataclass(frozen=True)
class Join:
    """An edge that joins a head to a modifier's phrase. With no pattern, any edge will do."""

    cost: float
    pattern: Pattern | None
    head_is_source: bool = True
    notes: tuple[str, ...] = ()
    is_named: bool = True


class Senses:
    """Without a guesser, only the schema's own words and the thesaurus count."""

    def __init__(
        self, vocabulary: Vocabulary, guesser: Guesser | None, tags: list[str], effort: Effort
    ) -> None:
        self.vocabulary, self._guesser, self._tags, self.effort = vocabulary, guesser, tags, effort
        self._between: dict[tuple[str, str], list[tuple[Pattern, bool]]] = defaultdict(list)
        for pattern in vocabulary.schema.patterns:
            self._between[pattern.source, pattern.target].append((pattern, True))
            self._between[pattern.target, pattern.source].append((pattern, False))
        self.heads = cache(self._heads)
        self.labels = cache(self._labels)

    def between(self, head: str, other: str) -> list[tuple[Pattern, bool]]:
        """The patterns that join two labels, and whether the first is the source."""
        return self._between.get((head, other), [])

    def is_symmetric(self, pattern: Pattern) -> bool:
        is_level = pattern.source == pattern.target
        return is_level and self.vocabulary.verbs[pattern.type].is_symmetric

    def may_be_verb(self, atom: Atom) -> bool:
        word = atom.word
        if word is None:
            return False
        may_guess = (
            self._guesser
            and word.may_be_verb
            and not word.labels
            and (atom.has("AS") or not atom.has("THE"))
        )
        return bool(word.types or word.is_vague or may_guess)

    def is_role(self, word: Word | None, label: str) -> bool:
        """Whether a noun is known only through a relation, as "director" is."""
        return word is not None and label not in self.labels(word)

    def _heads(self, atom: Atom) -> list[Meaning]:
        if atom.name and (link := atom.name.link):
            return [
                Meaning(cost, n.type, Anchor(n.id, n.name), atom, (n,), (link.said(n),))
                for n, cost in atom.name.nodes.items()
            ]
        if atom.is_pronoun:
            costs = self.vocabulary.as_people if atom.has("WHO") else {}
            if atom.has("WHO") and not atom.is_asked and not self.vocabulary.has_people:
                return []
            return [
                Meaning(costs.get(label, 0.0), label, All(label), atom)
                for label in self.vocabulary.labels
            ]
        if (word := atom.word) is None:
            return []
        is_noun = word.parts[:1] == "n" or atom.has("THE", "OWN", "THEIR", "WHOSE", "OPENER", "CO")
        is_guess = not (word.labels or word.is_person)
        roles = (
            self._roles(word)
            if is_noun and word.cost < min(word.labels.values(), default=10)
            else {}
        )
        return [
            Meaning(
                cost, label, All(label), atom, notes=taken_as(word.text, label, cost),
                is_shaky=is_guess and not self.vocabulary.labels[label].is_sibling(word.text),
            )
            for label, cost in self.labels(word).items()
        ] + [Meaning(cost, label, All(label), atom) for label, cost in roles.items()
             if label not in self.labels(word)]  # fmt: skip

    def _labels(self, word: Word) -> dict[str, float]:
        if word.labels or "n" not in word.parts or word.is_any or word.is_participle:
            return dict(word.labels)
        if word.is_person:
            return {label: 0.3 for label, cost in self.vocabulary.as_people.items() if not cost}
        is_known = word.cost < 1 or word.parts[0] == "a"
        return self._guesser.labels(word) if self._guesser and not is_known else {}

    def leanings(self, word: Word) -> dict[str, float]:
        return self._guesser.leanings(word) if self._guesser else {}

    def _roles(self, word: Word) -> dict[str, float]:
        if "n" not in word.parts or word.is_participle or word.is_any:
            return {}
        if not word.types:
            may_be_role = word.may_be_verb and not (word.is_attribute or word.keys)
            return self.leanings(word) if may_be_role else {}
        verbs = self.vocabulary.verbs
        patterns = [p for p in self.vocabulary.schema.patterns if p.type in word.types]
        patterns = [p for p in patterns if not verbs[p.type].names_the_edge]
        ends = [
            (p.source, p.target)[:: 1 if self.source_is_agent(word, p.type) else -1]
            for p in patterns
        ]
        return dict.fromkeys((end for both in ends for end in both[: 1 + word.is_abstract]), 0.0)

    def titled(
        self, name: Atom, title: Atom, *, is_announced: bool = False, may_be_plural: bool = False
    ) -> list[Meaning]:
        """A name's meanings that fit the noun beside it. After "the", any noun is believed."""
        word, heads = title.word, self.heads(name)
        if word is None or (word.is_plural and not may_be_plural):
            return []
        costs = self.labels(word)
        is_told_apart = len({head.label for head in heads}) == 1
        if is_announced and not word.labels and "n" in word.parts and word.cost > 0.6:
            costs = {head.label: 2 * _ANY_TITLE for head in heads if is_told_apart} | costs
        return [
            replace(head, cost=head.cost + costs[head.label] / 2)
            for head in heads
            if head.label in costs
        ]

    def compounded(self, first: Atom, second: Atom) -> list[Meaning]:
        """Two nouns for one thing, of which the second is a role: "protein targets"."""
        before, word = first.word, second.word
        if not (before and word) or before.is_plural or word.labels or before.is_participle:
            return []
        head = replace(second, gap=first.gap, is_asked=first.is_asked or second.is_asked)
        roles = [each for each in self.heads(head) if self.is_role(word, each.label)]
        if before.is_abstract and before.types.keys() & word.types.keys():
            return roles
        costs = self.labels(before)
        return [replace(m, cost=m.cost + costs[m.label] / 2) for m in roles if m.label in costs]

    def type_cost(self, word: Word, pattern: Pattern) -> float | None:
        """What it costs to take a word for this pattern's type."""
        if pattern.type in word.types:
            preposition = self.vocabulary.verbs[pattern.type].preposition
            is_said = (
                preposition in ("", "by", *word.text.split()) or preposition.upper() in self._tags
            )
            is_contested = list(word.types.values()).count(word.types[pattern.type]) > 1
            return word.types[pattern.type] + _WRONG_PREPOSITION * (is_contested and not is_said)
        if word.is_vague:
            if pattern.source == pattern.target and not word.is_any:
                return None
            return _VAGUE + (0.6 if word.cost < 0.2 else 0.0)
        if not self._guesser or word.labels or word.cost <= 0.6:
            return None
        return self._guesser.type_cost(word, pattern.source, pattern.type, pattern.target)

    def joins(self, head: Meaning, modifier: Modifier, other: Meaning) -> Iterator[Join]:
        patterns = self.between(head.label, other.label)
        word = modifier.verb.word if modifier.verb else None
        leaves_it_to_a_role = other.is_bare and self.is_role(other.head.word, other.label)
        if word and not (leaves_it_to_a_role and word.is_vague and not word.types):
            end = end_of_head(modifier, word, is_active=self._is_active(word))
            found = list(self._by_word(word, patterns, end, head))
            if word.is_any and len(patterns) > 1:
                yield Join(_VAGUE - 0.05, None, is_named=False)
                found = [join for join in found if join.cost < _VAGUE]
            if self._has_one_relation(other.label):  # Then even a vague verb bears a guess out.
                found = [replace(join, is_named=True) for join in found]
            floor = min((join.cost for join in found), default=0) if modifier.is_borrowed else 0
            yield from (replace(join, cost=join.cost - floor) for join in found)
            return
        # With no verb, either noun may name the relation, or the labels may leave only one.
        for bearer, head_is_agent in ((head, True), (other, False)):
            word = bearer.head.word
            if word and (word.types or self.is_role(word, bearer.label)) and not word.is_any:
                # An employer employs, but a target is targeted.
                is_doer = word.types or word.text.rstrip("s").endswith(("er", "or", "ant", "ist"))
                ways = [bool(is_doer)]
                if word.is_abstract:  # X's treatments treat it, but it refers to its references.
                    ways = [False] if head.label == other.label else [True, False]
                used_twice = _USED_TWICE * (bearer is other and not other.is_bare)
                for way in ways:
                    end = "agent" if head_is_agent == way else "patient"
                    for join in self._by_word(word, patterns, end, None):
                        yield replace(join, cost=join.cost + used_twice)
            if self.is_role(head.head.word, head.label):
                return
        if self.is_role(other.head.word, other.label) and other.is_bare:
            return
        if head.head.is_pronoun and not modifier.gap:
            return
        for pattern, head_is_source in patterns:
            is_unnamed = not self.vocabulary.verbs[pattern.type].content
            if head.label != other.label or is_unnamed:
                cost = _UNSAID + head.head.is_pronoun - 0.6 * is_unnamed
                cost -= _FITTING * self._fits_preposition(pattern, head_is_source, modifier)
                yield Join(cost, pattern, head_is_source, is_named=False)

    def is_membership(self, join: Join) -> bool:
        verb = self.vocabulary.verbs[join.pattern.type] if join.pattern else None
        return bool(verb and relation_lines("".join(verb.content[:1])) & relation_lines("member"))

    def _has_one_relation(self, label: str) -> bool:
        return sum(label in (p.source, p.target) for p in self.vocabulary.schema.patterns) == 1

    def _fits_preposition(self, pattern: Pattern, head_is_source: bool, modifier: Modifier) -> bool:
        """Those "in" a band are its members, not its fans. A book "by" X is one that X made."""
        verb = self.vocabulary.verbs[pattern.type]
        own = relations_of("".join(verb.content[:1]))
        if modifier.has("BY"):
            return any(own & relations_of(each) for each in ("create", "write", "draw"))
        return head_is_source and modifier.has("IN") and bool(own & relations_of("member"))

    def fellows(self, head: Meaning, modifier: Modifier) -> Iterator[Join]:
        """The edges that two of a kind may both have: "acted with X", "X's co-authors"."""
        atom = modifier.verb or head.head
        is_together = atom.has("CO") or (modifier.verb is not None and "WITH" in atom.after)
        if not is_together or atom.word is None:
            return
        patterns = [p for p in self.vocabulary.schema.patterns if p.type in atom.word.types]
        if all(pattern.source != pattern.target for pattern in patterns):
            for pattern in patterns:
                is_source = self.source_is_agent(atom.word, pattern.type)
                if head.label == (pattern.source if is_source else pattern.target):
                    yield Join(atom.word.types[pattern.type] + 0.3, pattern, is_source)

    def _by_word(
        self,
        word: Word,
        patterns: list[tuple[Pattern, bool]],
        end: End,
        head: Meaning | None,
    ) -> Iterator[Join]:
        for pattern, head_is_source in patterns:
            if (cost := self.type_cost(word, pattern)) is None:
                continue
            is_agent = head_is_source == self.source_is_agent(word, pattern.type)
            if end in ("source", "target"):
                fits = head_is_source == (end == "source")
            else:
                is_moot = end.endswith("if level") and pattern.source != pattern.target
                fits = is_moot or is_agent == end.startswith("agent")
            is_loose = pattern.type not in word.types and word.is_vague
            if head and head.head.is_pronoun and not (word.types or word.is_vague):
                # With no noun to bear the guess out, it must be a good one.
                if relations_of(word.text) or (cost > _GOOD_GUESS and "n" not in word.parts):
                    continue
                cost += self.leanings(word).get(pattern.target, 2.0) if "n" in word.parts else 0.0
            if not (fits or is_loose or self.vocabulary.verbs[pattern.type].is_symmetric):
                # "Genes localized to X" may run either way; "who directed X" may not.
                has_reverse = sum(each.type == pattern.type for each, _ in patterns) > 1
                is_stated = head is None or head.head.is_pronoun
                if has_reverse or (is_stated and (pattern.type in word.types or head is None)):
                    continue
                cost += _WRONG_WAY
            yield Join(
                cost, pattern, head_is_source, taken_as(word.text, pattern.type, cost), not is_loose
            )

    def _is_active(self, word: Word) -> bool:
        own = {self.vocabulary.verbs[name].preposition for name in word.types}
        return word.cost < 1 and bool(own) and own <= {"", "by"}

    def source_is_agent(self, word: Word, edge_type: str) -> bool:
        return self.vocabulary.verbs[edge_type].source_is_agent != (edge_type in word.converse)
