"""Answers from passages with no model, by quoting them with their sources."""

import re
from itertools import pairwise

from kgplatform.answer.wording import describe
from kgplatform.core.tables import tables_in
from kgplatform.core.text import HEADING_SEPARATOR
from kgplatform.language.english.words import stems
from kgplatform.plan.evidence import Evidence, Passage

_QUOTED_REPORTS = 3
_QUOTED_ROWS = 5
_DESCRIPTIONS = 2
_QUOTE_CHARACTERS = 450
_SENTENCE_END = re.compile(
    r"(?<=[.!?])(?<!\b(?:Dr|Mr|Ms|St)\.)(?<!\bMrs\.)\s+(?=[^a-z])|\n\n"
    r"|(?<=[\u3002\uff01\uff1f])(?=\w)"
)


def is_text(evidence: Evidence) -> bool:
    return evidence.status == "answered" and bool(evidence.passages)


def quote(question: str, evidence: Evidence) -> str:
    passages = evidence.passages
    if evidence.plan:
        is_about_one_thing = evidence.plan.returns == "details"
        lead = [describe(evidence), *_relation_descriptions(evidence)[:_DESCRIPTIONS]]
        quoted = passages[: int(is_about_one_thing)]
    else:
        lead = _descriptions(question, evidence)
        is_of_reports = passages[0].chunk is None
        quoted = passages[:_QUOTED_REPORTS] if is_of_reports else _to_the_point(question, passages)
    return "\n\n".join([*lead, *(f"{_excerpt(question, p)} ({p.place})" for p in quoted)])


def _descriptions(question: str, evidence: Evidence) -> list[str]:
    """The descriptions of entities and relations that have most of the question's words."""
    asked = stems(question)
    entities = [
        f"{node.name}: {text}"
        for node in evidence.nodes
        if (text := evidence.details.get(node.id, {}).get("description"))
    ]
    descriptions = [*entities, *_relation_descriptions(evidence)]
    return sorted(descriptions, key=lambda text: -len(asked & stems(text)))[:_DESCRIPTIONS]


def _relation_descriptions(evidence: Evidence) -> list[str]:
    return [
        str(each["description"]) for each in evidence.edge_details.values() if "description" in each
    ]


def _to_the_point(question: str, passages: tuple[Passage, ...]) -> tuple[Passage, ...]:
    """The best passage, and the next too if it has as many of the question's words."""
    shared = [len(stems(question) & stems(each.text)) for each in passages[:2]]
    return passages[: 2 if shared[-1] >= max(shared[0], 1) else 1]


def _excerpt(question: str, passage: Passage) -> str:
    """Quote from the sentence that shares most words with the question, the heading's aside."""
    title = passage.heading.rpartition(HEADING_SEPARATOR)[2].replace("\xa0", " ")
    body = passage.text.removeprefix(f"{title}\n\n")
    asked = stems(question) - stems(title) if passage.chunk else set()
    if rows := _rows_that_answer(question, asked, body):
        return rows
    sentences = [" ".join(each.split()) for each in _SENTENCE_END.split(body) if each.strip()]
    start = max(
        range(len(sentences)), key=lambda index: len(asked & stems(sentences[index])), default=0
    )
    excerpt = ""
    for sentence in sentences[start:]:
        if excerpt and len(excerpt) + len(sentence) > _QUOTE_CHARACTERS:
            break
        excerpt += f"{sentence} "
    if len(excerpt) > 2 * _QUOTE_CHARACTERS:
        excerpt = f"{excerpt[: 2 * _QUOTE_CHARACTERS]}..."
    return excerpt.strip()


def _rows_that_answer(question: str, asked: set[str], text: str) -> str:
    """A table's best rows under their header, if they have more of these words than any prose."""
    best, most, prose = "", 0, text
    for table in tables_in(text):
        prose = prose.replace(text[table.start : table.rows[-1][1]], "")
        rows = [text[start:end] for start, end in table.rows]
        shared = [len(asked & stems(f"{table.header} {row}")) for row in rows]
        if (top := max(shared)) > most:
            chosen = [row for row, count in zip(rows, shared, strict=True) if count == top]
            # "PX-160" is in one row, though "PX" and "160" may both be in others.
            pairs = {row: len(_word_pairs(question) & _word_pairs(row)) for row in chosen}
            chosen = [row for row in chosen if pairs[row] == max(pairs.values())]
            more = ["..."] * (len(chosen) > _QUOTED_ROWS)
            best, most = "\n".join([table.header, *chosen[:_QUOTED_ROWS], *more]).strip(), top
    is_best = all(len(asked & stems(each)) < most for each in _SENTENCE_END.split(prose))
    return best if is_best else ""


def _word_pairs(text: str) -> set[tuple[str, str]]:
    return set(pairwise(re.findall(r"\w+", text.lower())))
