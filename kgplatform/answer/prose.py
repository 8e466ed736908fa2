"""Has a model write an answer from numbered facts, and checks what it cites."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from kgplatform.core.errors import ModelError
from kgplatform.models.session import Session, list_of
from kgplatform.retrievers.facts import Element, FactList

_CITATION = re.compile(r"\[(\d{1,9}(?:\s*,\s*\d{1,9})*)\]")
_WRITE = (
    "Answer the question from the numbered facts alone, in a few flowing sentences, the main "
    "point first. After each claim cite its facts like [1]. If the facts contradict the question, "
    "say so. If they do not answer it, reply NONE."
)
_VALIDATE = (
    "For each numbered sentence of the answer, give the number of a fact that supports it, or 0 if "
    'none does, in order: {"support": [...]}'
)
_OUTLINE = (
    "Outline an answer to the question from the numbered facts: the key points, strongest first, "
    "each with its fact's number. Do not write the answer itself."
)


@dataclass(frozen=True)
class Citation:
    """A [number] in an answer, with the fact that it cites. If not `retrieved`, it was made up."""

    number: int
    retrieved: bool
    element: Element = None
    fact: str = ""


@dataclass(frozen=True)
class Prose:
    """`text` is None if the model found no answer in the evidence."""

    text: str | None
    citations: tuple[Citation, ...] = ()
    steps: tuple[str, ...] = ()


@dataclass(frozen=True)
class ProseTask:
    """What a model is to write from. `coach` is the model that outlines, if it is another."""

    question: str
    facts: FactList
    reasoning: str
    model: Session
    coach: Session | None

    @property
    def prompt(self) -> str:
        reasoning = f"\n\nReasoning so far:\n{self.reasoning}" if self.reasoning else ""
        return f"{self.facts.text}\n\nQuestion: {self.question}{reasoning}"


def write(method: str, task: ProseTask) -> Prose:
    """Have the model write by one of `METHODS`, and check each citation against the facts."""
    text, steps = METHODS[method](task)
    if _declines(text):
        return Prose(None, steps=steps)
    facts = dict(enumerate(task.facts.elements, start=1))
    citations = tuple(Citation(n, n in facts, *facts.get(n, (None, ""))) for n in cited(text))
    if invented := [f"[{each.number}]" for each in citations if not each.retrieved]:
        text += f"\nWarning: {', '.join(invented)} cites nothing that was retrieved."
    return Prose(text, citations, steps)


def _direct(task: ProseTask) -> tuple[str, tuple[str, ...]]:
    return task.model.text(_WRITE, task.prompt), ()


def _refined(task: ProseTask) -> tuple[str, tuple[str, ...]]:
    """Write a draft, check it and revise it. The revision is kept only if it is better."""
    draft = task.model.text(_WRITE, task.prompt)
    if _declines(draft):
        return draft, ()
    try:
        faults, support = _unsupported(draft, task)
        if not faults:
            return draft, ("Every claim of the draft was traced to a fact.",)
        findings = "\n".join(faults)
        request = f"Draft:\n{draft}\n\nNo fact supports these; correct or drop them:\n{findings}"
        revision = task.model.text(_WRITE, f"{task.prompt}\n\n{request}")
        new_faults, new_support = ([], 0) if _declines(revision) else _unsupported(revision, task)
    except ModelError as error:
        return draft, (f"The draft was kept, unchecked: {error}",)
    if len(new_faults) < len(faults) and new_support >= support:
        step = f"Refined: unsupported claims went from {len(faults)} to {len(new_faults)}."
        return revision, (step,)
    return draft, (f"The draft was kept, as its revision was no better. Unsupported: {findings}",)


def _outlined(task: ProseTask, outliner: Session) -> tuple[str, tuple[str, ...]]:
    outline = outliner.text(_OUTLINE, task.prompt)
    text = task.model.text(_WRITE, f"{task.prompt}\n\nFollow this outline:\n{outline}")
    return text, (f"Outline by {outliner.model.name}: {outline}",)


def _unsupported(text: str, task: ProseTask) -> tuple[list[str], int]:
    """The sentences that trace to no fact, and how many distinct facts the others rest on."""
    sentences = [each for each in re.split(r"(?<=[.!?\]])\s+(?=[A-Z])|\n+", text) if each.strip()]
    listed = "\n".join(f"Sentence {n}: {each}" for n, each in enumerate(sentences, start=1))
    fields = {"support": list_of("integer")}
    support = task.model.structured(_VALIDATE, f"{task.facts.text}\n\n{listed}", fields)["support"]
    real = range(1, len(task.facts.elements) + 1)
    traced = {
        index: support[index]
        for index, sentence in enumerate(sentences[: len(support)])
        if support[index] in real and all(number in real for number in cited(sentence))
    }
    untraced = [sentence for index, sentence in enumerate(sentences) if index not in traced]
    return untraced, len(set(traced.values()))


def cited(text: str, prompt: str = "") -> list[int]:
    """List the numbers that the text cites. An interval repeated from the prompt is no citation.

    >>> cited("On [0, 4] it holds [2][1, 2].", "Is f continuous on [0, 4]?")
    [2, 1]
    """
    groups = (m[1] for m in _CITATION.finditer(text) if not ("," in m[0] and m[0] in prompt))
    return list(dict.fromkeys(int(number) for group in groups for number in group.split(",")))


def _declines(text: str) -> bool:
    return text.strip(" .*").upper() == "NONE" or text.startswith("NONE")


METHODS: dict[str, Callable[[ProseTask], tuple[str, tuple[str, ...]]]] = {
    "direct": _direct,
    "refine": _refined,
    "self": lambda task: _outlined(task, task.model),
    "coach": lambda task: _outlined(task, task.coach or task.model),
}
# The outlines are for benchmarks only: they made small models worse in the study they come from.
FOR_USERS = ("direct", "refine")
