"""Makes a run of answers that some other system recorded as prose."""

from pathlib import Path

from kgplatform.bench.cases import Case
from kgplatform.bench.metrics.formulas import paper_price
from kgplatform.bench.outcomes import Outcome
from kgplatform.bench.question_files import case_of, with_unique_id
from kgplatform.bench.runs import Run
from kgplatform.core.errors import InputError
from kgplatform.files.questions import Entry, files_in, read_entries
from kgplatform.files.text import stem_of

SUITE = "recorded"
NOT_LIKE_FOR_LIKE = (
    "These scores are of a model's prose, which token F1 penalises for every extra word. "
    "kgplatform's own retrievers are scored on bare names, so the two are not like for like."
)


def import_recorded(root: Path, path: Path) -> Run:
    cases: dict[str, Case] = {}
    outcomes: dict[tuple[str, str], Outcome] = {}
    for entry in (entry for file in files_in(path) for entry in read_entries(file)):
        case, system = case_of(entry, "recorded"), entry.text("system") or stem_of(entry.path)
        # Files may reuse an id for another question or another gold; each answer keeps its own.
        if (system, case.id) in outcomes or cases.get(case.id, case) != case:
            case = with_unique_id(case, entry, cases)
        cases[case.id] = case
        outcomes[system, case.id] = _outcome(entry, system, case)
    if not outcomes:
        raise InputError.at(path, None, "holds no recorded answers.")
    systems = list(dict.fromkeys(system for system, _ in outcomes))
    manifest = {"suite": SUITE, "retrievers": systems, "source": str(path), "finished": True}
    run = Run.create(root, manifest, list(cases.values()))
    run.append(outcomes.values())
    return run


def _outcome(entry: Entry, system: str, case: Case) -> Outcome:
    if not {"predictedanswer", "answer"} & entry.fields.keys():
        raise entry.error('has no recorded answer. Add "predicted_answer": "...".')
    text = entry.text("predictedanswer", "answer")
    prompt, completion, total = (
        _count(entry, key) for key in ("prompttokens", "completiontokens", "totaltokens")
    )
    return Outcome(
        retriever=system,
        case=case.id,
        status="failed" if text is None else "answered",
        text=text or "",
        model_tokens=total,
        cost_usd=None if prompt is None or completion is None else paper_price(prompt, completion),
    )


def _count(entry: Entry, key: str) -> int | None:
    text = entry.text(key)
    if text is not None and not text.isdecimal():
        raise entry.error(f"'{text}' is not a number of tokens. Correct it, or leave it out.")
    return None if text is None else int(text)
