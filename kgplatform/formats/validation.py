"""Checks a learning graph for cycles, and measures its foundations, components and depth."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import networkx as nx

from kgplatform.core.errors import InputError, Problem
from kgplatform.core.ordering import Needs, Order, cycles_in, needs_of
from kgplatform.core.requirements import NOTHING, OneOf, Requirement
from kgplatform.formats.builder import ParsedGraph
from kgplatform.formats.format import ReadOptions
from kgplatform.formats.inputs import find_inputs, save_mapping
from kgplatform.formats.relational.conversion import mapping_of

_CYCLES_NAMED_PER_COMPONENT = 25
_NAMES_SHOWN = 12


@dataclass(frozen=True)
class Validation:
    """The result of `kg validate`. The three measures are None unless it is a learning graph."""

    nodes: int
    edges: int
    foundations: int | None = None
    longest_chain: int | None = None
    components: int | None = None
    errors: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    mapping: dict[str, Any] | None = None

    def to_dict(self) -> dict[str, Any]:
        """Only related tables have the key `mapping`."""
        return {key: value for key, value in asdict(self).items() if key != "mapping" or value}


def validate_files(
    place: str | Path,
    options: ReadOptions | None = None,
    mapping_out: Path | None = None,
    *,
    overwrite: bool = False,
) -> Validation:
    try:
        found = find_inputs([place], mapped=bool(options and options.mapping))
    except InputError as error:
        return Validation(0, 0, errors=list(map(str, error.problems)))
    if len(found) > 1 and not mapping_out:
        return _merge([validate(each.read(options)) for each in found])
    graphs = [each.read(options) for each in found]
    if mapping_out and not any(parsed.errors for parsed in graphs):
        save_mapping(graphs, mapping_out, overwrite=overwrite)
    return replace(_merge(list(map(validate, graphs))), mapping=mapping_of(graphs[0]))


def validate(parsed: ParsedGraph) -> Validation:
    errors, warnings = list(parsed.errors), list(parsed.warnings)
    result = Validation(len(parsed.graph.nodes), len(parsed.graph.edges))
    if parsed.graph.is_learning_graph:
        course = _Curriculum(parsed)
        errors += course.cycles()
        warnings += [*course.repeated_labels(), *course.shape_warnings()]
        measures = course.foundations, course.longest_chain(), len(course.components)
        result = Validation(result.nodes, result.edges, *measures)
    return replace(result, errors=list(map(str, errors)), warnings=list(map(str, warnings)))


def _merge(validations: Sequence[Validation]) -> Validation:
    """Adds up the results for several graphs, and takes the longest chain of any."""

    def known(name: str) -> list[int]:
        return [value for each in validations if (value := getattr(each, name)) is not None]

    return Validation(
        nodes=sum(known("nodes")),
        edges=sum(known("edges")),
        foundations=sum(known("foundations")) if known("foundations") else None,
        longest_chain=max(known("longest_chain"), default=None),
        components=sum(known("components")) if known("components") else None,
        errors=[error for each in validations for error in each.errors],
        warnings=[warning for each in validations for warning in each.warnings],
    )


def load_warnings(parsed: ParsedGraph) -> list[str]:
    """Returns the warnings of a load. They include cycles, which do not stop it."""
    warnings = list(parsed.warnings)
    if parsed.graph.is_learning_graph:
        curriculum = _Curriculum(parsed)
        warnings += [*curriculum.cycles(), *curriculum.repeated_labels()]
    return list(map(str, warnings))


def _chain_below(requirement: Requirement, cycle: set[str], length: Mapping[str, float]) -> float:
    if isinstance(requirement, str):
        return 0 if requirement in cycle else length.get(requirement, math.inf)
    lengths = [_chain_below(part, cycle, length) for part in requirement.parts]
    return min(lengths) if isinstance(requirement, OneOf) else max(lengths, default=0)


class _Curriculum:
    def __init__(self, parsed: ParsedGraph) -> None:
        nodes, edges = parsed.graph.nodes, parsed.graph.edges
        self._path = parsed.node_places[0][0]
        self._names = dict(zip(nodes.ids, nodes.names, strict=True))
        self._lines = {i: line for i, (_, line) in zip(nodes.ids, parsed.node_places, strict=True)}
        self._graph: nx.DiGraph[str] = nx.DiGraph()
        self._graph.add_nodes_from(nodes.ids)
        for source, target, line in zip(
            edges.sources, edges.targets, parsed.edge_lines, strict=True
        ):
            self._graph.add_edge(source, target, line=line)
        self._edges = edges

    @cached_property
    def _needs(self) -> dict[str, Needs]:
        return needs_of(self._names, self._edges)

    @cached_property
    def _cycles(self) -> list[set[str]]:
        return [] if nx.is_directed_acyclic_graph(self._graph) else list(cycles_in(self._needs))

    @property
    def foundations(self) -> int:
        return sum(needs.before == NOTHING for needs in self._needs.values())

    @property
    def components(self) -> list[set[str]]:
        return sorted(nx.weakly_connected_components(self._graph), key=len, reverse=True)

    def longest_chain(self) -> int:
        """Counts the concepts on the longest chain that must be followed. A cycle's count once."""
        cycle_of = {concept: cycle for cycle in self._cycles for concept in cycle}
        length: dict[str, float] = {}
        for stage in Order(self._needs, cycle_of).stages():
            groups = {concept: cycle_of.get(concept, {concept}) for concept in stage}
            below = {
                concept: _chain_below(self._needs[concept].before, group, length)
                for concept, group in groups.items()
            }
            length |= {c: len(group) + max(below[m] for m in group) for c, group in groups.items()}
        return int(max(length.values()))

    def cycles(self) -> Iterator[Problem]:
        for concept in nx.nodes_with_selfloops(self._graph):
            line = self._graph.edges[concept, concept]["line"]
            message = (
                f"self-reference: {self._describe(concept)} depends on itself, which is a cycle."
            )
            yield Problem(self._path, line, f"{message} Remove that dependency.")
        for component in self._cycles:
            if len(component) > 1:
                yield from self._cycles_in(component)

    def repeated_labels(self) -> Iterator[Problem]:
        by_name = defaultdict(list)
        for concept, name in self._names.items():
            by_name[name.casefold()].append(concept)
        for first, *others in by_name.values():
            for other in others:
                message = (
                    f"{self._describe(other)} repeats the label of #{first} on line "
                    f"{self._lines[first]}. Questions about it will ask which is meant."
                )
                yield Problem(self._path, self._lines[other], message)

    def shape_warnings(self) -> Iterator[Problem]:
        if self.foundations < 2:
            message = f"has {self.foundations} foundation(s); a course usually has two or more."
            yield Problem(self._path, None, message)
        for component in self.components[1:]:
            members = self._in_file_order(component)
            message = f"not connected to the rest of the graph: {self._listed(members, ', ')}."
            yield Problem(self._path, self._lines[members[0]], message)

    def _cycles_in(self, component: set[str]) -> Iterator[Problem]:
        """Names the cycles of one strongly connected component.

        They can be exponentially many, so each is broken before the next is sought. The line given
        is that of the cycle's dependency on a later concept, which is the likeliest mistake.
        """
        members = self._in_file_order(component)
        rank = {concept: index for index, concept in enumerate(members)}
        edges = [(a, b) for a in members for b in self._graph.succ[a] if b in component and a != b]
        remaining = nx.DiGraph(edges)
        named = 0
        for concept, later in (edge for edge in edges if rank[edge[0]] < rank[edge[1]]):
            if not nx.has_path(remaining, later, concept):
                continue
            line = self._graph.edges[concept, later]["line"]
            if named == _CYCLES_NAMED_PER_COMPONENT:
                message = f"more cycles run through these {len(component)} concepts."
                yield Problem(self._path, line, f"{message} Break those above, then check again.")
                return
            cycle = self._listed([concept, *nx.shortest_path(remaining, later, concept)], " -> ")
            yield Problem(self._path, line, f"cycle: {cycle}. Remove one of these dependencies.")
            remaining.remove_edge(concept, later)
            named += 1

    def _in_file_order(self, concepts: set[str]) -> list[str]:
        return sorted(concepts, key=lambda c: (self._lines[c] or 0, len(c), c))

    def _describe(self, concept: str) -> str:
        return f"{self._names[concept]} (#{concept})"

    def _listed(self, concepts: Sequence[str], separator: str) -> str:
        more = [f"{len(concepts) - _NAMES_SHOWN} more"] if len(concepts) > _NAMES_SHOWN else []
        return separator.join([*map(self._describe, concepts[:_NAMES_SHOWN]), *more])
