"""The Cypher query for a structural question, and the gold that its rows give."""

from kgplatform.bench.cases import Gold
from kgplatform.bench.gold import GoldQueries
from kgplatform.bench.suites.structural.spec import QuestionSpec, SchemaLink
from kgplatform.plan.evidence import Cypher
from kgplatform.store.cypher.syntax import quoted

# A larger answer could not be checked by eye, and would be cut from a default reply.
LARGEST_GOLD = 500


def edge_pattern(link: SchemaLink, variable: str = "r") -> str:
    body = f"-[{variable}{f':{quoted(link.type)}' if link.type else ''}]-"
    return {"out": f"{body}>", "in": f"<{body}", "any": body}[link.direction]


def link_slots(queries: GoldQueries, link: SchemaLink) -> dict[str, str]:
    scope = queries.domain.scope
    return {"a": scope.node("a", link.near), "link": edge_pattern(link) + scope.node("n", link.far)}


def gold_query(queries: GoldQueries, spec: QuestionSpec) -> Cypher:
    scope, link = queries.domain.scope, spec.links[0]
    slots = link_slots(queries, link)
    anchors = dict(zip("ab", spec.anchors, strict=False))
    limit = LARGEST_GOLD + 1
    match spec.shape:
        case "absent_node":
            return queries.query("named", name=spec.word)
        case "absent_property":
            return queries.query("details", key=spec.word, **anchors)
        case "neighbours" if test := spec.threshold:
            slots["where"] = f"WHERE n.{quoted(test.key)} {test.operator} $value"
            return queries.query("neighbours", slots, value=test.value, **anchors)
        case "neighbours" | "absent_type":
            return queries.query("neighbours", slots, **anchors)
        case "but_not" | "both":
            slots["not"] = "NOT " if spec.shape == "but_not" else ""
            slots["second_edge"] = edge_pattern(spec.links[1], "")
            return queries.query("two_anchors", slots, **anchors)
        case "hops":
            *earlier, slots["link"] = (link_slots(queries, each)["link"] for each in spec.links)
            hops = (f"MATCH (m){hop} WITH DISTINCT a, n AS m" for hop in earlier)
            slots["earlier_hops"] = "\n".join(hops)
            return queries.query("hops", slots, limit=limit, **anchors)
        case "edges_between":
            slots["test"] = scope.has_id("n", "$b")
            return queries.query("edges", slots, limit=limit, **anchors)
        case "edges_except":
            slots["test"] = "type(r) <> $type"
            return queries.query("edges", slots, type=spec.word, limit=limit, **anchors)
        case "busiest":
            return queries.query("busiest", slots)
        case "count_neighbours" | "count_edges" | "count_all_edges":
            slots["counted"] = "n" if spec.shape == "count_neighbours" else "r"
            if not anchors:
                slots["is_a"] = f"{scope.id('a')} IS NOT NULL"
            return queries.query("count", slots, **anchors)


def gold_of(queries: GoldQueries, spec: QuestionSpec, cypher: Cypher) -> Gold | None:
    """Run the query. Returns None if the answer is empty by accident, too large, or a tie."""
    rows = queries.rows(cypher)
    if spec.shape.startswith("absent"):
        is_absent = all(value is None for row in rows for value in row.values())
        return Gold() if is_absent else None
    if spec.shape.startswith("count"):
        return Gold(value=rows[0]["value"]) if rows[0]["value"] else None
    if not 0 < len(rows) <= (1 if spec.shape == "busiest" else LARGEST_GOLD):
        return None
    if spec.shape.startswith("edges"):
        return Gold(edges=tuple(sorted((r["source"], r["type"], r["target"]) for r in rows)))
    return Gold(nodes=tuple(sorted(row["id"] for row in rows)))
