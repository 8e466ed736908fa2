"""Prints one domain as it is stored, for tests/released: python scripts/freeze_store.py DOMAIN"""

import json
import sys
from pathlib import Path
from typing import Any

import neo4j

from kgplatform import KnowledgeBase

NODES = """MATCH (n) WHERE (n:KgDomain AND n.name IN $names) OR n.domain IN $names
    OR EXISTS { (n)-[:WINDOW_OF]->({domain: $names[0]}) } RETURN n"""
EDGES = "MATCH (a)-[r]->() WHERE elementId(a) IN $elements RETURN r"
INDEXES = "SHOW INDEXES YIELD labelsOrTypes, createStatement WHERE labelsOrTypes[0] IN $copies"


def compact(value: Any) -> Any:
    is_vector = isinstance(value, list) and value and isinstance(value[0], float)
    return [round(part, 3) for part in value] if is_vector else value


def frozen(driver: neo4j.Driver, domain: str) -> dict[str, Any]:
    nodes = [r["n"] for r in driver.execute_query(NODES, names=[domain, f"{domain}/extracted"])[0]]
    places = {node.element_id: place for place, node in enumerate(nodes)}
    copies = list({label for node in nodes for label in node.labels if label.startswith("Kg_")})
    return {
        "domain": domain,
        "indexes": [r["createStatement"] for r in driver.execute_query(INDEXES, copies=copies)[0]],
        "nodes": [
            {"labels": sorted(n.labels), "properties": {k: compact(v) for k, v in n.items()}}
            for n in nodes
        ],
        "edges": [
            {
                "source": places[edge.start_node.element_id],
                "type": edge.type,
                "target": places[edge.end_node.element_id],
                "properties": dict(edge),
            }
            for (edge,) in driver.execute_query(EDGES, elements=list(places))[0]
        ],
    }


if __name__ == "__main__":
    status = KnowledgeBase().server.start()
    login = (status.username, str(status.password))
    with neo4j.GraphDatabase.driver(str(status.uri), auth=login) as opened:
        text = json.dumps(frozen(opened, sys.argv[1]), separators=(",", ":"))
    print(text.replace(f"{Path.cwd()}/", ""))
