"""The query and the gold for a structural recipe."""

from kgplatform.bench.cases import Gold
from kgplatform.bench.oracle import Oracle
from kgplatform.bench.suites.recipes import Link, Recipe
from kgplatform.plan.evidence import Cypher
from kgplatform.store.cypher.syntax import quoted

# A larger answer could not be checked by eye, and would be cut from a default reply.
LARGEST_GOLD = 500


def edge_pattern(link: Link, variable: str = "r") -> str:
    body = f"-[{variable}{f':{quoted(link.type)}' if link.type else ''}]-"
    return {"out": f"{body}>", "in": f"<{body}", "any": body}[link.direction]


def link_slots(oracle: Oracle, link: Link) -> dict[str, str]:
    scope = oracle.domain.scope
    return {"a": scope.node("a", link.near), "link": edge_pattern(link) + scope.node("n", link.far)}


def gold_query(oracle: Oracle, recipe: Recipe) -> Cypher:
    scope, link = oracle.domain.scope, recipe.links[0]
    slots = link_slots(oracle, link)
    anchors = dict(zip("ab", recipe.anchors, strict=False))
    limit = LARGEST_GOLD + 1
    match recipe.shape:
        case "absent_node":
            return oracle.query("named", name=recipe.word)
        case "absent_property":
            return oracle.query("details", key=recipe.word, **anchors)
        case "neighbours" if test := recipe.threshold:
            slots["where"] = f"WHERE n.{quoted(test.key)} {test.operator} $value"
            return oracle.query("neighbours", slots, value=test.value, **anchors)
        case "neighbours" | "absent_type":
            return oracle.query("neighbours", slots, **anchors)
        case "but_not" | "both":
            slots["not"] = "NOT " if recipe.shape == "but_not" else ""
            slots["second_edge"] = edge_pattern(recipe.links[1], "")
            return oracle.query("two_anchors", slots, **anchors)
        case "hops":
            *earlier, slots["link"] = (link_slots(oracle, each)["link"] for each in recipe.links)
            hops = (f"MATCH (m){hop} WITH DISTINCT a, n AS m" for hop in earlier)
            slots["earlier_hops"] = "\n".join(hops)
            return oracle.query("hops", slots, limit=limit, **anchors)
        case "edges_between":
            slots["test"] = scope.has_id("n", "$b")
            return oracle.query("edges", slots, limit=limit, **anchors)
        case "edges_except":
            slots["test"] = "type(r) <> $type"
            return oracle.query("edges", slots, type=recipe.word, limit=limit, **anchors)
        case "busiest":
            return oracle.query("busiest", slots)
        case "count_neighbours" | "count_edges" | "count_all_edges":
            slots["counted"] = "n" if recipe.shape == "count_neighbours" else "r"
            if not anchors:
                slots["is_a"] = f"{scope.id('a')} IS NOT NULL"
            return oracle.query("count", slots, **anchors)


def gold_of(oracle: Oracle, recipe: Recipe, cypher: Cypher) -> Gold | None:
    """None if the recipe makes a poor case: empty by accident, too large, or with two winners."""
    rows = oracle.rows(cypher)
    if recipe.shape.startswith("absent"):
        is_absent = all(value is None for row in rows for value in row.values())
        return Gold() if is_absent else None
    if recipe.shape.startswith("count"):
        return Gold(value=rows[0]["value"]) if rows[0]["value"] else None
    if not 0 < len(rows) <= (1 if recipe.shape == "busiest" else LARGEST_GOLD):
        return None
    if recipe.shape.startswith("edges"):
        return Gold(edges=tuple(sorted((r["source"], r["type"], r["target"]) for r in rows)))
    return Gold(nodes=tuple(sorted(row["id"] for row in rows)))
