"""The words of a text that carry its meaning."""

import re

from kgplatform.language.english.dictionary import entries, stem
from kgplatform.language.english.spelling import folded
from kgplatform.language.unspaced import search_terms, without_unspaced

COMMON_WORDS = frozenset(
    """a about all also am an and any are as at be been being between but by can could define
    describe did do does explain following for from give had has have he her his how i if in into
    is it its me mean means meant more most my no not of on one or our please s she should so some
    such tell than that the their them then there these they this those to us was we were what
    whats when where which while who whom whose why will with would you your""".split()  # noqa: SIM905
)
# If A has one of these relations to B, then B has it to A.
_RECIPROCAL = """adjacent adjoin ally border classmate coauthor collaborate colleague compatible
    conflict correlate cousin covary equivalent friend interact intersect know marry meet near
    neighbor neighbour overlap partner resemble rival sibling similar spouse synonym teammate"""
_MOST_WORDS = 100
_REFERS_BACK = re.compile(
    r"\W*(\w+ ){0,3}(of|among) (them\b|(those|these)\b(?! (\w+ )?(who|that|which|whose|with)\b))"
    r"|\W*(what|show|list|give)( (is|are|was|were|me|all))* (their|them)\b",
    re.IGNORECASE,
)
_LOOSE_PRONOUN = re.compile(
    r"\W*(and )?((how|what|which|when|where|who)( \w+){0,3} (do|does|did|is|are|was|were|ha(s|ve))"
    r" (they|he|she|it(?! (takes?|mean|possible|true|that)\b))\b"
    r"|(who|what|how many|which \w+s)( \w+){1,3} (it|him|her)\W*$|who( \w+){1,3} them\W*$"
    r"|how many( are there)?\W*$)",
    re.IGNORECASE,
)


def content_words(text: str) -> list[str]:
    """
    >>> content_words("Why does Ohm's law fail for input/output?")
    ['ohm', 'law', 'fail', 'input', 'output']
    """
    words = dict.fromkeys(_words(text))
    return [word for word in words if word not in COMMON_WORDS][:_MOST_WORDS]


def is_english(question: str) -> bool:
    """Names say nothing of the language, so only the first word may have a capital.

    >>> is_english("Who ruled Kraków?"), is_english("Was ist ein Delta?")
    (True, False)
    """
    first, *others = re.findall(r"[^\W\d_]+", question) or [""]
    words = [first.lower(), *(word for word in others if not word[0].isupper())]
    return 2 * sum(word in COMMON_WORDS or bool(entries(word)) for word in words) > len(words)


def is_reciprocal(relation: str) -> bool:
    """
    >>> is_reciprocal("married to"), is_reciprocal("follows"), is_reciprocal("known for")
    (True, False, False)
    """
    words = _words(relation)
    return bool(stems(relation) & stems(_RECIPROCAL)) and not {"for", "as", "about"} & set(words)


def refers_back(question: str) -> bool:
    """Whether a question opens by pointing at an earlier answer.

    >>> refers_back("Which of them are comedies?"), refers_back("How many of those who sing act?")
    (True, False)
    """
    return bool(_REFERS_BACK.match(question))


def has_a_loose_pronoun(question: str) -> bool:
    """Whether a pronoun comes too early in a question to stand for anything in it.

    >>> has_a_loose_pronoun("Who wrote it?"), has_a_loose_pronoun("Which hall has seats in it?")
    (True, False)
    """
    return bool(_LOOSE_PRONOUN.match(question))


def stems(text: str) -> set[str]:
    return {stem(folded(word) or word) for word in set(_words(text)) - COMMON_WORDS}


def _words(text: str) -> list[str]:
    if text.isascii():
        return re.findall(r"[^\W_]+", text.lower())
    return [*re.findall(r"[^\W_]+", without_unspaced(text).lower()), *search_terms(text)]
