"""Puts roundabout ways of asking into plain ones, before a question is parsed."""

from collections.abc import Sequence
from dataclasses import replace

from kgplatform.language.planner.conditions import Unit
from kgplatform.language.planner.pieces import NAME, WORD, Piece
from kgplatform.language.planner.thesaurus import listed, stems
from kgplatform.language.planner.vocabulary import Vocabulary, Word

WH = {"WHAT", "WHO"}
OPENERS = WH | {"ASK", "COUNT", "WHEN", "HOW"}

_PREPOSITIONS = {"BY", "OF", "TO", "FROM", "WITH", "IN", "ON", "AT", "FOR", "THROUGH", "AMONG"}
_PAUSES = (",", ".")


def plainer(units: Sequence[Unit], vocabulary: Vocabulary) -> tuple[list[Unit], tuple[str, ...]]:
    """The rewritten question, and the words that it does without."""
    passed_over = tuple(word.text for unit in units if (word := _word(unit)) and _is_respect(word))
    kept = [
        each
        for unit in units
        for each in _spelt_out(unit)
        if tag_of(unit) != "CHAT" and not ((word := _word(unit)) and word.text in passed_over)
    ]
    kept = _edge_words(kept, vocabulary)
    for rewrite in (
        _count_first,
        _fronted,
        _without_reminders,
        _without_light_verbs,
        _superlative,
        _joined,
        _one_sentence,
    ):
        kept = rewrite(kept)
    return kept, passed_over


def tag_of(unit: Unit) -> str:
    return unit.tag if isinstance(unit, Piece) else ""


def opener_of(tags: Sequence[str]) -> int | None:
    """The place of the word that says what is asked for."""
    places = [place for place, tag in enumerate(tags) if tag in OPENERS]
    if "COUNT" in tags:
        return tags.index("COUNT")

    def opens_a_clause(place: int) -> bool:
        before = [tag for tag in tags[:place] if tag not in _PREPOSITIONS | {"AND"}]
        return before[-1:] in ([], [","], ["."], ["ASK"])

    leading = [place for place in places if opens_a_clause(place)]
    asking = [place for place in leading if tags[place] != "ASK"]
    return next(iter(asking or leading[::-1] or places), None)


def _word(unit: Unit) -> Word | None:
    return unit.word if isinstance(unit, Piece) else None


def _is_respect(word: Word) -> bool:
    """In "chemically similar", the graph has settled already in what respect."""
    return word.cost > 2 and bool(stems(word.text) & listed("respects"))


def _edge_words(units: list[Unit], vocabulary: Vocabulary) -> list[Unit]:
    """Whether "link" is a noun shows in the word before it."""
    result: list[Unit] = []
    for unit in units:
        before = [tag_of(each) for each in result[-1:]]
        if isinstance(unit, Piece) and unit.tag == "LINK":
            is_noun = before in (["THE"], ["WHAT"], ["ASK"], ["OF"], [WORD]) or not result
            has_noun = any(tag_of(each) == "EDGE" for each in result)
            unit = replace(unit, tag="LINKED" if has_noun and not is_noun else "EDGE")
        if isinstance(unit, Piece) and unit.tag == "LINKED":
            word = replace(vocabulary.word(unit.text), is_vague=True, is_any=True)
            unit = Piece(WORD, unit.text, word)
        result.append(unit)
    return result


def _spelt_out(unit: Unit) -> list[Unit]:
    """The lexicon may give a phrase several tags, as "NOT THING" for "nothing"."""
    if isinstance(unit, Piece) and " " in unit.tag:
        return [replace(unit, tag=tag) for tag in unit.tag.split()]
    return [unit]


def _count_first(units: list[Unit]) -> list[Unit]:
    """A "patient count" is a count of patients."""
    for place, unit in enumerate(units[1:], 1):
        is_noun = isinstance(unit, Piece) and unit.tag == "COUNT" and unit.text == "count"
        is_last = tag_of(unit) == "COUNT" and {tag_of(u) for u in units[place + 1 :]} <= {"."}
        if (is_noun and tag_of(units[place - 1]) in (WORD, "EDGE")) or is_last:
            return [unit, *units[:place], *units[place + 1 :]]
    return units


def _fronted(units: list[Unit]) -> list[Unit]:
    """Makes "Which diseases have X as a sign?" of "X is a sign of which diseases?"."""
    tags = [tag_of(unit) for unit in units]
    end = len(tags) - (tags[-1:] == ["."])
    if tags[:5] != [NAME, "BE", "THE", WORD, "OF"] or not OPENERS & set(tags[5:6]) or end > 7:
        return units
    return [*units[5:end], Piece("HAVE"), units[0], Piece("AS"), *units[2:4]]


def _without_reminders(units: list[Unit]) -> list[Unit]:
    """Drops ", counting each pair" and "Include X itself.", which ask for what is usual."""
    for place in range(1, len(units)):
        unit, rest = units[place], units[place + 1 :]
        if not isinstance(unit, Piece) or tag_of(units[place - 1]) not in _PAUSES or not rest:
            continue
        if unit.tag != "INCLUDING" and unit.text.lower() not in ("include", "including"):
            continue
        earlier = {node for u in units[:place] if isinstance(u, Piece) for node in u.nodes}
        names = [u for u in rest if isinstance(u, Piece) and u.tag == NAME]
        is_each = isinstance(rest[0], Piece) and rest[0].text in ("each", "every")
        is_repeated = len(names) == 1 and not earlier.isdisjoint(names[0].nodes)
        allowed = {WORD, "EDGE", "TO"} if is_each else {NAME} if is_repeated else set()
        if allowed and all(tag_of(each) in {*allowed, "THE", *_PAUSES} for each in rest):
            return units[: place - 1]
    return units


def _without_light_verbs(units: list[Unit]) -> list[Unit]:
    """To "write a review of" is to review, and to be "used in the treatment of" is to treat."""
    for place, unit in enumerate(units):
        verb = _word(unit)
        if not verb or not stems(verb.text) & listed("light"):
            continue
        end = place + 1
        while end < len(units) and tag_of(units[end]) in ("THE", "IN", "FOR", "AS"):
            end += 1
        noun = _word(units[end]) if end + 1 < len(units) else None
        is_relation = noun and noun.types and noun.cost < 1 and not noun.labels
        if noun and is_relation and tag_of(units[end + 1]) in ("OF", "FOR", "IN", "TO"):
            return [*units[:place], Piece("BE"), Piece("THE"), *units[end:]]
    return units


def _superlative(units: list[Unit]) -> list[Unit]:
    """More "than any other" is the most."""
    tags = [tag_of(unit) for unit in units]
    if "OUTDO" not in tags:
        return units
    extremes = {"MORE": Piece("MOST"), "LESS": Piece("LEAST")}
    end = tags.index("OUTDO")
    is_last = set(tags[end + 1 :]) <= {WORD, "."} and tags[end:].count(WORD) <= 1
    is_compared = is_last and extremes.keys() & set(tags)
    return [extremes.get(tag_of(u), u) for u in units[:end]] if is_compared else units


def _joined(units: list[Unit]) -> list[Unit]:
    """Makes "A and B" of "A alongside B", and "and of B" of "and those of B"."""
    tags = ["", *map(tag_of, units), ""]
    result: list[Unit] = []
    for before, unit, after in zip(tags, units, tags[2:], strict=False):
        if isinstance(unit, Piece) and unit.text == "alongside" and before == after == NAME:
            unit = Piece("AND")
        if tag_of(unit) == "BUT" and "EDGE" in tags and not {"NOT", "EXCEPT", "ASIDE"} & set(tags):
            unit = Piece("EXCEPT")  # "All the edges but these".
        if not (tag_of(unit) == "THING" and before in ("AND", "NOT") and after == "OF"):
            result.append(unit)
        if tag_of(unit) == after == NAME and "SHARED" in tags and tags.count(NAME) == 2:
            result.append(Piece("AND"))
    return result


def _one_sentence(units: list[Unit]) -> list[Unit]:
    """Makes "Who wrote the films of X?" of "Take the films of X. Who wrote them?"."""
    tags = [tag_of(unit) for unit in units]
    opener = opener_of(tags)
    if opener is None or not {NAME, WORD} & set(tags[:opener]):
        return units
    stop = max((place for place in range(opener) if tags[place] in _PAUSES), default=None)
    pronoun = next((p for p in range(opener, len(tags)) if _refers_back(units[p])), None)
    if stop is None or pronoun is None or "EXCEPT" in tags[:stop] or "ASIDE" in tags[:stop]:
        return units
    earlier = [unit for unit in units[:stop] if tag_of(unit) not in ("TAKE", "ASK")]
    while tag_of(earlier[0]) in _PREPOSITIONS:
        earlier.pop(0)
    before, after = units[stop + 1 : pronoun], units[pronoun + 1 :]
    if tags[pronoun] == "THEIR":
        return [*before, Piece("THE"), *after[:1], Piece("OF"), *earlier, *after[1:]]
    is_repeated = after and _word(after[0]) and _word(after[0]) in map(_word, earlier[:2])
    return [*before, Piece("MOVED"), *earlier, *after[bool(is_repeated) :]]


def _refers_back(unit: Unit) -> bool:
    return isinstance(unit, Piece) and (unit.tag in ("THEY", "THEIR") or unit.text == "those")
