"""One page on a class: the course coloured by mastery, the gaps, and each student's next steps."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from kgplatform.core.phrases import counted
from kgplatform.course.course import Course
from kgplatform.plan.evidence import Evidence
from kgplatform.view import page
from kgplatform.view.drawing import draw

_UNMARKED = "No marks"
# From the highest share of the class down. The colours differ in lightness too.
_BANDS = {
    "Mastered by 90% or more": (0.9, "#1f6fc5"),
    "By 70% to 89%": (0.7, "#8fbfe8"),
    "By 40% to 69%": (0.4, "#f2b13c"),
    "By under 40%": (0.0, "#cf3a2d"),
    _UNMARKED: (-1.0, "#c3c9d1"),
}


def class_page(
    title: str,
    course: Course,
    mastery: Mapping[str, float],
    gaps: Sequence[Mapping[str, object]],
    students: Sequence[Mapping[str, object]],
) -> str:
    """`gaps` and `students` are the rows of the report's two tables."""
    bands = {
        concept: next(name for name, (low, _) in _BANDS.items() if mastery.get(concept, -1) >= low)
        for concept in course.concepts
    }
    # If the course is too large to draw whole, the concepts with marks are kept.
    nodes = sorted(course.concepts.values(), key=lambda node: node.id not in mastery)
    pairs = ((concept, other) for concept, named in course.named.items() for other in named)
    drawing = draw(nodes, course.edges(pairs), bands, _BANDS)
    groups = tuple(replace(group, colour=_BANDS[group.name][1]) for group in drawing.groups)
    facts = {
        concept: {"Mastered by": f"{round(share * len(students)):,} of {len(students):,}"}
        for concept, share in mastery.items()
    }
    return page.standalone(
        f"{title}: {counted(len(students), 'student')}",
        replace(
            drawing, shows="domain", groups=groups, alternatives=course.alternatives(drawing.edges)
        ),
        facts,
        "",
        Evidence(),
        template="class.html",
        gaps=gaps,
        students=students,
    )
