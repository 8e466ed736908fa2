"""Builds plans from a tagged question about a learning graph.

The classifier only picks the frame. Depth, counting and negation are read from the tags by rule,
so that none of them can be outvoted.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from kgplatform.language.learning_plans import (
    CONCEPTS,
    DEPENDENCIES,
    DEPENDENTS,
    FOUNDATIONS,
    LEAVES,
    PREREQUISITES,
    in_category,
)
from kgplatform.language.planner.course_tags import IN_CATEGORY, frame_tags
from kgplatform.language.planner.frames import classifier
from kgplatform.plan import Anchor, Difference, Intersection, Path, Plan, Relation, Top, Union, Walk
from kgplatform.plan.tree import NodeSet, Selection

_NEGATIONS = {"NOT", "EXCEPT", "LACKS", "WITHOUT", "NOTHING"}
_RELATIONS = {
    *("NEED", "NEEDED", "UNLOCK", "UNLOCKED", "PREREQUISITE", "DEPENDENT", "ANCESTOR"),
    *("DESCENDANT", "BEFORE", "AFTER", "BLOCKED", "MUST", "FORWARD", "BACK", "FOUNDATION"),
}
_IMPLIES_DEEP = {"WHOLE", "EVERYTHING", "ANCESTOR", "DESCENDANT", "BLOCKED", "CHAIN"}
_AROUND_A_CATEGORY = {"CATEGORY", "IN", "UNDER", "OF", "FROM", "AS", "TO", "COME", "THINGS"}
_COMBINATIONS: dict[str, type[Intersection | Union | Difference]] = {
    "shared": Intersection,
    "either": Union,
    "first_only": Difference,
}
_WHOLE_GRAPH: dict[str, NodeSet] = {
    "foundations": FOUNDATIONS,
    "leaves": LEAVES,
    "concepts": CONCEPTS,
}


@dataclass(frozen=True)
class Reading:
    chance: float
    plan: Plan
    otherwise: Plan | None = None

    @property
    def is_a_set(self) -> bool:
        return self.plan.returns != "exists" and not isinstance(self.plan.select, Path)


def readings(tags: list[str], anchors: Sequence[Anchor], category: Any) -> list[Reading]:
    """The plans that the question may mean, the likeliest first; none if it is not structural."""
    if "WHY" in tags or ("COMPARE" in tags and "PREREQUISITE" not in tags):
        return []
    question = _Question(tags, anchors, category)
    ranked = classifier(len(anchors)).ranked(question.frame_tags())
    ranked = [(chance, frame) for chance, frame in ranked if question.allows(frame)]
    total = sum(chance for chance, _ in ranked)
    shares = [(chance / total, frame) for chance, frame in ranked[:3] if chance > 0.1 * total]
    found = (question.reading(chance, frame) for chance, frame in shares)
    return [reading for reading in found if reading]


class _Question:
    def __init__(self, tags: list[str], anchors: Sequence[Anchor], category: Any) -> None:
        self._anchors, self._category = anchors, category
        self._tags = tags = list(tags)
        self._outside = False
        if category is not None:
            self._fold_category()
        if len(anchors) == 1 and "SKIP" in tags and category is not None and "BLOCKED" not in tags:
            tags[tags.index("SKIP")] = "WITHOUT" if "IF" in tags else "EXCEPT"
        if len(anchors) == 2 and tags[-2:] in (["B", "LACKS"], ["LACKS", "."]):
            tags[tags.index("LACKS")] = "NOT"
        negating = _NEGATIONS - {"WITHOUT"} if "BLOCKED" in tags else _NEGATIONS
        self._negations = [tag for tag in tags if tag in negating]

    def _fold_category(self) -> None:
        """Makes one tag of "in the category C". A negation just before it is the category's."""
        tags = self._tags
        start = end = tags.index(IN_CATEGORY)
        while start and tags[start - 1] in _AROUND_A_CATEGORY:
            if tags[start - 1] in ("OF", "TO") and _RELATIONS & set(tags[start - 2 : start - 1]):
                break
            start -= 1
        end += tags[end + 1 : end + 2] == ["CATEGORY"]
        lead = [i for i in range(start) if tags[i] not in ("BE", "THAT", "DO", "HAVE")][-1:]
        if lead and tags[lead[0]] in ("NOT", "EXCEPT"):
            self._outside, start = True, lead[0]
        tags[start : end + 1] = [IN_CATEGORY]

    def allows(self, frame: str) -> bool:
        """Some words settle the kind of question, whatever the examples suggest."""
        tags = set(self._tags)
        asks_which = bool(tags & {"WHAT", "COUNT", "WHERE", "HOW"}) or (
            "ASK" in tags and "IF" not in tags
        )
        if frame == "other":
            return True
        if len(self._anchors) == 1:
            return asks_which or self._tags[:2] not in (["BE", "A"], ["DO", "A"])
        if len(self._anchors) == 2 and "SHORTEST" in tags:
            return frame == "path"
        if len(self._anchors) == 2 and "SHARED" in tags and not self._negations:
            return frame.startswith("shared")
        if frame.startswith(("shared", "either")) and not self._negations:
            is_either = "A OR" in " ".join(self._tags)
            return "BOTH" not in tags if frame.startswith("either") else not is_either
        if frame.endswith(("before_second", "before_first")):
            return "WHAT" not in tags
        return frame.startswith("first_only") == bool(self._negations) or not self._anchors

    def frame_tags(self) -> list[str]:
        tags = self._tags
        if len(self._anchors) == 1 and self._negations:
            needs = not _RELATIONS & set(tags)  # "Without A" and "independent of A" say it all.
            plain = {"LACKS": "NEED" if needs else "HAVE", "WITHOUT": "NEED" if needs else "HAVE"}
            tags = [plain.get(tag, tag) for tag in tags if tag not in ("NOT", "EXCEPT")]
        return frame_tags(tags)

    def reading(self, chance: float, frame: str) -> Reading | None:
        tags, anchors = self._tags, self._anchors
        if "MOST" in tags and not frame.startswith("most"):
            return None
        if len(anchors) == 2:
            return self._of_two(chance, frame, *anchors)
        if frame == "describe":
            is_plain = self._category is None and not self._negations and "COUNT" not in tags
            return Reading(chance, Plan(anchors[0], "details")) if is_plain else None
        selection = self._of_one(frame, anchors[0]) if anchors else self._of_none(frame)
        return Reading(chance, self._plan(selection)) if selection else None

    def _of_none(self, frame: str) -> Selection | None:
        tags = set(self._tags)
        if frame.startswith("most") and "MOST" in tags and not self._negations:
            step = DEPENDENTS if frame == "most_dependents" else PREREQUISITES
            return None if "DEEP" in tags else Top(self._narrowed(CONCEPTS), step)
        if frame == "edges" and self._category is None and not self._negations:
            return DEPENDENCIES
        if frame == "concepts":
            is_plain = not (self._negations or tags & (_RELATIONS | {"CATEGORY", "SHARED"}))
            names_them = tags & {"THINGS", "EVERYTHING", IN_CATEGORY}
            return self._narrowed(CONCEPTS) if is_plain and names_them else None
        says_so = self._negations or tags & {"FOUNDATION", "LEAF", "START", "FIRST"}
        if frame not in _WHOLE_GRAPH or not says_so or "EXCEPT" in tags:
            return None
        if self._negations and not tags & (_RELATIONS - {"FOUNDATION"} | {"NOTHING", "WITHOUT"}):
            return None  # "Which concepts are not foundations?"
        return self._narrowed(_WHOLE_GRAPH[frame])

    def _of_one(self, frame: str, anchor: Anchor) -> Selection | None:
        if frame == "other" or not _RELATIONS & set(self.frame_tags()) | self._hints():
            return None
        step = PREREQUISITES if frame == "prerequisites" else DEPENDENTS
        walk = Walk(anchor, step, self._depth(self._usual_depth()))
        if not self._negations:
            return None if self._is_only() else self._narrowed(walk)
        if len(self._negations) > 1 or self._outside or "NOTHING" in self._negations:
            return None
        if self._category is None:
            tags = frame_tags(self._tags)
            after = tags[tags.index(self._negations[0]) + 1 :]
            said = _RELATIONS & set(tags[: len(tags) - len(after)])
            if said or self._negations == ["EXCEPT"]:
                return None
        return Difference(self._narrowed(CONCEPTS), walk)

    def _of_two(self, chance: float, frame: str, first: Anchor, second: Anchor) -> Reading | None:
        kind, _, way = frame.rpartition("_")
        if len(self._negations) != (kind == "first_only"):
            return None
        if kind in _COMBINATIONS:
            step, depth = PREREQUISITES if way == "prerequisites" else DEPENDENTS, self._depth(1)
            both = _COMBINATIONS[kind](Walk(first, step, depth), Walk(second, step, depth))
            return Reading(chance, self._plan(self._narrowed(both)))
        if self._category is not None or frame == "other":
            return None
        if frame == "relation":
            return Reading(chance, Plan(Relation(first, second, PREREQUISITES)))
        is_yes_or_no = self._tags[0] in ("BE", "DO") and not {"WHAT", "ASK"} & set(self._tags)
        if frame == "path" and is_yes_or_no and "SHORTEST" not in self._tags:
            return Reading(chance, Plan(Path(first, second, DEPENDENTS), "exists"))
        if frame == "path":  # It runs from the foundation to the goal, whichever is named first.
            there, back = Path(first, second, DEPENDENTS), Path(second, first, DEPENDENTS)
            return Reading(chance, self._plan(there), self._plan(back))
        if "COUNT" in self._tags or not _RELATIONS & set(self._tags):
            return None
        earlier, later = (first, second) if frame == "first_before_second" else (second, first)
        if self._depth(None) == 1:
            return Reading(
                chance, Plan(Intersection(earlier, Walk(later, PREREQUISITES)), "exists")
            )
        return Reading(chance, Plan(Path(later, earlier, PREREQUISITES), "exists"))

    def _hints(self) -> set[str]:
        return {"UNDER", "CAN", "GOAL", "FIRST"} & set(self._tags)

    def _is_only(self) -> bool:
        """What needs only A is a narrower question than what needs A."""
        tags = " ".join(self._tags)
        return "ONLY A" in tags or "ONLY NEED" in tags or "ONLY PREREQUISITE" in tags

    def _usual_depth(self) -> int | None:
        """What a learner needs, or will unlock, goes all the way. What a concept needs does not."""
        tags = set(self._tags)
        if "AFTER" in tags or self._negations:
            return None if {"LACKS", "WITHOUT"} & tags and "PREREQUISITE" not in tags else 1
        return None if "EVERY" in tags or ("BEFORE" in tags and tags & {"I", "MUST"}) else 1

    def _depth(self, usual: int | None) -> int | None:
        tags = self._tags
        said = " ".join(tags)
        if "DEEP" in tags and ("DIRECT" not in tags or "AND" in tags or "OR" in tags):
            return None
        if "DIRECT" in tags or any(f"RIGHT {tag}" in said for tag in ("BEFORE", "AFTER", "NEED")):
            return 1
        implied = _IMPLIES_DEEP - ({"EVERYTHING", "WHOLE"} if self._category is not None else set())
        return None if implied & set(tags) else usual

    def _narrowed(self, nodes: NodeSet) -> NodeSet:
        if self._category is None:
            return nodes
        members = in_category(self._category)
        if self._outside:
            return Difference(nodes, members)
        return members if nodes == CONCEPTS else Intersection(nodes, members)

    def _plan(self, selection: Selection) -> Plan:
        return Plan(selection, "count" if "COUNT" in self._tags else "elements")
