"""Tells which spellings of an entity's name are the same, and which may be short for another."""

import re
from itertools import product
from typing import NamedTuple

from kgplatform.documents.wording import Words, plain, split_words
from kgplatform.language.english.dictionary import entries
from kgplatform.language.english.spelling import folded
from kgplatform.language.linking.keys import Key, name_key

_LEGAL_FORMS = {form: form for form in ("co", "corp", "gmbh", "inc", "llc", "ltd", "plc")}
_LEGAL_FORMS |= {"corporation": "corp", "limited": "ltd"}
_INNER_APOSTROPHE = re.compile(r"(?<=\w)'(?=\w)")
_INNER_POSSESSIVE = re.compile(r"(?<=\w)'s(?=\s)", re.IGNORECASE)
_LONGEST_SYMBOL = 2
# Shorter words often differ by an accent alone, as Bar and Bär do.
_SHORTEST_UNACCENTED = 6
# Shorter words that the dictionary lacks may be another language's, as cour and cours are.
_SHORTEST_UNKNOWN_PLURAL = 8


class Spelling(NamedTuple):
    """A name without its case, its article and the punctuation between its words."""

    letters: str
    legal_form: Words


def family_of(name: str) -> Key:
    """A loose key, which only picks the names to compare. Stored ids are hashes of it.

    >>> family_of("The Acme Co.") == family_of("ACME Ltd"), family_of("-5") == family_of("5")
    (True, False)
    """
    if not any(map(str.isalpha, name)):
        return (name,)
    words = list(name_key(name))
    if len(words) > 1 and words[0] == "the":
        del words[0]
    while len(words) > 1 and words[-1] in _LEGAL_FORMS:
        del words[-1]
    return tuple(words)


def spelling_of(name: str) -> Spelling:
    """
    >>> spelling_of("The ACME Corporation")
    Spelling(letters='acme', legal_form=('corp',))
    """
    words, form = _parts(name)
    return Spelling("".join(words), form)


def short_forms(name: str, *, may_be_plural: bool) -> set[Spelling]:
    """The name without any of its legal form, its accents, a possessive and its plural endings.

    >>> spelling_of("Moller") in short_forms("Möller GmbH", may_be_plural=False)
    True
    """
    forms: set[Spelling] = set()
    for text in {name, _INNER_POSSESSIVE.sub("", plain(name))}:
        words, form = _parts(text)
        versions = {words}
        if may_be_plural:
            written = split_words(text)
            versions |= {
                (*words[:index], singular, *words[index + 1 :])
                for index, word in enumerate(words)
                for singular in _singulars(word, written)
            }
        spelt = set(map("".join, versions))
        if not name.islower() and len("".join(words)) >= _SHORTEST_UNACCENTED:
            spelt |= {bare for each in spelt if (bare := _unaccented(each)).isascii()}
        forms |= {Spelling(*each) for each in product(spelt, (form, ()))}
    return forms - {spelling_of(name)}


def _parts(name: str) -> tuple[Words, Words]:
    """The words of a name, and those of its legal form."""
    written = split_words(_INNER_APOSTROPHE.sub("", plain(name)))
    # In a symbol or a unit the case counts: CO is not Co, and 5 mW is not 5 MW.
    words = [
        word
        if len(word) <= _LONGEST_SYMBOL and (len(written) == 1 or before[-1:].isdigit())
        else word.lower()
        for before, word in zip(("", *written), written, strict=False)
    ]
    if len(words) > 1 and words[0] == "the":
        return _parts(" ".join(written[1:]))
    form: list[str] = []
    while len(words) > 1 and words[-1].lower() in _LEGAL_FORMS:
        form.insert(0, _LEGAL_FORMS[words.pop().lower()])
    return (_parts(" ".join(written[: len(words)]))[0] if form else tuple(words)), tuple(form)


def _singulars(word: str, written: Words) -> list[str]:
    if not (word.endswith("s") and word.isascii()):
        return []
    if word[:-1].upper() + "s" in written:  # APIs
        return [word[:-1], word[:-1].upper()]
    nouns = [each.word for each in entries(word) if "n" in each.parts]
    if word in nouns and len(written) == 1:  # A noun of its own, such as AIDS or glasses
        return []
    return nouns or [word[:-1]] * (word in written and len(word) >= _SHORTEST_UNKNOWN_PLURAL)


def _unaccented(text: str) -> str:
    return "".join(char if char.isascii() else folded(char) or char for char in text)
