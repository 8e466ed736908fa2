"""Turns a sketch about a student's position or a course's book into its plan."""

from kgplatform.language.reader import literals
from kgplatform.language.reader.sketch import Sketch
from kgplatform.language.reader.values import UnreadError, Values
from kgplatform.plan import Anchor, Plan, study


def study_plan(sketch: Sketch, values: Values) -> Plan:
    def named(role: str) -> tuple[Anchor, ...]:
        spans = (span for each, span in sketch.roles if each == role)
        return tuple(dict.fromkeys(values.one(values.nodes(s, sketch.root.label)) for s in spans))

    goals, known, missed = map(named, ("goal", "known", "missed"))
    if len({*goals, *known, *missed}) < len(goals + known + missed):
        raise UnreadError("it says two things of one concept")
    student, form = study.Student(known, missed), sketch.form.removeprefix("count-")
    asked: study.Study
    match form, goals, missed:
        case "left", (_, *_), _:
            asked = study.Remaining(goals, student)
        case "ready", (_, *_), _:
            return Plan(study.Ready(goals, student), "exists")
        case "skip", (_, *_), (_, *_):
            return Plan(study.Reachable(goals, student), "exists")
        case "next", _, _:
            asked = study.Startable(student)
        case "blocked", _, (_, *_):
            asked = study.Blocked(student)
        case "taught", (concept,), _:
            asked = study.Taught(concept)
        case "covers", _, _ if len(sketch.roles) == 1:
            words = values.words(sketch.roles[0][1])
            number = literals.number(words)
            asked = study.Covered(number if isinstance(number, int) else words)
        case _:
            raise UnreadError("it is not clear which concepts it is about")
    return Plan(asked, "count" if form != sketch.form else "elements")
