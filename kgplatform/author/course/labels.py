"""Cleans up the labels that a model wrote, and finds those that are the same."""

import re
from collections.abc import Iterable

from kgplatform.core.phrases import one_line
from kgplatform.language.english.spelling import folded
from kgplatform.language.linking.keys import word_key

_LONGEST = 80
_NUMBERING = re.compile(r"(?:[-*•]|(?:(?:unit|week|chapter) )?\d+[.):]) +", re.IGNORECASE)
# A bar parts dependencies in the CSV, and OpenAI refuses the other two in a schema.
_SUBSTITUTES = str.maketrans({"|": "/", '"': "'", "\\": "/", "`": None})
_CODE_LETTERS = 5
_FILLERS = {"a", "an", "the", "and", "of", "to", "in", "with", "introduction", "working"}


def label_of(value: object) -> str:
    """The value without numbering and markup, or "" if it cannot be a label.

    >>> label_of("3. **Chain  Rule**."), label_of(42), label_of("...")
    ('Chain Rule', '', '')
    """
    if not isinstance(value, str):
        return ""
    text = one_line(value)
    if numbering := _NUMBERING.match(text):
        text = text[numbering.end() :]
    text = re.sub(r"^\*\*(.+)\*\*$", r"\1", text.rstrip(".,;: ")).translate(_SUBSTITUTES).strip()
    return text if len(text) <= _LONGEST and any(map(str.isalpha, text)) else ""


def label_key(label: str) -> str:
    """The same for labels that differ only in case, accents, punctuation or a plural.

    >>> label_key("For-Loops") == label_key("for loop"), label_key("Class") == label_key("Classes")
    (True, True)
    """
    return " ".join(map(word_key, folded(label).split()))


def category_codes(names: Iterable[str]) -> dict[str, str]:
    """
    >>> list(category_codes(["The Limit", "Limits at Infinity", "極限"]).values())
    ['LIMIT', 'LIMIT2', 'UNIT']
    """
    codes: dict[str, str] = {}
    for name in names:
        words = [word for word in re.findall("[a-z]+", folded(name)) if word not in _FILLERS]
        code = stem = words[0][:_CODE_LETTERS].upper() if words else "UNIT"
        number = 1
        while code in codes.values():
            number += 1
            code = f"{stem}{number}"
        codes[name] = code
    return codes
