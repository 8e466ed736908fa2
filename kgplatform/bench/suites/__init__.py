"""Generates questions, with their gold, for a loaded domain; and the studies, by suite."""

from kgplatform.bench.studies import Study


def studies() -> dict[str, Study]:
    from kgplatform.bench.suites import extraction, next_concept

    return {"next-concept": next_concept.STUDY, "extraction": extraction.STUDY}
