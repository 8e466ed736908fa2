"""Tells from their types whether two namesakes can be one thing."""

from functools import lru_cache

from kgplatform.core.text import UNTYPED
from kgplatform.documents.normalization import Phrases
from kgplatform.documents.wording import phrase_words
from kgplatform.language.english.dictionary import entries

# How alike two types must be for namesakes to be one thing: Company and Organization are, and
# Planet and Metal are not. Person and Scientist are, if the name has several words.
_ALIKE_TYPES, _RELATED_TYPES = 0.55, 0.4
# Nothing is of two of these kinds, though they often share a name and the embedder finds them near.
_KINDS = {
    word: words.split()[0]
    for words in [
        "person people human character founder ceo",
        "organization organisation company corporation firm bank band team university agency",
        "city town village",
        "state province",
        "county",
        "country nation",
        "river",
        "book novel",
        "film movie",
        "album",
        "song",
    ]
    for word in words.split()
}
_OTHERS_WITH_PROPER_NAMES = {"brand", "location", "place", "platform", "product", "software"}
_STEPS_TO_A_PERSON = 3
_TAG_BYTES = 3


def are_alike(types: Phrases, first: str, second: str, *, is_long_name: bool) -> bool:
    if UNTYPED in (first, second):
        return True
    if not (types.is_english(first) and types.is_english(second)):
        # Without their meaning, only the spelling tells: Stadt and Hauptstadt, 公司 and 科技公司.
        short, long = sorted(("".join(phrase_words(each)) for each in (first, second)), key=len)
        return short == long or _is_part_of(short, long)
    if len({_kind(first), _kind(second)} - {None}) > 1:
        return False
    return types.similarity(first, second) >= (_RELATED_TYPES if is_long_name else _ALIKE_TYPES)


def has_proper_names(english_type: str) -> bool:
    """Whether a final s is part of such a thing's name: Tom Woods is not several of Tom Wood."""
    return bool(_kind(english_type)) or _noun(english_type) in _OTHERS_WITH_PROPER_NAMES


def _is_part_of(short: str, long: str) -> bool:
    """Whether a compound ends in the word, or the word is a tag for the other, as Org is."""
    if len(short.encode()) > _TAG_BYTES:
        return long.endswith(short)
    return len(short) == _TAG_BYTES and long.startswith(short)


@lru_cache(maxsize=10_000)
def _kind(english_type: str) -> str | None:
    """
    >>> _kind("TechCompanies"), _kind("Physicist"), _kind("Concept")
    ('organization', 'person', None)
    """
    noun = _noun(english_type)
    if noun in _KINDS:
        return _KINDS[noun]
    for _ in range(_STEPS_TO_A_PERSON):
        noun = next((each.broader[0] for each in entries(noun) if each.broader), "")
        if noun == "person":
            return noun
    return None


def _noun(english_type: str) -> str:
    """The last word, in the singular."""
    last = phrase_words(english_type)[-1]
    return next((each.word for each in entries(last) if "n" in each.parts), last)
