"""How the graph spells the names and values in a question. They are linked, but not read."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date
from functools import cache
from itertools import groupby

from kgplatform.core.graph import CATEGORY
from kgplatform.core.vocabulary import Vocabulary
from kgplatform.language.english.words import COMMON_WORDS, stems
from kgplatform.language.linking.linker import Linker, with_id
from kgplatform.language.reader.catalog import catalog_of
from kgplatform.language.reader.mentions import Question, Span, ValueIndex
from kgplatform.plan.evidence import Node
from kgplatform.retrievers.context import Context
from kgplatform.store.cypher.syntax import literal
from kgplatform.store.read.domain import Domain

_MOST_HINTS = 10
_MOST_WORDS = 200


@dataclass(frozen=True)
class Meaning:
    """A node's name, with its label as `place`, or a value of the property `place`."""

    value: str | int
    place: str
    node: Node | None = None
    is_shared: bool = False

    @property
    def reference(self) -> str | int:
        """How a tool is told of it: with the node's id, if another has the same name."""
        return with_id(self.node) if self.node and self.is_shared else self.value

    def shown(self, *, for_tools: bool) -> str:
        spelt = literal(self.reference if for_tools else self.value)
        return f"{spelt} ({self.place})" if self.node else f"{self.place} = {spelt}"


@dataclass(frozen=True)
class Hints:
    """`linked` has what each phrase may mean. `unknown` phrases look like names, and match none.

    `doubtful` are the linked phrases that may just be words of the question.
    """

    linked: dict[str, list[Meaning]]
    unknown: tuple[str, ...] = ()
    doubtful: frozenset[str] = frozenset()

    @property
    def meanings(self) -> list[Meaning]:
        """Each phrase's first meaning comes before any phrase's second."""
        ranked = (each for meanings in self.linked.values() for each in enumerate(meanings))
        ordered = (meaning for _, meaning in sorted(ranked, key=lambda each: each[0]))
        return list(dict.fromkeys(ordered))[:_MOST_HINTS]

    @property
    def sure(self) -> dict[str, list[Meaning]]:
        return {text: found for text, found in self.linked.items() if text not in self.doubtful}

    def after(self, question: str, *, for_tools: bool = False) -> str:
        shown = dict.fromkeys(each.shown(for_tools=for_tools) for each in self.meanings)
        lines = {
            "In the graph": ", ".join(shown),
            "No exact match": ", ".join(map(literal, self.unknown)),
        }
        return "\n".join([question, *(f"{head}: {text}" for head, text in lines.items() if text)])


def hints_for(text: str, context: Context) -> Hints:
    question, linker = Question(text), context.stored.derived(Linker)
    values, schema_stems = context.stored.derived(_indexes)(context.vocabulary)
    found: dict[Span, list[Meaning]] = {}
    slips = set()
    for span, meaning, is_slip in _meanings(question, linker, values):
        if not (is_slip and stems(question[span]) <= schema_stems):
            slips |= {span} if is_slip and span not in found else set()
            found.setdefault(span, []).append(meaning)
    unknown = []
    for span in _unlinked_names(question, list(found), schema_stems):
        if nodes := linker.link_loosely(question[span]).nodes:
            found[span] = [_of_node(node, linker) for node in nodes]
            slips.add(span)
        else:
            unknown.append(question[span])
    doubtful = (s for s in found if s in slips or stems(question[s]) <= schema_stems)
    return Hints(
        {question[span]: found[span] for span in sorted(found)},
        tuple(dict.fromkeys(unknown))[:_MOST_HINTS],
        frozenset(question[span] for span in doubtful),
    )


def _meanings(
    question: Question, linker: Linker, values: ValueIndex
) -> Iterator[tuple[Span, Meaning, bool]]:
    """Each phrase and what it may mean, and whether that takes it for a slip of spelling."""
    for named in linker.nodes.mentions(question.text):
        if span := question.span_at(named.start, named.end):
            yield from ((span, _of_node(node, linker), False) for node in named.things)
    for coded in linker.categories.mentions(question.text):
        if span := question.span_at(coded.start, coded.end):
            yield from ((span, Meaning(code, CATEGORY), False) for code in coded.things)
    for each in values.mentions(question) if len(question.words) <= _MOST_WORDS else []:
        if each.item and each.kind != "weak":
            for value in each.values:
                is_name = each.item.kind == "label" or "naming" in each.item.traits
                nodes = [
                    n for n in linker.find(value) if is_name and n.type == each.item.holder.name
                ]
                meanings = [_of_node(node, linker) for node in nodes]
                meanings += (
                    [Meaning(value, repr(each.item))] if each.item.owner and not nodes else []
                )
                yield from ((each.span, meaning, each.kind == "slip") for meaning in meanings)


def _of_node(node: Node, linker: Linker) -> Meaning:
    return Meaning(node.name, node.type, node, len(linker.find(node.name)) > 1)


def _unlinked_names(question: Question, linked: list[Span], schema_stems: set[str]) -> list[Span]:
    """What is in quotes or has capitals, and is neither linked nor a word of the schema."""
    words = question.words[:_MOST_WORDS]
    literals = Question(question[Span(0, len(words) - 1)]).literals(date.today()) if words else []
    quoted = [each.span for each in literals if each.kind == "quoted"]
    taken = {place for span in (*linked, *(m.span for m in literals)) for place in span.places}

    def is_a_name(place: int) -> bool:
        word = words[place]
        starts_a_sentence = place == 0 or words[place - 1] in ".?!:"
        is_plain = word.lower() in COMMON_WORDS or stems(word) <= schema_stems
        return word[0].isupper() and not (starts_a_sentence or is_plain or place in taken)

    runs = (list(run) for is_name, run in groupby(range(len(words)), is_a_name) if is_name)
    unlinked = [span for span in quoted if not any(map(span.overlaps, linked))]
    return sorted([*unlinked, *(Span(run[0], run[-1]) for run in runs)])


def _indexes(domain: Domain) -> Callable[[Vocabulary], tuple[ValueIndex, set[str]]]:
    """For each vocabulary, the domain's values and the stems of its schema's words."""

    @cache
    def build(vocabulary: Vocabulary) -> tuple[ValueIndex, set[str]]:
        catalog = catalog_of(domain, vocabulary)
        words = (word for item in catalog.items for word in (item.name, *item.words))
        return ValueIndex(catalog), set(stems(" ".join(words)))

    return build
