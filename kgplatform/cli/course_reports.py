"""Prints what `kg class`, `kg analyze` and `kg diff` found."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from kgplatform.cli.output import print_table, say

if TYPE_CHECKING:
    from kgplatform.plan.evidence import Node
    from kgplatform.teach.analysis import Analysis
    from kgplatform.teach.changes import Changes, EdgeChange
    from kgplatform.teach.class_report import ClassReport


_NAMES_IN_A_CELL = 3


def print_class(report: "ClassReport", top: int) -> None:
    def few(names: Sequence[str]) -> str:
        more = len(names) - _NAMES_IN_A_CELL
        return "; ".join([*names[:_NAMES_IN_A_CELL], *[f"{more:,} more"] * (more > 0)])

    rows = ([s.name, len(s.mastered), few(s.gaps), few(s.next)] for s in report.students)
    print_table(["Student", "Mastered", "Stuck on", "Next"], rows)
    say(f"\nWhere the class is stuck{'' if report.stuck else ': nowhere'}", bold=True)
    if gaps := [[g.name, g.students, g.leads_to, few(g.who)] for g in report.stuck[:top]]:
        print_table(["Concept", "Students", "Leads to", "Who"], gaps)
    if len(report.stuck) > top:
        say(f"... and {len(report.stuck) - top:,} more: raise --top, or use --json.", dim=True)


def print_analysis(found: "Analysis", top: int) -> None:
    def section(title: str, columns: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
        say(f"\n{title}{'' if rows else ': none'}", bold=True)
        if rows:
            print_table(columns, rows[:top])
        if len(rows) > top:
            say(f"... and {len(rows) - top:,} more: raise --top, or use --json.", dim=True)

    say(
        f"Concepts: {found.concepts:,}, edges: {found.edges:,}, "
        f"foundations: {len(found.foundations):,}, needed by no other: {len(found.dead_ends):,}"
    )
    section(
        "Bottlenecks",
        ["Concept", "Needs", "Blocks"],
        [[each.concept.name, each.needs, each.blocks] for each in found.bottlenecks],
    )
    hubs = [[hub.concept.name, hub.dependents] for hub in found.hubs]
    section("Hubs", ["Concept", "Direct dependents"], hubs)
    section("Orphans", ["Concept", "Id"], [[node.name, node.id] for node in found.orphans])
    for title, groups in (("Islands", found.islands), ("Cycles", found.cycles)):
        section(title, ["Size", "Concepts"], [[len(g), _names(g[:top], ", ")] for g in groups])
    section(
        "Redundant edges",
        ["Concept", "Need not list", "As it needs it through"],
        [
            [each.concept.name, each.prerequisite.name, _names(each.through, " > ")]
            for each in found.redundant_edges
        ],
    )
    if found.early_uses is None:
        say("\nTo find concepts used before a prerequisite, add the chapters with `kg ingest`.")
    else:
        section(
            "Used before a prerequisite",
            ["Concept", "Used from", "Passages", "Prerequisite", "Introduced in"],
            [
                [u.concept.name, u.used_in, u.passages, u.prerequisite.name, u.introduced_in]
                for u in found.early_uses
            ],
        )
        for title, nodes in (("No definition", found.undefined), ("No chapter", found.untaught)):
            section(title, ["Concept", "Id"], [[node.name, node.id] for node in nodes or ()])
        terms = [[term] for term in found.unmatched_terms or ()]
        section("Glossary entries that match no concept", ["Term"], terms)
    say("\nCategories", bold=True)
    print_table(
        ["Category", "Concepts", "Percent", ""],
        (
            [each.name, each.concepts, f"{100 * each.share:.1f}", "oversized" * each.oversized]
            for each in found.categories
        ),
    )


def print_changes(changes: "Changes") -> None:
    renumbered = [change for change in changes.changed if change.fields.keys() == {"id"}]
    for node in changes.removed:
        say(f"- {node.name} (#{node.id})", fg="red")
    for node in changes.added:
        say(f"+ {node.name} (#{node.id})", fg="green")
    for change in changes.changed:
        if change.fields.keys() != {"id"}:
            fields = (f"{key} {old!r} -> {new!r}" for key, (old, new) in change.fields.items())
            say(f"~ {change.node.name} (#{change.node.id}): {', '.join(fields)}", fg="yellow")
    if renumbered:
        first = renumbered[0]
        example = "{}, from #{} to #{}".format(first.node.name, *first.fields["id"])
        say(f"~ Only the id differs for {len(renumbered):,}, such as {example}.", fg="yellow")
    for edge in changes.removed_edges:
        say(f"- {_edge(edge)}", fg="red")
    for edge in changes.added_edges:
        say(f"+ {_edge(edge)}", fg="green")
    if not len(changes):
        say(f"The file matches {changes.domain}.")
        return
    say(
        f"Against {changes.domain}. Nodes: {len(changes.added):,} added, "
        f"{len(changes.removed):,} removed, {len(changes.changed):,} changed. "
        f"Edges: {len(changes.added_edges):,} added, {len(changes.removed_edges):,} removed."
    )


def _names(nodes: Iterable["Node"], separator: str) -> str:
    return separator.join(node.name for node in nodes)


def _edge(edge: "EdgeChange") -> str:
    properties = f" {edge.properties}" if edge.properties else ""
    return f"{edge.source.name} -[{edge.type}{properties}]-> {edge.target.name}"
