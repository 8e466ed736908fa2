"""Finds the entries of glossaries, whether they are headings, lists or tables."""

import re
from dataclasses import replace

from kgplatform.documents.readers.sections import Section

_GLOSSARY = re.compile(r"glossar|^(key |list of )?(terms|definitions|terminology)$", re.IGNORECASE)
# Headings within a glossary that are not terms.
_DIVIDER = re.compile(r"glossar|^(key |list of )?terms\b|^definitions$|^\w(\W+\w)?$", re.IGNORECASE)
_ENTRY = re.compile(
    r"""^(?:[-*+]\s+|\d+\.\s+)?(?:
        \*\*(?P<bold>[^*\n]{1,80}?)[:.]?\*\*
      | \|?[ *]*(?P<cell>\w[^|\n*]{0,79}?)[ *]*\|(?=\ *[^-|:\s])
      | (?P<plain>\w[^:|\n]{0,59}?)(?:\n+:|:|\ [-\u2013\u2014])\s
    )""",
    re.MULTILINE | re.VERBOSE,
)
_NOT_A_TERM = re.compile(r"terms?|examples?|notes?|see( also)?|abbreviation", re.IGNORECASE)


def with_entries(sections: list[Section], file_stem: str) -> list[Section]:
    """Give each entry of a glossary a section of its own, with `term` set. The rest stays."""
    result = []
    for section in sections:
        if not any(map(_GLOSSARY.search, [file_stem, *section.headings])):
            result.append(section)
        elif not section.headings or _is_divider(section):
            result += _split(section)
        else:
            has_text = section.text != section.headings[-1]
            result.append(replace(section, term=section.headings[-1] if has_text else None))
    return result


def _is_divider(section: Section) -> bool:
    title = section.headings[-1]
    is_list = sum(entry.lastgroup != "plain" for entry in _entries(section.text)) > 4
    return bool(_DIVIDER.search(title) or _GLOSSARY.search(title)) or is_list


def _entries(text: str) -> list[re.Match[str]]:
    return [each for each in _ENTRY.finditer(text) if not _NOT_A_TERM.fullmatch(_term(each))]


def _term(entry: re.Match[str]) -> str:
    return (entry["bold"] or entry["cell"] or entry["plain"]).strip()


def _split(section: Section) -> list[Section]:
    text, entries = section.text, _entries(section.text)
    starts = [*(entry.start() for entry in entries), len(text)]
    parts = [replace(section, text=text[: starts[0]].strip())]
    for entry, end in zip(entries, starts[1:], strict=True):
        term, body = _term(entry), text[entry.end() : end].strip(" \n|:-\u2013\u2014")
        parts.append(Section((*section.headings, term), f"{term}\n\n{body}", section.page, term))
    return [part for part in parts if part.text]
