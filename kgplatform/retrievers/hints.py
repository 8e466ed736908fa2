"""How the graph spells the names, values and fields in a question. They are only linked."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import date
from functools import cache
from itertools import groupby
from operator import attrgetter

from kgplatform.core.graph import CATEGORY
from kgplatform.core.vocabulary import Vocabulary
from kgplatform.language.english import dictionary
from kgplatform.language.english.words import COMMON_WORDS, stems
from kgplatform.language.linking.linker import Linker, with_id
from kgplatform.language.reader.catalog import Item, catalog_of
from kgplatform.language.reader.links import Linked, SchemaLinker
from kgplatform.language.reader.mentions import Question, Span
from kgplatform.language.reader.network import shipped
from kgplatform.plan.evidence import Node
from kgplatform.retrievers.context import Context
from kgplatform.retrievers.schema_words import items_named
from kgplatform.store.cypher.syntax import literal
from kgplatform.store.read.domain import Domain

_MOST_HINTS = 10
_MOST_WORDS = 200
_SHORTEST_STRANGE = 5


@dataclass(frozen=True)
class Meaning:
    """A node's name, with its label as `place`, or a value of the property `place`."""

    value: str | int
    place: str
    node: Node | None = None


@dataclass(frozen=True)
class Hints:
    """`linked` has what each phrase may mean. `unknown` phrases look like names, and match none.

    `doubtful` are the linked phrases that may just be words of the question. `items` has the label,
    type or property that each of the other words seems to name.
    """

    linked: dict[str, list[Meaning]]
    unknown: tuple[str, ...] = ()
    doubtful: frozenset[str] = frozenset()
    items: dict[str, Item] = field(default_factory=dict)

    @property
    def meanings(self) -> list[Meaning]:
        """Each phrase's first meaning comes before any phrase's second."""
        ranked = (each for meanings in self.linked.values() for each in enumerate(meanings))
        ordered = (meaning for _, meaning in sorted(ranked, key=lambda each: each[0]))
        return list(dict.fromkeys(ordered))[:_MOST_HINTS]

    @property
    def sure(self) -> dict[str, list[Meaning]]:
        return {text: found for text, found in self.linked.items() if text not in self.doubtful}

    @property
    def spellings(self) -> dict[str, str]:
        """The stored form of each value, by its own words and the question's, in lower case."""
        pairs = [(p, m.value) for p, found in self.linked.items() for m in found[::-1]]
        texts = [(phrase, value) for phrase, value in pairs if isinstance(value, str)]
        said = {phrase.lower(): value for phrase, value in texts if phrase in self.sure}
        return said | {value.lower(): value for _, value in texts}

    def after(
        self,
        question: str,
        spell: Callable[[Node], str] = attrgetter("name"),
        write: Callable[[Item], str] = repr,
    ) -> str:
        shown = [
            f"{literal(spell(m.node))} ({m.place})" if m.node else f"{m.place} = {literal(m.value)}"
            for m in self.meanings
        ]
        lines = {
            "In the graph": ", ".join(dict.fromkeys([*map(write, self.items.values()), *shown])),
            "No exact match": ", ".join(map(literal, self.unknown)),
        }
        return "\n".join([question, *(f"{head}: {text}" for head, text in lines.items() if text)])


def reference_to(node: Node, context: Context) -> str:
    """How a tool is told of a node: with its id, if another of its label has the same name."""
    namesakes = [each for each in context.find(node.name) if each.type == node.type]
    return with_id(node) if len(namesakes) > 1 else node.name


def hints_for(text: str, context: Context) -> Hints:
    whole, linker = Question(text), context.stored.derived(Linker)
    if not whole.words:
        return Hints({})
    schema_linker, schema_stems = context.stored.derived(_indexes)(context.vocabulary)
    end = min(len(whole.words), _MOST_WORDS) - 1
    tied = schema_linker.link(whole[Span(0, end)], date.today())
    question = tied.question
    found: dict[Span, list[Meaning]] = {}
    slips = set()
    for span, meaning, is_slip in _meanings(tied, linker):
        # "The disease" is the label, though some node may be called Disease.
        is_plain = question[span].islower() and question[span] != meaning.value
        if not ((is_slip or is_plain) and stems(question[span]) <= schema_stems):
            slips |= {span} if is_slip and span not in found else set()
            found.setdefault(span, []).append(meaning)
    found = {span: _likeliest(question, span, meanings) for span, meanings in found.items()}
    unknown = []
    for span in _unlinked_names(tied, list(found), schema_stems):
        if nodes := linker.link_loosely(question[span]).nodes:
            found[span] = [_of_node(node) for node in nodes]
            slips.add(span)
        else:
            unknown.append(span)
    doubtful = {s for s in found if s in slips or stems(question[s]) <= schema_stems}
    doubtful |= {s for s, meanings in found.items() if _is_a_kind(question[s], meanings)}
    taken = {place for span in (found.keys() - doubtful) | {*unknown} for place in span.places}
    return Hints(
        {question[span]: found[span] for span in sorted(found)},
        tuple(dict.fromkeys(question[span] for span in unknown))[:_MOST_HINTS],
        frozenset(question[span] for span in doubtful),
        items_named(tied, taken),
    )


def _meanings(tied: Linked, linker: Linker) -> Iterator[tuple[Span, Meaning, bool]]:
    """Each phrase and what it may mean, and whether that takes it for a slip of spelling."""
    question = tied.question
    for named in linker.nodes.mentions(question.text):
        if span := question.span_at(named.start, named.end):
            yield from ((span, _of_node(node), False) for node in named.things)
    for coded in linker.categories.mentions(question.text):
        if span := question.span_at(coded.start, coded.end):
            yield from ((span, Meaning(code, CATEGORY), False) for code in coded.things)
    for each in tied.mentions:
        if each.item and each.kind != "weak":
            is_name = each.item.kind == "label" or "naming" in each.item.traits
            for value in each.values:
                nodes = [n for n in linker.find(value) if n.type == each.item.holder.name]
                meanings = [_of_node(node) for node in nodes if is_name]
                if each.item.owner and not meanings:
                    meanings = [Meaning(value, repr(each.item))]
                yield from ((each.span, meaning, each.kind == "slip") for meaning in meanings)


def _of_node(node: Node) -> Meaning:
    return Meaning(node.name, node.type, node)


def _likeliest(question: Question, span: Span, meanings: list[Meaning]) -> list[Meaning]:
    """Of several nodes, those spelt as in the question, and those whose label stands beside it."""
    before, after = (stems(" ".join(side)) for side in _beside(question, span))
    values, nodes = [m for m in meanings if not m.node], [m for m in meanings if m.node]
    nodes = [m for m in nodes if str(m.value).lower() == question[span].lower()] or nodes
    return ([m for m in nodes if stems(m.place) <= before | after] or nodes) + values


def _beside(question: Question, span: Span) -> tuple[list[str], list[str]]:
    words = question.words
    return words[max(span.first - 2, 0) : span.first], words[span.last + 1 : span.last + 2]


def _is_a_kind(phrase: str, meanings: list[Meaning]) -> bool:
    """Whether it is the plural of a name, as in "the most adverse reactions"."""
    is_plural = all(f"{each.value}s".lower() == phrase for each in meanings)
    return is_plural and all(each.node for each in meanings)


def _unlinked_names(tied: Linked, linked: list[Span], schema_stems: set[str]) -> list[Span]:
    """What is quoted, capitalised or strange, and is neither linked nor a word of the schema."""
    words, literals = tied.question.words, [each for each in tied.mentions if not each.item]
    quoted = [each.span for each in literals if each.kind == "quoted"]
    taken = {place for span in (*linked, *(m.span for m in literals)) for place in span.places}

    def is_strange(word: str) -> bool:
        """Whether it is neither English nor the schema's words run together."""
        is_known = dictionary.entries(word) or word in shipped().lexicon.words
        is_of_the_schema = any(len(each) > 2 and each in word for each in schema_stems)
        is_a_word = len(word) >= _SHORTEST_STRANGE and word.isascii() and word.isalpha()
        return is_a_word and not (is_known or is_of_the_schema)

    def is_a_name(place: int) -> bool:
        word = words[place]
        has_capital = word[0].isupper() and place > 0 and words[place - 1] not in ".?!:"
        is_plain = word.lower() in COMMON_WORDS or stems(word) <= schema_stems
        return (has_capital or is_strange(tied.words[place])) and not (is_plain or place in taken)

    runs = (list(run) for is_name, run in groupby(range(len(words)), is_a_name) if is_name)
    unlinked = [span for span in quoted if not any(map(span.overlaps, linked))]
    return sorted([*unlinked, *(Span(run[0], run[-1]) for run in runs)])


def _indexes(domain: Domain) -> Callable[[Vocabulary], tuple[SchemaLinker, set[str]]]:
    """For each vocabulary, the domain's linker of values and items, and the stems of its items."""

    @cache
    def build(vocabulary: Vocabulary) -> tuple[SchemaLinker, set[str]]:
        catalog = catalog_of(domain, vocabulary)
        words = (word for item in catalog.items for word in (item.name, *item.words))
        return SchemaLinker(catalog, shipped().lexicon), set(stems(" ".join(words)))

    return build
