"""Tells an unknown word that may narrow a question from one that is only talk."""

from collections.abc import Iterator, Sequence

from kgplatform.language.english.dictionary import parts_of_speech
from kgplatform.language.planner.course_tags import UNKNOWN, Item
from kgplatform.language.planner.tokens import Sentence, Token

_OPENERS = {"WHAT", "ASK", "COUNT", "HOW", "WHERE", "EVERYTHING"}
_NOUNS = {"THINGS", "PREREQUISITE", "DEPENDENT", "ANCESTOR", "DESCENDANT", "FOUNDATION", "PATH"}
_MOST_STRANGE = 2
_LIMITS = {"ONLY", "EXCEPT", "WITHOUT", "LACKS"}
_PREPOSITIONS = {"IN", "OF", "FROM", "UNDER", "BY", "HAVE"}


def qualifiers(items: Sequence[Item], sentence: Sentence, *, is_a_set: bool) -> Iterator[Token]:
    """A preamble may say anything, and so may an excuse. The question itself may have a strange
    verb or two; if it is for a path or a yes or no, which a word can hardly narrow, a strange noun.
    """
    tags = [item.tag for item in items]
    openers = [i for i, tag in enumerate(tags) if tag in _OPENERS]
    opening = next(iter(openers or [i for i, t in enumerate(tags) if t in ("DO", "BE")]), 0)
    closing = tags.index("BECAUSE", opening) if "BECAUSE" in tags[opening:] else len(tags)
    unknown = [
        (index, token)
        for index, item in enumerate(items)
        if item.tag == UNKNOWN
        and parts_of_speech((token := sentence.tokens[item.places[0]]).word) != "r"
    ]
    inside = [index for index, _ in unknown if opening <= index < closing]
    for index, token in unknown:
        pause = max((i + 1 for i in range(index) if tags[i] in (",", ".")), default=0)
        clause = tags[pause:index]
        is_limit = bool(_LIMITS & set(clause)) or bool(_PREPOSITIONS & set(clause[:1]))
        if index not in inside:
            if is_limit:
                yield token
            continue
        parts = parts_of_speech(token.word)
        is_sharp = any(map(str.isdigit, token.word)) or token.word.endswith("est") or not parts
        following = tags[index + 1 : index + 2]
        is_placed = bool(_NOUNS & set(following) or {"BE", "NOT"} & set(clause[-1:]))
        is_verb = parts[:1] == "v" and not _PREPOSITIONS & set(clause[-1:])
        is_measure = following == ["OF"] and not _PREPOSITIONS & set(clause[-1:])  # "A body of".
        is_placed = is_placed and not is_measure and not (is_verb and following == ["TO"])
        is_alone = UNKNOWN not in (*clause[-1:], *following) and len(inside) <= _MOST_STRANGE
        is_loose = is_alone and not token.is_capitalised and (is_verb or is_measure or not is_a_set)
        if is_sharp or not is_loose or (is_a_set and (is_placed or _LIMITS & set(clause[-1:]))):
            yield token
