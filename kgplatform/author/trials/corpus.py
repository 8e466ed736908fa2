"""Writes the trials as prose, so that retrieval from text has the same facts as the graph."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from kgplatform.author.trials.concepts import CATEGORIES, ConceptGraph, TrialConcept
from kgplatform.author.trials.graph import common_events
from kgplatform.author.trials.records import Trial

_MARKUP = re.compile(r"[\\`*_\[\]<]|&(?=#?\w+;)|^[#>=~|+-]|#$")
_BULLET = re.compile(r"(?:[*+-]|\d+\.) ")


def write_corpus(
    folder: Path, trials: Sequence[Trial], concepts: ConceptGraph, order: Sequence[TrialConcept]
) -> None:
    """A page for each trial, and one for each of the other categories."""
    folder.mkdir()
    of_trial = {min(concept.trials): concept for concept in order if concept.category == "TRIAL"}
    pages = {t.id: _trial_page(t, of_trial[t.id], concepts) for t in trials}
    for code, (name, _) in CATEGORIES.items():
        if code != "TRIAL" and (members := [c for c in order if c.category == code]):
            pages[name.lower().replace(" ", "-")] = _category_page(name, members, concepts)
    for name, paragraphs in pages.items():
        text = "\n\n".join(filter(None, paragraphs))
        (folder / f"{name}.md").write_text(f"{text}\n", encoding="utf-8", newline="\n")


def _trial_page(trial: Trial, concept: TrialConcept, concepts: ConceptGraph) -> Iterator[str]:
    yield f"# {_escaped(concept.label)}"
    yield _escaped(trial.title)
    design = _words(f"{'/'.join(trial.phases)} {trial.type} study").replace("phase", "phase ")
    needs = concepts.needs(concept)

    def named(*categories: str) -> str:
        return _listed(needed.label for needed in needs if needed.category in categories)

    yield _sentences(
        (f"{trial.id} is {'an' if design[0] in 'aeiou' else 'a'} {{}}.", design),
        ("Its sponsor is {}.", trial.sponsor.rstrip(".")),
        ("Its status is {}.", _words(trial.status)),
        ("Its start date is {}.", trial.start),
        ("Its completion date is {}.", trial.completion),
        ("Its enrollment is {}.", "" if trial.enrollment is None else f"{trial.enrollment:,}"),
        ("It studies {}.", named("FOUND")),
        ("It tests {}.", named("DRUG", "PATH")),
        ("It combines {}.", named("COMBO")),
        ("It enrolls {}.", named("SPEC")),
    )
    yield from _section("Summary", trial.summary)
    given = (": ".join([each.name, *each.description[:1]]) for each in trial.interventions)
    yield from _section("Interventions", [f"- {each}" for each in given])
    yield from _section("Primary outcomes", [f"- {outcome}" for outcome in trial.outcomes])
    ages = [f"Minimum age: {trial.youngest}."] * bool(trial.youngest)
    ages += [f"Maximum age: {trial.oldest}."] * bool(trial.oldest)
    yield from _section("Eligibility", [*ages, *trial.criteria])
    events = (f"- {e.term}: {e.affected:,} of {e.at_risk:,}" for e in common_events(trial))
    yield from _section("Commonest adverse events, in all arms together", list(events))
    yield f"Source: <https://clinicaltrials.gov/study/{trial.id}>"


def _category_page(
    name: str, members: Sequence[TrialConcept], concepts: ConceptGraph
) -> Iterator[str]:
    yield f"# {name}"
    for concept in members:
        needs = _listed(needed.label for needed in concepts.needs(concept))
        link = {"COMBO": "It combines {}.", "COMPL": "It is reported by {}."}
        yield f"## {_escaped(concept.label)}"
        yield _sentences(
            ("{}", f"{concept.label} is {concept.summary[0].lower()}{concept.summary[1:]}"),
            (link.get(concept.category, "It comes under {}."), needs),
            ("Its trials: {}.", _listed(sorted(concept.trials)) * (concept.category != "COMPL")),
        )


def _section(heading: str, lines: Sequence[str]) -> Iterator[str]:
    if lines:
        yield f"## {heading}"
    for line in lines:
        bullet = _BULLET.match(line)
        yield f"- {_escaped(line[bullet.end() :])}" if bullet else _escaped(line)


def _sentences(*sentences: tuple[str, str]) -> str:
    """Fill each sentence's blank with its value, and leave out those that have no value."""
    return _escaped(" ".join(form.format(value) for form, value in sentences if value))


def _listed(names: Iterable[str]) -> str:
    return "; ".join(names)  # Names hold commas and "and".


def _words(constant: str) -> str:
    return " ".join(constant.lower().replace("_", " ").split())


def _escaped(text: str) -> str:
    r"""
    >>> print(_escaped("# BMI <30, *not* [x](y)"))
    \# BMI \<30, \*not\* \[x\](y)
    """
    return _MARKUP.sub(r"\\\g<0>", text)
