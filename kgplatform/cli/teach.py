"""Commands for students, teachers and authors."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from kgplatform.cli import options
from kgplatform.cli.connection import knowledge_base
from kgplatform.cli.course_reports import print_analysis, print_changes, print_class
from kgplatform.cli.output import print_json, print_usage, say, shown, warn
from kgplatform.core.errors import KgError, UsageError
from kgplatform.teach.marks import PASS_MARK

Mastered = Annotated[
    list[str] | None, Option(help="A concept known, with its prerequisites. Repeatable.")
]
MasteredFile = Annotated[Path | None, Option(help="One name a line, a table, or a ticked plan.")]
PassMark = Annotated[float, Option(metavar="PERCENT", help="The lowest mark that is mastery.")]
Student = Annotated[str | None, Option(help="Whose marks to take from the file.")]


def plan(
    goals: Annotated[list[str], Argument(help="The concepts to reach, by name or as #id.")],
    domain: options.Domain = None,
    mastered: Mastered = None,
    mastered_file: MasteredFile = None,
    pass_mark: PassMark = PASS_MARK,
    student: Student = None,
    max_credits: Annotated[
        float | None, Option(metavar="NUMBER", help="Plan terms of at most this many credits.")
    ] = None,
    format: Annotated[
        Literal["text", "markdown", "csv", "mermaid"] | None,
        Option(metavar="FORMAT", help="text, markdown, csv or mermaid. By default --out decides."),
    ] = None,
    out: Annotated[Path | None, Option(help="Write the plan to this file.")] = None,
    force: options.Force = False,
    as_json: options.Json = False,
) -> None:
    """List what is still to be learned for some goals, in stages."""
    if as_json and format and not out:
        raise UsageError("--json and --format both ask for stdout. Drop one, or add --out.")
    result = knowledge_base().plan(
        goals,
        domain,
        mastered=mastered or (),
        mastered_file=mastered_file,
        pass_mark=pass_mark,
        student=student,
        max_credits=max_credits,
    )
    if out:
        result.save(out, format, overwrite=force)
        say(f"Wrote {out}", err=True)
    if as_json:
        print_json(result.to_dict())
    elif not out:
        say(result.render(format or "text").removesuffix("\n"))
    if as_json or out or format in ("csv", "mermaid"):
        for note in result.notes:
            say(note, err=True)


def recommend(
    domain: options.Domain = None,
    mastered: Mastered = None,
    mastered_file: MasteredFile = None,
    pass_mark: PassMark = PASS_MARK,
    student: Student = None,
    question: Annotated[
        str | None, Option("-q", "--question", help="What the student asked.")
    ] = None,
    strategy: Annotated[
        Literal["hybrid", "graph", "vector", "rerank"],
        Option(metavar="NAME", help="hybrid or graph (only ready concepts), vector or rerank."),
    ] = "hybrid",
    k: Annotated[int, options.count("-k", help="The most concepts to list.")] = 5,
    model: options.Model = None,
    no_tutor: Annotated[bool, options.llm("--no-tutor", help="Add no tutoring reply.")] = False,
    as_json: options.Json = False,
) -> None:
    """Recommend what a student should study next, and say why."""
    result = knowledge_base(model).recommend(
        domain,
        mastered=mastered or (),
        mastered_file=mastered_file,
        pass_mark=pass_mark,
        student=student,
        question=question,
        strategy=strategy,
        k=k,
        tutor=not no_tutor,
    )
    if as_json:
        print_json(result.to_dict())
        return
    for rank, suggestion in enumerate(result.suggestions, start=1):
        say(f"{rank}. {suggestion.name}", bold=True)
        say(f"   {suggestion.reason}")
    for note in result.notes:
        say(note, dim=True)
    if result.reply:
        say(f"\n{result.reply}")
        for citation in result.citations:
            say(f"[{citation.number}] {' '.join(citation.fact.split())}", dim=True)
    print_usage(result.usage)


def class_(
    file: Annotated[Path, Argument(help="A grade book, as CSV or xlsx.")],
    domain: options.Domain = None,
    pass_mark: PassMark = PASS_MARK,
    out: Annotated[Path | None, Option(help="Write a .csv table or an .html page.")] = None,
    top: Annotated[int, options.count(help="The most gaps to print.")] = 10,
    force: options.Force = False,
    as_json: options.Json = False,
) -> None:
    """Give each student's next concepts, and where the class is stuck."""
    if out and out.resolve() == file.resolve():
        raise UsageError("--out would replace the grade book. Name another file.")
    report = knowledge_base().class_report(file, domain, pass_mark=pass_mark)
    warn(report.notes)
    if out:
        report.save(out, overwrite=force)
        say(f"Wrote {out}", err=True)
    if as_json:
        print_json(report.to_dict())
    elif not out:
        print_class(report, top)


def analyze(
    name: options.OptionalDomainArgument = None,
    domain: options.Domain = None,
    top: Annotated[int, options.count(help="The most rows in each table.")] = 10,
    as_json: options.Json = False,
) -> None:
    """Find a course's bottlenecks, orphans, redundant edges and concepts used too early."""
    analysis = knowledge_base().analyze(name or domain, top=top)
    if as_json:
        print_json(analysis.to_dict())
    else:
        print_analysis(analysis, top)


def diff(
    path: options.Place,
    domain: options.Domain = None,
    name_key: options.NameKey = None,
    mapping: options.MappingFile = None,
    exit_code: Annotated[bool, Option("--exit-code", help="Exit 1 if they differ.")] = False,
    as_json: options.Json = False,
) -> None:
    """Show what loading a file would change, and change nothing."""
    changes = knowledge_base().diff(path, domain, name_key=name_key, mapping=mapping)
    warn(changes.warnings)
    if as_json:
        print_json(changes.to_dict())
    else:
        print_changes(changes)
    if exit_code and len(changes):
        raise KgError(f"{shown(path)} differs from {changes.domain}.")
