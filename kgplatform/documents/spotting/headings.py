"""Tells what a heading names."""

import re

from kgplatform.core.text import HEADING_SEPARATOR, Chunk

_NUMBERED = re.compile(
    r"(?:(?:chapter|part|section|unit|lesson|module|appendix|step)\s+(?:[\d.]+|[A-Z]|[IVX]+)\b"
    r"[\s.:\u2013\u2014-]*|\d{1,2}(?:\.\d+)+\.?\s+|\d{1,2}[.)]\s+)",
    re.IGNORECASE,
)
_BARE_NUMBER = re.compile(r"\d{1,2}\s+")
_PART_NUMBER = re.compile(r"\s*\(\d{1,3}\)$")
_WHAT_IS = re.compile(r"what (?:is|are) (?:an? |the )?(.+)\?", re.IGNORECASE)
_LEAD_IN = re.compile(r"(?:(?:introduction to|understanding|the|an?) )+", re.IGNORECASE)
# What any document has.
_FURNITURE = re.compile(
    r"((chapter|key|worked|practice|learning|further|common|external|table of|related) )?"
    r"(summary|introduction|overview|conclusion|abstract|background|reference|content|example"
    r"|exercise|problem|solution|note|question|answer|quiz|glossary|index|appendix|prerequisite"
    r"|objective|takeaway|concept|term|reading|link|mistake|review|result|discussion|method"
    r"|figure|table|diagram|chapter|section|step|part|page|definition|application|tip|idea"
    r"|insight|point|source|bibliography|see also|concepts covered|faq|readme)s?( [\d.]+)?",
    re.IGNORECASE,
)
_BACK_MATTER = re.compile(
    r"references|citations|bibliography|footnotes|external links|further reading|works cited",
    re.IGNORECASE,
)
_A_CITATION = re.compile(r"\b(ISBN|LCCN|OCLC|doi:|Retrieved \d)")
_CITATIONS_IN_A_LIST = 3
_LONGEST_TITLE, _LONGEST_SUBTITLE = 16, 6


def subject_of(chunk: Chunk) -> str | None:
    """What a chunk's own heading names, if that could be a thing."""
    name = _PART_NUMBER.sub("", chunk.title)
    if numbered := _NUMBERED.match(name):
        name = name[numbered.end() :]
    elif (numbered := _BARE_NUMBER.match(name)) and chunk.text.count(name) < 2:
        name = name[numbered.end() :]  # The text does not repeat it, so it is no part of a name.
    if not is_title(chunk):
        name = asked[1] if (asked := _WHAT_IS.fullmatch(name)) else name.partition(": ")[0]
        name = name[lead.end() :] if (lead := _LEAD_IN.match(name)) else name
    is_short = len(name.split()) <= (_LONGEST_TITLE if is_title(chunk) else _LONGEST_SUBTITLE)
    is_a_question = name.endswith("?") and chunk.text.count(name) < 2
    is_a_name = is_short and any(map(str.isalpha, name)) and not is_a_question
    return name if is_a_name and not is_furniture(name) else None


def is_about_something(chunk: Chunk) -> bool:
    """The names in a list of references are not what a text is about."""
    headings = chunk.heading.split(HEADING_SEPARATOR)
    is_back_matter = any(map(_BACK_MATTER.fullmatch, headings[1:]))
    is_back_matter |= len(_A_CITATION.findall(chunk.text)) >= _CITATIONS_IN_A_LIST
    return not (chunk.is_aside or is_back_matter)


def is_title(chunk: Chunk) -> bool:
    return chunk.title == chunk.heading.replace("\xa0", " ")


def is_furniture(name: str) -> bool:
    return bool(_FURNITURE.fullmatch(name))
