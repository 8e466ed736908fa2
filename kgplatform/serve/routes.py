"""The routes of the HTTP API. Each calls `KnowledgeBase`, and none writes."""

from typing import Annotated, Any

from fastapi import APIRouter, Depends, Request

from kgplatform.plan.evidence import Node
from kgplatform.serve import limits, replies, requests
from kgplatform.serve.extras import extras_for
from kgplatform.serve.service import Service
from kgplatform.store.read.domain import Domain
from kgplatform.view import subgraphs
from kgplatform.view.drawing import Drawing
from kgplatform.view.namesakes import distinctions


async def _service(request: Request) -> Service:
    kb: Service = request.app.state.kb
    return kb


Kb = Annotated[Service, Depends(_service)]

router = APIRouter(
    prefix="/api",
    responses={"4XX": {"model": replies.Failure}, "5XX": {"model": replies.Failure}},
    generate_unique_id_function=lambda route: route.name,
)


@router.get("/domains", response_model=replies.Domains)
def domains(kb: Kb) -> Any:
    """The domains that are loaded."""
    return {"domains": kb.domains(), "model": kb.model_name}


@router.get("/domain", response_model=replies.DomainDetails)
def domain(kb: Kb, domain: limits.Name | None = None) -> Any:
    """A domain's size, categories, labels and relationship patterns."""

    def outline(stored: Domain) -> dict[str, Any]:
        record = stored.record
        shape = {"schema": record.schema, "properties": subgraphs.property_types(stored)}
        return record.summary() | {"categories": stored.categories} | shape

    return kb.read(domain, outline)


@router.get("/search", response_model=replies.Hits)
def search(
    kb: Kb, text: limits.Question, domain: limits.Name | None = None, k: limits.Hits = 10
) -> Any:
    """The k nearest nodes, an exact name first."""
    hits = kb.search(text, domain, k=k)
    nodes = [Node(hit["id"], hit["name"], hit["type"]) for hit in hits]
    hints = kb.read(domain, lambda stored: distinctions(stored, nodes))
    return {"nodes": [hit | {"hint": hints.get(hit["id"], "")} for hit in hits]}


@router.get("/node", response_model=replies.NodeDetails)
def node(kb: Kb, id: limits.Name, domain: limits.Name | None = None) -> Any:
    """A node's properties, neighbours and passages."""
    details = kb.read(domain, lambda stored: subgraphs.details(stored, id))
    return vars(details) | {"passages": kb.passages(id, domain)}


@router.post("/ask", response_model=replies.Answer, response_model_exclude_unset=True)
def ask(kb: Kb, body: requests.AskRequest) -> Any:
    """An answer, with the nodes, edges and Cypher that prove it."""
    asked = body.model_dump(include={"question", "domain", "limit", "previous"})
    if body.reading:
        answer = kb.ask_as_chosen(**asked, reading=body.reading)
    else:
        answer = kb.ask(**asked, retriever=body.retriever)
    reply = answer.to_dict() | ({"explained": answer.explain()} if body.explain else {})
    if body.extras:
        previous = body.previous.ids if body.previous else []
        reply["extras"] = kb.read(body.domain, lambda d: extras_for(d, answer, previous))
    return reply


@router.post("/plan", response_model=replies.StudyPlan)
def plan(kb: Kb, body: requests.PlanRequest) -> Any:
    """What is still to be learned for the goals, in study order."""
    return kb.plan(body.goals, body.domain, mastered=body.mastered).to_dict()


@router.post("/recommend", response_model=replies.Recommendation)
def recommend(kb: Kb, body: requests.RecommendRequest) -> Any:
    """The concepts to study next, best first."""
    return kb.recommend(**body.model_dump()).to_dict()


@router.post("/subgraph")
def subgraph(kb: Kb, body: requests.SubgraphRequest) -> Drawing:
    """Nodes and edges, laid out and coloured."""
    chosen = body.ids, body.around, body.edges
    return kb.read(body.domain, lambda d: subgraphs.select(d, *chosen, schema=body.of_schema))


@router.post("/cypher", response_model=replies.Table)
def cypher(kb: Kb, body: requests.CypherRequest) -> Any:
    """The rows of one read-only statement."""
    found = kb.match(body.query, body.domain, body.parameters, body.limit)
    return vars(found) | {"columns": found.rows.columns, "truncated": found.rows.truncated}
