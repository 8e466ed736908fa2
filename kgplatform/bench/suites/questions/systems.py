"""The systems under test: a built-in retriever, a user's function, or a file of predictions."""

import importlib
import runpy
import sys
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias, get_args

from kgplatform.bench.cases import Case
from kgplatform.bench.suites.base import Setup
from kgplatform.core.errors import BudgetError, KgError, ModelSetupError, ServerError, UsageError
from kgplatform.files.questions import SUFFIXES, Entry, read_entries
from kgplatform.files.text import stem_of, suffix_of
from kgplatform.plan.evidence import Edge, Evidence, Node, Status
from kgplatform.retrievers.context import Context
from kgplatform.retrievers.registry import AUTO, NONE, Retriever, retriever_named

OwnRetriever: TypeAlias = Callable[[str, Context], Any]


@dataclass(frozen=True)
class System:
    """`spec` finds the system again when a run is resumed. A function object has none."""

    name: str
    spec: str | None
    retriever_for: Callable[[Case], Retriever]
    built_in: bool = False
    needs_model: bool = False
    model_calls: int = 0


def systems_for(setup: Setup, with_baseline: bool) -> list[System]:
    """The systems that the user chose, or those of the run that is being resumed."""
    chosen: dict[str, System] = {}
    for each in map(_system, dict.fromkeys(setup.retrievers)):
        if chosen.setdefault(each.name, each) is not each:
            raise UsageError(f"Two retrievers are called '{each.name}'. Rename one of them.")
    if setup.resumed:
        specs = setup.resumed.manifest["specs"]
        if lost := [name for name in specs if name not in chosen and not specs[name]]:
            raise UsageError(f"To resume this run, pass its function '{lost[0]}' in `retrievers`.")
        return [chosen.get(name) or _system(spec) for name, spec in specs.items()]
    chosen = chosen or {AUTO: _system(AUTO)}
    if with_baseline and setup.settings.model:
        chosen.setdefault(NONE, _system(NONE))
    return list(chosen.values())


def _system(spec: str | Path | OwnRetriever) -> System:
    if callable(spec):
        retriever = _adapted(spec)
        return System(getattr(spec, "__name__", type(spec).__name__), None, lambda _: retriever)
    text = str(spec)
    if suffix_of(Path(text)) in SUFFIXES:
        return _predictions(Path(text))
    if ":" in text:
        place, _, name = text.rpartition(":")
        place = str(Path(place).resolve()) if place.endswith(".py") else place
        retriever = _adapted(_imported(place, name))
        return System(name, f"{place}:{name}", lambda _: retriever)
    ours = retriever_named(text)
    return System(text, text, lambda _: ours, True, ours.needs_model, ours.model_calls)


def _imported(place: str, name: str) -> OwnRetriever:
    is_file = place.endswith(".py")
    folder = str(Path(place).parent if is_file else Path.cwd())
    if folder not in sys.path:
        sys.path.append(folder)
    try:
        names = runpy.run_path(place) if is_file else vars(importlib.import_module(place))
    except Exception as error:
        raise KgError(f"Could not load {place}: {type(error).__name__}: {error}") from error
    if not callable(function := names.get(name)):
        raise UsageError(f"{place} has no function '{name}'. Write it as FILE.py:FUNCTION.")
    return function  # type: ignore[no-any-return]


def _adapted(function: OwnRetriever) -> Retriever:
    def retrieve(question: str, context: Context) -> Evidence:
        try:
            return _evidence(function(question, context), context)
        except (ServerError, BudgetError, ModelSetupError):
            raise
        except Exception as error:  # Their code may raise anything; it costs them that one case.
            return Evidence(status="failed", note=f"{type(error).__name__}: {error}")

    return Retriever("own", retrieve)


def _predictions(path: Path) -> System:
    missing = Evidence(status="failed", note=f"{path.name} has no prediction for this question.")
    by_id: dict[str, Entry] = {}
    by_question: dict[tuple[str, str], Entry] = {}
    for entry in read_entries(path):
        if case_id := entry.text("id"):
            by_id[case_id] = entry
        else:
            by_question[(entry.text("domain") or "").casefold(), entry.question] = entry

    def retriever_for(case: Case) -> Retriever:
        same_id = by_id.get(case.id)
        # Generated ids are the same for every seed, so a question beside the id must agree.
        is_same = same_id and same_id.text("question", "query") in (None, case.question)
        entry = (
            (same_id if is_same else None)
            or by_question.get((case.domain.casefold(), case.question))
            or by_question.get(("", case.question))
        )
        return _adapted(lambda *_: missing if entry is None else entry.fields)

    return System(stem_of(path), str(path.resolve()), retriever_for)


def _evidence(result: Any, context: Context) -> Evidence:
    """Convert a user's result: evidence, an answer's fields, a value, or nodes and edges."""
    if isinstance(result, Evidence):
        return result
    if isinstance(result, int | float):
        return Evidence(value=result)
    if not isinstance(result, Mapping):
        elements = [result] if isinstance(result, str) else list([] if result is None else result)
        result = {
            "nodes": [each for each in elements if not _is_edge(each)],
            "edges": [each for each in elements if _is_edge(each)],
        }
    listed = _listed(result.get("ids") or result.get("nodes") or result.get("items"))
    nodes = {node.id: node for node in (_node(each, context) for each in listed)}
    if result.get("nodes") and isinstance(items := result.get("items"), list):
        # In an answer of ours, `nodes` also holds the far ends of the proof.
        nodes = {node.id: node for node in nodes.values() if node.name in items}
    triples = [_triple(each, context) for each in result.get("edges") or []]
    ends = {end.id: end for source, _, target in triples for end in (source, target)}
    value, rows = result.get("value"), tuple(map(tuple, result.get("rows") or ()))
    if len(widths := set(map(len, rows))) > 1:
        raise ValueError("the rows are not all of one length")
    if not isinstance(value, int | float) and rows != ((value,),):
        value = None if value in (None, "") else float(value)
    status: Any = result.get("status") or (
        "answered" if nodes or triples or rows or value is not None else "not_found"
    )
    if status not in get_args(Status):
        raise ValueError(f"the status '{status}' is not one of {', '.join(get_args(Status))}")
    return Evidence(
        status=status,
        nodes=tuple(nodes.values()),
        edges=tuple(dict.fromkeys(Edge(a.id, kind, b.id) for a, kind, b in triples)),
        supporting=tuple(end for end in ends.values() if end.id not in nodes),
        value=value,
        columns=("",) * max(widths, default=0),
        rows=rows,
    )


def _listed(cell: Any) -> Iterable[Any]:
    return filter(None, cell.split("|")) if isinstance(cell, str) else cell or []


def _is_edge(element: object) -> bool:
    return isinstance(element, Edge | tuple | list) or (
        isinstance(element, Mapping) and "source" in element
    )


def _triple(edge: Any, context: Context) -> tuple[Node, str, Node]:
    fields = vars(edge) if isinstance(edge, Edge) else edge
    if isinstance(fields, Mapping):
        fields = fields["source"], fields["type"], fields["target"]
    source, edge_type, target = fields
    return _node(source, context), str(edge_type), _node(target, context)


def _node(reference: Any, context: Context) -> Node:
    """The node with this id or name. An unknown one is kept, and counts as a hallucination."""
    if isinstance(reference, Node):
        return reference
    text = str(
        reference.get("id", reference.get("name")) if isinstance(reference, Mapping) else reference
    )
    node = context.stored.nodes.get(text)
    return node or next(iter(context.find(text)), Node(text, text, "Unknown"))
