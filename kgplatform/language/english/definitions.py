"""Tells which terms a sentence defines."""

import re

from kgplatform.language.english.dictionary import entries
from kgplatform.language.english.words import COMMON_WORDS
from kgplatform.language.statements import unmarked

_ARTICLE = r"(?:(?:The|An?|the|an?) )?"
_IN_BRACKETS = re.compile(r" ?\([^()]*\)")
# As in "In physics, the volt, a unit, is ...".
_SUBJECT = re.compile(
    rf"(?:In [^,]{{1,40}}, )?{_ARTICLE}(?P<term>[^,:;]{{1,100}}?)(?:, [^:;]{{1,150}}?,)?,? "
    r"(?P<verb>is|are|was|were|means|refers? to|stands for|denotes) (?P<rest>.+)"
)
_DEFINING = re.compile(r"(an?|the|any|one|when|what|how|defined|simply an?|just an?)\b")
_IN_BOLD = re.compile(
    rf"(?:[-*+] )?{_ARTICLE}\*\*(?P<term>[^*]{{1,60}}?)(?::\*\*|\*\*(?: \([^()]*\))?"
    r"(?::| [-\u2013\u2014]|(?= (?:states|measures|describes|represents|occurs|says|tells)\b)))"
    r"(?: \S+){3}"
)
_CALLED = re.compile(
    r"(?:(?:\b(?:is|are|was|were|also|often)|,) (?:called|known as|termed)"
    rf"|\b[Ww]e call(?: this| it)?) {_ARTICLE}"
    r"(?:\*\*(?P<bold>[^*]{1,60})\*\*|(?P<plain>[\w-]+(?: [\w-]+){0,2})(?=[.,;]))"
)
_NO_TERM = re.compile(
    r"(here|each|every|both|another|other|many|now|today|often|either|neither|nothing)\b"
)


def subject_defined(sentence: str) -> str | None:
    """The term that a sentence starts with and says the meaning of.

    >>> [subject_defined(s) for s in ("The volt (V) is a unit.", "Slope is steep.", "It is a fox.")]
    ['volt', None, None]
    """
    bare = _IN_BRACKETS.sub("", _IN_BRACKETS.sub("", unmarked(sentence)))
    if (found := _SUBJECT.match(bare)) and _is_a_term(term := found["term"].strip()):
        is_copula = found["verb"] in ("is", "are", "was", "were")
        if not is_copula or _DEFINING.match(found["rest"]) or _starts_with_a_noun(found["rest"]):
            return term.strip('"\u201c\u201d')
    return bold["term"] if (bold := _IN_BOLD.match(sentence)) else None


def terms_defined(sentence: str) -> list[str]:
    """
    >>> terms_defined("Ice that creeps is called a glacier.")
    ['glacier']
    """
    called = (each["bold"] or each["plain"] for each in _CALLED.finditer(sentence))
    return list(filter(None, [subject_defined(sentence), *filter(_is_a_term, called)]))


def _is_a_term(text: str) -> bool:
    first, *others = text.split() or [""]
    is_a_title = any(word[0].isupper() for word in others)
    return is_a_title or not (first.lower() in COMMON_WORDS or _NO_TERM.match(text.lower()))


def _starts_with_a_noun(text: str) -> bool:
    """Allows for adjectives before it, as in "simple rules", but not for "important in"."""
    for word in re.findall(r"[\w-]+|\S", text)[:3]:
        parts = "".join(each.parts for each in entries(word))
        if word in COMMON_WORDS or not parts or word.endswith(("ed", "ing")):
            return False
        if parts[0] != "a":
            return parts[0] != "r" and "n" in parts
    return False
