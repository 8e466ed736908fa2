"""Says what tells nodes of one name apart."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from kgplatform.core.graph import CATEGORY, CATEGORY_NAME, DEPENDS_ON
from kgplatform.plan.evidence import Node
from kgplatform.store.read import elements
from kgplatform.store.read.domain import Domain

_MOST_FACTS = 2
_LONGEST_FACT = 60


def distinctions(domain: Domain, nodes: Iterable[Node]) -> dict[str, str]:
    """A few words for each node that shares its name with another of these, by its id."""
    by_name = defaultdict(list)
    for node in nodes:
        by_name[node.name.casefold()].append(node)
    found = {}
    for namesakes in (each for each in by_name.values() if len(each) > 1):
        facts = {node.id: _facts(domain, node) for node in namesakes}
        holders = Counter(fact for each in facts.values() for fact in each)
        for node_id, own in facts.items():
            telling = [fact for fact in own if holders[fact] < len(namesakes)]
            found[node_id] = " · ".join([*telling[:_MOST_FACTS], f"#{node_id}"])
    return found


def _facts(domain: Domain, node: Node) -> list[str]:
    """What is known of a node, with what a person is likeliest to recognise first."""
    properties = elements.properties(domain, [node.id]).get(node.id, {})
    code = properties.pop(CATEGORY, None)
    category = properties.pop(CATEGORY_NAME, code)
    relations = sorted(elements.relations(domain, node.id, 1), key=lambda each: each.total)
    facts = [
        node.type,
        *([] if category is None else [str(category)]),
        *(_neighbour(relation) for relation in relations if relation.nodes),
        *(f"{key}: {value}" for key, value in properties.items()),
    ]
    return [fact if len(fact) <= _LONGEST_FACT else f"{fact[:_LONGEST_FACT]}…" for fact in facts]


def _neighbour(relation: elements.Relation) -> str:
    name, verb = relation.nodes[0].name, relation.type.lower().replace("_", " ")
    if relation.type == DEPENDS_ON and not relation.outgoing:
        return f"needed for {name}"
    if verb.startswith("has "):
        return f"{verb[4:]}: {name}" if relation.outgoing else f"{verb[4:]} of {name}"
    return f"{verb} {name}" if relation.outgoing else f"{name} {verb} it"
