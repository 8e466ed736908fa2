"""Study plans, the next concept, and what authors want to know of a course."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from kgplatform.api.connection import Connection, PathLike, several
from kgplatform.errors import InputError, UsageError
from kgplatform.limits import require_short
from kgplatform.store.corpus import Corpus
from kgplatform.store.domain import Domain

if TYPE_CHECKING:
    from kgplatform.retrieve.rendering import Facts
    from kgplatform.teach.analysis import Analysis
    from kgplatform.teach.changes import Changes
    from kgplatform.teach.naming import Resolver
    from kgplatform.teach.recommendation import Recommendation
    from kgplatform.teach.study_plan import StudyPlan


class Teaching(Connection):
    def plan(
        self,
        goals: str | Iterable[str],
        domain: str | None = None,
        *,
        mastered: str | Iterable[str] = (),
        mastered_file: PathLike | None = None,
    ) -> "StudyPlan":
        """What is still to be learned for the goals, never a concept before its prerequisite.

        Give a concept by its name, or as `#id`. To master one is to master its prerequisites.
        """
        from kgplatform.teach.course import course_of
        from kgplatform.teach.naming import Resolver
        from kgplatform.teach.study_plan import study_plan

        if not (goals := several(goals)):
            raise UsageError("A study plan needs a goal.")
        known = _mastered(mastered, mastered_file)

        def work(stored: Domain) -> "StudyPlan":
            names = Resolver(stored)
            course = stored.derived(course_of)
            return study_plan(course, names.concepts(goals), known(names), names.notes)

        return self._catalog.read(self._chosen(domain), work)

    def recommend(
        self,
        domain: str | None = None,
        *,
        mastered: str | Iterable[str] = (),
        mastered_file: PathLike | None = None,
        question: str | None = None,
        strategy: str = "hybrid",
        k: int = 5,
        tutor: bool = True,
    ) -> "Recommendation":
        """Up to k concepts to study next, best first. List `mastered` with the latest last.

        "graph" and "hybrid" offer only what the student is ready for. "vector" and "rerank" go by
        meaning alone. If a model is set, it adds a tutoring reply unless `tutor` is false.
        """
        from kgplatform.teach.course import course_of
        from kgplatform.teach.naming import Resolver
        from kgplatform.teach.reading import DomainReader
        from kgplatform.teach.recommendation import recommend
        from kgplatform.teach.strategies import Student, strategy_named
        from kgplatform.teach.tutor import facts_for, with_reply

        strategy_named(strategy)
        require_short(question or "")
        known, asked = _mastered(mastered, mastered_file), (question or "").strip()
        model = self._model("A tutoring reply") if tutor and self._settings.model.name else None

        def work(stored: Domain) -> "tuple[Recommendation, Facts | None]":
            names = Resolver(stored)
            student = Student(stored.derived(course_of), known(names), asked)
            found = recommend(student, DomainReader(stored), strategy, k, names.notes)
            return found, facts_for(found, stored) if model and found.suggestions else None

        found, facts = self._catalog.read(self._chosen(domain), work)
        return with_reply(found, asked, facts, model) if facts and model else found

    def analyze(self, domain: str | None = None, *, top: int = 10) -> "Analysis":
        """A course's weak points. `top` is how many bottlenecks and hubs to name."""
        from kgplatform.teach.analysis import analyze
        from kgplatform.teach.course import course_of
        from kgplatform.teach.early_use import early_uses

        if top < 1:
            raise UsageError("top must be 1 or more.")

        def work(stored: Domain) -> "Analysis":
            course = stored.derived(course_of)
            return analyze(course, top, early_uses(course, stored.derived(Corpus).chunks))

        return self._catalog.read(self._chosen(domain), work)

    def diff(self, path: PathLike, domain: str | None = None) -> "Changes":
        """What loading a file would change in a domain; by default, in the one of its name."""
        from kgplatform.ingest import quality, sources
        from kgplatform.teach.changes import changes_between, loaded_graph

        source, *others = sources.find_sources([Path(path)])
        if others:
            raise UsageError(f"{path} holds {len(others) + 1} domains. Give the files of one.")
        reading = source.read()
        if reading.errors:
            raise InputError(reading.errors)
        if domain is None and self._catalog.find(source.name):
            domain = source.name
        name, old = self._catalog.read(self._chosen(domain), lambda d: (d.name, loaded_graph(d)))
        return changes_between(old, reading.graph, name, quality.load_warnings(reading))


def _mastered(
    given: str | Iterable[str], file: PathLike | None
) -> Callable[["Resolver"], list[str]]:
    """Reads the file at once, so that a bad one starts no server. Names are resolved later."""
    texts = several(given)
    if file is None:
        return lambda names: names.concepts(texts)
    from kgplatform.teach.mastered_file import read_mastered

    path = Path(file).expanduser()
    lines = read_mastered(path)
    return lambda names: [*names.concepts_in(lines, path), *names.concepts(texts)]
