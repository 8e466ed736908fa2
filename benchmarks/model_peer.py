"""neo4j-graphrag's Text2CypherRetriever, with its own prompt, on the built-in model."""

import time
from typing import Any

import neo4j

from kgplatform import Evidence, KnowledgeBase
from kgplatform.answer.answer import Answer, Usage
from kgplatform.core.schema import Schema
from kgplatform.core.settings import Settings
from kgplatform.models.local_backend import BRIEF_TOKENS
from kgplatform.runtime.llama.server import ModelServer
from kgplatform.runtime.llama.weights import weights_named
from kgplatform.runtime.managed import running_address
from kgplatform.store.read.tabulation import cell
from kgplatform.store.values import plain

NAME = "neo4j-graphrag"


def ask(kb: KnowledgeBase, question: str, domain: str) -> Answer:
    from neo4j_graphrag.exceptions import Text2CypherRetrievalError
    from neo4j_graphrag.llm import OpenAILLM
    from neo4j_graphrag.retrievers import Text2CypherRetriever

    if len(kb.domains()) > 1:
        raise SystemExit(f"{NAME} queries the whole database. Give it an empty KG_HOME.")
    settings, address = Settings.from_environment(), running_address(kb.server)
    with (
        ModelServer(weights_named("local", settings.cache), settings).turn() as endpoint,
        neo4j.GraphDatabase.driver(
            address.uri,
            auth=(address.username, address.password or ""),
            notifications_min_severity="OFF",
        ) as driver,
    ):
        sampling = {"temperature": 0, "max_tokens": BRIEF_TOKENS}
        model = OpenAILLM("local", sampling, base_url=endpoint.url, api_key=endpoint.key)
        retriever = Text2CypherRetriever(driver, model, _described(kb.schema(domain)))
        started = time.perf_counter()
        try:
            records = retriever.get_search_results(question).records
        except (Text2CypherRetrievalError, neo4j.exceptions.Neo4jError):
            evidence = Evidence(status="failed")
        else:
            rows = tuple(tuple(map(_cell, record)) for record in records)
            evidence = Evidence(status="not_found")
            evidence = Evidence(columns=tuple(records[0].keys()), rows=rows) if rows else evidence
    return Answer(question, evidence, NAME, Usage(seconds=time.perf_counter() - started))


def _cell(value: Any) -> Any:
    return value.get("name") if isinstance(value, neo4j.graph.Node) else cell(plain(value))


def _described(schema: Schema) -> str:
    """In its own format. Its reader of schemas needs APOC, and would show our bookkeeping too."""
    from neo4j_graphrag.schema import format_schema

    def listed(properties: Any) -> list[dict[str, str]]:
        return [{"property": key, "type": kind} for key, kind in properties.items()]

    structure = {
        "node_props": {n.name: listed({"name": "STRING", **n.properties}) for n in schema.labels},
        "rel_props": {p.type: listed(p.properties) for p in schema.patterns if p.properties},
        "relationships": [
            {"start": p.source, "type": p.type, "end": p.target} for p in schema.patterns
        ],
    }
    return str(format_schema(structure, is_enhanced=False))
