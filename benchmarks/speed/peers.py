"""The other side of each comparison. It imports no kgplatform, so that it runs in any environment.

A loader gets folders of clean CSV files, one for each label and type. Reading them is not timed.
"""

import asyncio
import csv
import json
import os
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import neo4j

BATCH = 10_000
URI, LOGIN = os.environ["PEER_URI"], ("neo4j", os.environ["PEER_PASSWORD"])


def tables(folder: Path, kind: str) -> Iterator[tuple[str, list[dict[str, str]]]]:
    for path in sorted(folder.glob(f"{kind}-*.csv")):
        with path.open(encoding="utf-8", newline="") as file:
            yield path.stem.partition("-")[2], list(csv.DictReader(file))


def index(driver: neo4j.Driver, label: str) -> None:
    driver.execute_query(f"CREATE CONSTRAINT IF NOT EXISTS FOR (n:{label}) REQUIRE n.key IS UNIQUE")


def load_csv(driver: neo4j.Driver, folder: Path) -> Callable[[], object]:
    index(driver, "ByCsv")
    bodies = {
        "nodes": "MERGE (n:ByCsv {{key: row.key}}) SET n:`{}`, n += row",
        "edges": "MATCH (a:ByCsv {{key: row.source}}), (b:ByCsv {{key: row.target}}) "
        "MERGE (a)-[:`{}`]->(b)",
    }

    def load() -> None:
        with driver.session() as session:
            for kind, body in bodies.items():
                for path in sorted(folder.glob(f"{kind}-*.csv")):
                    session.run(
                        "LOAD CSV WITH HEADERS FROM $url AS row CALL (row) { "
                        f"{body.format(path.stem.partition('-')[2])} "
                        f"}} IN TRANSACTIONS OF {BATCH} ROWS",
                        url=Path("/", folder.name, path.name).as_uri(),
                    ).consume()

    return load


def py2neo_bulk(driver: neo4j.Driver, folder: Path) -> Callable[[], object]:
    from py2neo import Graph, bulk

    index(driver, "ByBulk")
    graph, key = Graph(URI, auth=LOGIN), ("ByBulk", "key")
    nodes = list(tables(folder, "nodes"))
    edges: list[tuple[str, list[Any]]] = [
        (t, [(r["source"], {}, r["target"]) for r in rows]) for t, rows in tables(folder, "edges")
    ]

    def load() -> None:
        for label, rows in nodes:
            for start in range(0, len(rows), BATCH):
                bulk.merge_nodes(graph.auto(), rows[start : start + BATCH], key, labels={label})
        for edge_type, triples in edges:
            for start in range(0, len(triples), BATCH):
                batch = triples[start : start + BATCH]
                bulk.merge_relationships(graph.auto(), batch, edge_type, key, key)

    return load


def graphrag_writer(driver: neo4j.Driver, folder: Path) -> Callable[[], object]:
    from neo4j_graphrag.components import kg_writer, types

    graph = types.Neo4jGraph(
        nodes=[
            types.Neo4jNode(id=row["key"], label=label, properties=row)
            for label, rows in tables(folder, "nodes")
            for row in rows
        ],
        relationships=[
            types.Neo4jRelationship(start_node_id=r["source"], end_node_id=r["target"], type=kind)
            for kind, rows in tables(folder, "edges")
            for r in rows
        ],
    )
    writer = kg_writer.Neo4jWriter(driver)

    def load() -> None:
        if (result := asyncio.run(writer.run(graph))).status != "SUCCESS":
            sys.exit(str(result))

    return load


def vector_retriever(driver: neo4j.Driver, index_name: str, vectors: str, ratio: str) -> list[Any]:
    """For each vector, the seconds and the ids. It asks the index for `ratio` times ten."""
    from neo4j_graphrag.retrievers import VectorRetriever

    retriever, found = VectorRetriever(driver, index_name, return_properties=["id"]), []
    for vector in json.loads(Path(vectors).read_bytes()):
        started = time.perf_counter()
        result = retriever.get_search_results(vector, top_k=10, effective_search_ratio=int(ratio))
        found.append((time.perf_counter() - started, [r["node"]["id"] for r in result.records]))
    return found


def main(work: str, *arguments: str) -> Any:
    with neo4j.GraphDatabase.driver(URI, auth=LOGIN, notifications_min_severity="OFF") as driver:
        if work == "vector_retriever":
            return vector_retriever(driver, *arguments)
        loader = {each.__name__: each for each in (load_csv, py2neo_bulk, graphrag_writer)}[work]
        loads = [loader(driver, Path(folder)) for folder in arguments]
        started = time.perf_counter()
        for load in loads:
            load()
        return time.perf_counter() - started


if __name__ == "__main__":
    print(json.dumps(main(*sys.argv[1:])))
