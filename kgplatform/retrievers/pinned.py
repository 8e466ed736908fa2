"""Answers a question that the vocabulary pins to a query, whatever names fill its slots."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

from kgplatform.core.vocabulary import SLOT, PinnedQuestion
from kgplatform.language.english.spelling import folded
from kgplatform.language.linking.keys import question_key
from kgplatform.language.linking.linker import Link, Linker
from kgplatform.plan.evidence import Evidence, Node
from kgplatform.retrievers.context import Context
from kgplatform.store.cypher.lexer import tokenize
from kgplatform.store.cypher.syntax import inline_parameters
from kgplatform.store.read import confined

_WORD = re.compile(r"[^\W_]+|[<>=]")
_NUMBER = re.compile(r"-?(\d{1,15}|\d{1,3}(,\d{3}){1,4})(\.\d+)?")
_AROUND_A_NAME = " \t\n?!,;:\"'\u2018\u2019\u201c\u201d"
_MOST_WORDS = 100
_MOST_SPLITS = 20


def answer(question: str, context: Context) -> Evidence | None:
    """None unless the question is a pinned one, and the graph has whatever fills its slots."""
    if not context.vocabulary.questions:
        return None
    words = [(folded(each[0]) or each[0], *each.span()) for each in _WORD.finditer(question)]
    # The pin with the most words of its own is the most specific.
    pins = sorted(context.vocabulary.questions, key=lambda pin: -len(SLOT.sub("", pin.question)))
    for pin in pins if len(words) <= _MOST_WORDS else []:
        wording = [
            [folded(word) or word for word in _WORD.findall(part)]
            for part in SLOT.split(pin.question)[::2]
        ]
        for texts in islice(_splits(question, words, wording), _MOST_SPLITS):
            if evidence := _fill(pin, dict(zip(pin.slots, texts, strict=True)), context):
                return evidence
    return None


def _splits(
    question: str, words: Sequence[tuple[str, int, int]], wording: list[list[str]], start: int = 0
) -> Iterator[list[str]]:
    """Each way to cut `words` into the runs of `wording`, as the text between those runs."""
    run, *later = wording
    if [word for word, _, _ in words[: len(run)]] != run:
        return
    start, rest = words[len(run) - 1][2] if run else start, words[len(run) :]
    if not later and not rest:
        yield []
    for size in range(1, len(rest) + 1) if later else []:
        text = question[start : rest[size][1] if rest[size:] else None]
        for texts in _splits(question, rest[size:], later):
            yield [text.strip(_AROUND_A_NAME).rstrip(f".{_AROUND_A_NAME}"), *texts]


def _fill(pin: PinnedQuestion, texts: dict[str, str], context: Context) -> Evidence | None:
    parameters: dict[str, Any] = {"domain": context.domain}
    links: dict[str, Link] = {}
    for slot, text in texts.items():
        if not pin.takes_a_number(slot):
            links[slot] = _link(slot, text, context)
        elif _NUMBER.fullmatch(text):
            parameters[slot] = (float if "." in text else int)(text.replace(",", ""))
        else:
            return None
    if not all(link.nodes for link in links.values()):
        return None
    notes = [f"Used the query pinned to '{pin.question}'."]
    for slot, link in links.items():
        node, *others = link.nodes
        if others:
            note = f"'{link.text}' could name {len(link.nodes)} things."
            return Evidence(
                status="ambiguous", note=note, candidates=link.choices, unclear=link.text
            )
        goes_by_id = any(token.text == f"${slot}_id" for token in tokenize(pin.cypher))
        namesakes = [each for each in context.find(node.name) if each.type == node.type]
        if not goes_by_id and len(namesakes) > 1:
            note = f"Several nodes are called {node.name}. Make the pinned query use ${slot}_id."
            return Evidence(status="unsupported", note=note)
        parameters |= {slot: node.name, f"{slot}_id": node.id}
        notes += filter(None, [link.said(node)])
    result = confined.run(context.stored, inline_parameters(pin.cypher, parameters), context.limit)
    # A query for labels or keys that this domain lacks would answer "none" or 0.
    return None if result.warnings else _evidence(result, " ".join(notes))


def _link(slot: str, text: str, context: Context) -> Link:
    """A slot that is named after a label, as {Person} and {person2} are, takes only its nodes."""
    linker, labels = context.stored.derived(Linker), {each.name for each in context.schema.labels}
    wanted = {question_key(name.replace("_", " ")) for name in (slot, slot.rstrip("0123456789"))}
    own = {label for label in labels if question_key(label.replace("_", " ")) in wanted}
    others = labels - own if own else set()
    link = linker.link_closely(text)
    if not link.nodes:
        nodes = (
            node
            for name, phrases in context.vocabulary.values.items()
            if question_key(text) in map(question_key, phrases)
            for node in linker.find(name)
        )
        link = Link(text, tuple(nodes), "vocabulary")
    if not link.nodes:
        link = linker.link_loosely(text, other_than=others)
        # Words beyond the name would be a part of the question that the query ignores.
        if any(len(text.split()) > len(node.name.split()) for node in link.nodes):
            return Link(text)
    return replace(link, nodes=tuple(node for node in link.nodes if node.type not in others))


def _evidence(result: confined.Result, note: str) -> Evidence:
    first = [value for row in result.rows for value in row[0]]
    cells = [cell for row in result.table for cell in row]
    value = cells[0] if result.total == len(cells) == 1 else None
    value = value if isinstance(value, int | float) else None
    shown = (str(row[0]) for row in result.table if row[0] is not None)
    nodes = tuple(dict.fromkeys(each for each in first if isinstance(each, Node)))
    return Evidence(
        nodes=nodes,
        literals=() if nodes or value is not None else tuple(dict.fromkeys(shown)),
        value=value,
        columns=tuple(result.columns),
        rows=tuple(result.table),
        cypher=(result.cypher,),
        total=result.total,
        truncated=result.total > len(result.rows),
        note=note,
    )
