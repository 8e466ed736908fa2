"""The routes of the HTTP API. Each calls `KnowledgeBase`, and none writes."""

from typing import Annotated, Any

from fastapi import APIRouter, Depends, Request

from kgplatform.serve import limits, replies, requests
from kgplatform.serve.service import Service
from kgplatform.store.read.domain import Domain
from kgplatform.view import subgraphs
from kgplatform.view.drawing import Drawing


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
        return record.summary() | {"categories": stored.categories, "schema": record.schema}

    return kb.read(domain, outline)


@router.get("/search", response_model=replies.Hits)
def search(
    kb: Kb, text: limits.Question, domain: limits.Name | None = None, k: limits.Hits = 10
) -> Any:
    """The k nearest nodes, an exact name first."""
    return {"nodes": kb.search(text, domain, k=k)}


@router.get("/node", response_model=replies.NodeDetails)
def node(kb: Kb, id: limits.Name, domain: limits.Name | None = None) -> Any:
    """A node's properties, neighbours and passages."""
    details = kb.read(domain, lambda stored: subgraphs.details(stored, id))
    return vars(details) | {"passages": kb.passages(id, domain)}


@router.post("/ask", response_model=replies.Answer, response_model_exclude_unset=True)
def ask(kb: Kb, body: requests.AskRequest) -> Any:
    """An answer, with the nodes, edges and Cypher that prove it."""
    answer = kb.ask(**body.model_dump(exclude={"explain"}))
    return answer.to_dict() | ({"explained": answer.explain()} if body.explain else {})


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
