"""Decides which headings, terms, names and phrases are things, and where the text names each."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations, pairwise

from kgplatform.core.text import MENTIONED_WITH, UNTYPED, Chunk
from kgplatform.documents.extraction import ChunkFacts, Entity, Triple
from kgplatform.documents.spotting import headings, phrases
from kgplatform.documents.spotting.names import Capitals
from kgplatform.language.english.definitions import subject_defined, terms_defined
from kgplatform.language.english.words import COMMON_WORDS, stems
from kgplatform.language.linking.keys import spellings
from kgplatform.language.linking.mentions import mention_key
from kgplatform.language.linking.name_index import NameIndex
from kgplatform.language.statements import facts_of, sentences_of, unmarked
from kgplatform.language.unspaced import is_unspaced

TOPIC, TERM, NAME, PHRASE = "Topic", "Term", "Name", "Phrase"

# In a longer text, a name that one chunk alone has is left out: it joins nothing.
_SHORT_TEXT = 100
_LEAST_FOR_A_PHRASE, _CHUNKS_A_PHRASE = 3, 150
_LONGEST_TERM, _LONGEST_SUBJECT = 4, 10
_LONGEST_SENTENCE = 600
# In a sentence that names more, only neighbours are joined.
_ALL_JOINED = 4
_BOLD = re.compile(r"(?<=\w )\*\*([^\W\d_][\w' -]{1,50})\*\*")
_LABEL = re.compile(r"\W*[^*]+\*\*( ?[:-]|(?<=:\*\*))")
_LETTERS = re.compile(r"[\w\u0300-\u036f\u0900-\u0dff]+[+#]*(?:-(?![\w]|\s[a-z]))?")


@dataclass(eq=False)
class _Thing:
    """A proper name must be spelt as it is here. Other things are found in any case and number."""

    name: str
    kind: str
    is_proper: bool
    is_certain: bool = False
    definition: str = ""


@dataclass
class _Text:
    """One chunk. `written` are its sentences with their marks of emphasis."""

    chunk: Chunk
    written: list[str]
    sentences: list[str]
    subjects: list[_Thing] = field(default_factory=list)

    @classmethod
    def of(cls, chunk: Chunk) -> "_Text":
        written = sentences_of(facts_of(chunk))
        return cls(chunk, written, list(map(unmarked, written)))


def spot(chunks: Sequence[Chunk]) -> dict[str, ChunkFacts]:
    """The things that each chunk names, and the pairs of them that share a sentence."""
    texts = [_Text.of(chunk) for chunk in chunks if headings.is_about_something(chunk)]
    index = _Index(_Candidates(texts).likely())
    counts = Counter(thing for text in texts for thing in index.in_text(text))
    kept = [t for t in index.things if t.is_certain or counts[t] >= _least(t.kind, len(texts))]
    # A shorter name may now be found where a longer one was.
    index = _Index(kept)
    return {text.chunk.id: _facts(text, index) for text in texts}


def _least(kind: str, size: int) -> int:
    """How many chunks must name a thing."""
    if kind == PHRASE:
        return _LEAST_FOR_A_PHRASE + size // _CHUNKS_A_PHRASE
    return 1 if size < _SHORT_TEXT and kind != TOPIC else 2


class _Candidates:
    """Everything that may be a thing. The surest kind of each spelling is added first."""

    def __init__(self, texts: Sequence[_Text]) -> None:
        self._texts = texts
        self._capitals = Capitals(each for text in texts for each in text.sentences)
        self._things: dict[object, _Thing] = {}
        self._by_short_form: dict[object, _Thing] = {}

    def likely(self) -> list[_Thing]:
        texts = self._texts
        for step in (self._add_heading, self._add_terms):
            for text in texts:
                step(text)
        named = Counter(name for text in texts for name in self._names(text))
        for text in texts:
            self._add_subject(text, named)
        for name, count in named.items():
            if count >= _least(NAME, len(texts)) and not headings.is_furniture(name):
                self._add(name, NAME, is_proper=True)
        for phrase in phrases.recurring((t.sentences for t in texts), _least(PHRASE, len(texts))):
            self._add(phrase, PHRASE, is_proper=False)
        return list(self._things.values())

    def _names(self, text: _Text) -> list[str]:
        return list(dict.fromkeys(n for s in text.sentences for n in self._capitals.names_in(s)))

    def _add_heading(self, text: _Text) -> None:
        chunk = text.chunk
        name = chunk.term or headings.subject_of(chunk)
        is_plain = chunk.term or headings.is_title(chunk)
        if name and (is_plain or " " in name or not phrases.is_vague(name.lower())):
            thing = self._add(name, TERM if chunk.term else TOPIC, self._is_proper(name, text))
            opening = text.sentences[0] if text.sentences else ""
            is_defined = stems(spellings(name)[-1]) <= stems(subject_defined(opening) or "")
            thing.is_certain |= bool(is_plain) or is_defined
            thing.definition = thing.definition or (opening if chunk.term or is_defined else "")
            text.subjects.append(thing)

    def _add_terms(self, text: _Text) -> None:
        for written, sentence in zip(text.written, text.sentences, strict=True):
            bold, defined = _BOLD.findall(written), terms_defined(written)
            for term in (*defined, *bold):
                is_marked = f"**{term}**" in written
                if _is_a_term(term, is_marked=is_marked) and not self._is_proper(term, text):
                    thing = self._add(term, TERM, is_proper=False)
                    if term in defined:
                        thing.definition = thing.definition or sentence
                        thing.is_certain |= is_marked and not _LABEL.match(written)

    def _add_subject(self, text: _Text, named: Mapping[str, int]) -> None:
        """A text that opens with "Ada May Stone was a pilot" is about her, and about Ada Stone."""
        opening = text.sentences[0] if text.sentences else ""
        subject = subject_defined(opening)
        words = subject.split() if subject else []
        if not (subject and words and len(words) <= _LONGEST_SUBJECT):
            return
        if not self._is_proper(subject, text):
            text.subjects += filter(None, [self._find(subject)])
            return
        forms = [subject, f"{words[0]} {words[-1]}" if len(words) > 2 else subject]
        # Its own text has the full name, so that must be in a second chunk too.
        known = [f for f in dict.fromkeys(forms) if named.get(f, 0) > (f == subject)]
        for name in known or [subject] * (not any(each.is_certain for each in text.subjects)):
            thing = self._add(name, NAME, is_proper=True)
            thing.is_certain, thing.definition = True, thing.definition or opening
            text.subjects.append(thing)

    def _is_proper(self, name: str, text: _Text) -> bool:
        """By its own chunk: "The Sound of Music" keeps its capitals there, and "Slope" does not."""
        bare = spellings(name)[:2][-1]
        first, *others = bare.split() or [""]
        if bare == bare.lower() or any(bare.lower() in each for each in text.sentences):
            return False
        is_written_so = any(bare in each for each in text.sentences)
        if others:
            return is_written_so and any(word[0].isupper() for word in others)
        return first.isupper() or not self._capitals.is_common(first)

    def _find(self, name: str) -> _Thing | None:
        keys = [_letters(name), *[mention_key(name)] * _is_plain(name)]
        found = (table.get(key) for table in (self._things, self._by_short_form) for key in keys)
        return next(filter(None, found), None)

    def _add(self, name: str, kind: str, is_proper: bool) -> _Thing:
        if known := self._find(name):
            return known
        thing = _Thing(name, kind, is_proper or not _is_plain(name))
        key_of = _letters if thing.is_proper else mention_key
        self._things[key_of(name)] = thing
        self._by_short_form |= {key_of(each): thing for each in spellings(name)[1:]}
        return thing


def _is_a_term(text: str, *, is_marked: bool) -> bool:
    words = text.lower().split()
    is_plain = all(map(str.isalnum, re.split("[ '-]", text))) and len(words) <= _LONGEST_TERM
    is_whole = is_plain and COMMON_WORDS.isdisjoint([words[0], words[-1]])
    is_vague = (all if is_marked else any)(map(phrases.is_vague, words))
    return (
        is_whole and phrases.may_be_a_noun(words) and not (is_vague or headings.is_furniture(text))
    )


def _is_plain(name: str) -> bool:
    """In any other name, a sign or a mark may be the whole difference."""
    return name.isascii() and not name.endswith(("+", "-", "#"))


def _letters(text: str) -> str:
    return " ".join(_LETTERS.findall(text.casefold()))


class _Index:
    def __init__(self, things: Sequence[_Thing]) -> None:
        self.things, self._kept = things, set(things)
        self._names = NameIndex((thing.name, thing) for thing in things)

    def subjects(self, text: _Text) -> list[_Thing]:
        return [thing for thing in dict.fromkeys(text.subjects) if thing in self._kept]

    def in_text(self, text: _Text) -> set[_Thing]:
        return {*self.subjects(text), *self.in_sentence(" | ".join(text.sentences))}

    def in_sentence(self, sentence: str) -> list[_Thing]:
        found = dict.fromkeys(self._names.occurrences(sentence))
        letters = f" {_letters(sentence)} " if found else ""
        return [t for t in found if not t.is_proper or _is_spelt_in(t.name, sentence, letters)]


def _is_spelt_in(name: str, sentence: str, letters: str) -> bool:
    """The index takes Tom Woods for Tom Wood, Bär for Bar, and "home" for Home."""

    def is_there(spelling: str) -> bool:
        if is_unspaced(spelling):
            return True
        capitals = [word for word in _LETTERS.findall(spelling) if word[0].isupper()]
        has_a_capital = any(word in sentence for word in capitals[len(capitals) > 1 :] or [""])
        return has_a_capital and f" {_letters(spelling)} " in letters

    return any(map(is_there, spellings(name)))


def _facts(text: _Text, index: _Index) -> ChunkFacts:
    subjects = index.subjects(text)
    things, pairs = dict.fromkeys(subjects), dict[tuple[str, str], str]()
    for sentence in text.sentences:
        named, sure = _told_apart(index.in_sentence(sentence), subjects)
        things |= dict.fromkeys(named)
        for pair in _pairs(sure, subjects) if len(sentence) <= _LONGEST_SENTENCE else ():
            source, target = sorted(thing.name for thing in pair)
            pairs.setdefault((source, target), sentence)
    entities = (
        Entity(t.name, UNTYPED, t.definition[:_LONGEST_SENTENCE], t.kind, t in subjects)
        for t in things
    )
    relations = (Triple(a, MENTIONED_WITH, b, sentence) for (a, b), sentence in pairs.items())
    return ChunkFacts(tuple(entities), tuple(relations))


def _told_apart(named: list[_Thing], subjects: list[_Thing]) -> tuple[list[_Thing], list[_Thing]]:
    """The things that may be meant, and those that surely are.

    "Mercury" may be Mercury (planet) or Mercury (element), except in the text of one of them.
    """
    namesakes = defaultdict(list)
    for thing in named:
        namesakes[spellings(thing.name)[:2][-1].casefold()].append(thing)
    meant = [[t for t in each if t in subjects] or each for each in namesakes.values()]
    return [t for each in meant for t in each], [each[0] for each in meant if len(each) == 1]


def _pairs(named: list[_Thing], subjects: list[_Thing]) -> Iterator[tuple[_Thing, _Thing]]:
    yield from combinations(named, 2) if len(named) <= _ALL_JOINED else pairwise(named)
    yield from ((a, b) for a in subjects if a in named for b in named if b is not a)
