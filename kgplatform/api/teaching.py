"""Study plans, the next concept, and what authors want to know of a course."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from kgplatform.api.connection import Connection, several
from kgplatform.errors import UsageError
from kgplatform.store.domain import Domain

if TYPE_CHECKING:
    from kgplatform.teach.recommendation import Recommendation
    from kgplatform.teach.study_plan import StudyPlan


class Teaching(Connection):
    def plan(
        self,
        goals: str | Iterable[str],
        domain: str | None = None,
        *,
        mastered: str | Iterable[str] = (),
    ) -> "StudyPlan":
        """What is still to be learned for the goals, never a concept before its prerequisite.

        Give a concept by its name, or as `#id`. To master one is to master its prerequisites.
        """
        from kgplatform.teach.course import course_of
        from kgplatform.teach.naming import Resolver
        from kgplatform.teach.study_plan import study_plan

        goals, mastered = several(goals), several(mastered)
        if not goals:
            raise UsageError("A study plan needs a goal.")

        def work(stored: Domain) -> "StudyPlan":
            names = Resolver(stored)
            wanted, known = names.concepts(goals), names.concepts(mastered)
            return study_plan(stored.derived(course_of), wanted, known, names.notes)

        return self._catalog.read(self._chosen(domain), work)

    def recommend(
        self,
        domain: str | None = None,
        *,
        mastered: str | Iterable[str] = (),
        question: str | None = None,
        strategy: str = "hybrid",
        k: int = 5,
    ) -> "Recommendation":
        """Up to k concepts to study next, best first. List `mastered` with the latest last.

        "graph" and "hybrid" offer only what the student is ready for. "vector" and "rerank" go by
        meaning alone.
        """
        from kgplatform.teach.course import course_of
        from kgplatform.teach.naming import Resolver
        from kgplatform.teach.reading import DomainReader
        from kgplatform.teach.recommendation import recommend
        from kgplatform.teach.strategies import Student, strategy_named

        strategy_named(strategy)
        mastered, asked = several(mastered), (question or "").strip()

        def work(stored: Domain) -> "Recommendation":
            names = Resolver(stored)
            student = Student(stored.derived(course_of), names.concepts(mastered), asked)
            return recommend(student, DomainReader(stored), strategy, k, names.notes)

        return self._catalog.read(self._chosen(domain), work)
