"""A saved run of any suite: a folder with a manifest, the cases, and a line for each task."""

import json
import platform
import secrets
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import UTC, datetime
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from typing import Any, Protocol, TypeVar

from kgplatform.bench.cases import Case
from kgplatform.bench.question_files import read_cases, write_cases
from kgplatform.bench.settings import RunSettings
from kgplatform.core.errors import InputError, KgError
from kgplatform.core.privacy import OWNER_ONLY, private_folder
from kgplatform.core.rows import Rows

T = TypeVar("T")

FORMAT_VERSION = 1

_MANIFEST, _CASES, _OUTCOMES = "manifest.json", "cases.jsonl", "outcomes.jsonl"


class Record(Protocol):
    """What one task saves, as a line of JSON."""

    def to_dict(self) -> dict[str, Any]: ...


class Run:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.id = folder.name
        try:
            self.manifest: dict[str, Any] = json.loads((folder / _MANIFEST).read_bytes())
        except ValueError as error:
            raise InputError.at(folder / _MANIFEST, None, f"is damaged: {error}") from error
        if self.manifest["format_version"] > FORMAT_VERSION:
            raise KgError(f"The run {self.id} is from a newer kgplatform. Upgrade to read it.")

    @classmethod
    def create(cls, root: Path, manifest: Mapping[str, Any], cases: Sequence[Case]) -> "Run":
        now = datetime.now(UTC)
        folder = private_folder(root) / f"{now:%Y%m%d-%H%M%S}-{secrets.token_hex(2)}"
        folder.mkdir(mode=OWNER_ONLY)
        write_cases(folder / _CASES, cases)
        (folder / _OUTCOMES).touch()
        versions = {name: version(name) for name in ("kgplatform", "neo4j")}
        versions = {"python": platform.python_version(), **versions, **manifest.get("versions", {})}
        fields = {"format_version": FORMAT_VERSION, "started": now.isoformat(), **manifest}
        _write_manifest(folder, fields | {"questions": len(cases), "versions": versions})
        return cls(folder)

    @cached_property
    def cases(self) -> list[Case]:
        return read_cases(self.folder / _CASES)

    @property
    def settings(self) -> RunSettings:
        return RunSettings(**self.manifest.get("settings", {}))

    def update_manifest(self, **fields: Any) -> None:
        self.manifest |= fields
        _write_manifest(self.folder, self.manifest)

    def records(self, parse: Callable[[dict[str, Any]], T]) -> list[T]:
        path, records = self.folder / _OUTCOMES, []
        # A kill can leave half a line at the end; that task counts as not done.
        for number, line in enumerate(path.read_bytes().split(b"\n")[:-1], start=1):
            try:
                records.append(parse(json.loads(line)))
            except (ValueError, TypeError, KeyError) as error:
                raise InputError.at(path, number, "is damaged. Delete it, and resume.") from error
        return records

    def append(self, records: Iterable[Record]) -> None:
        """Write each record as it arrives, after dropping any half line at the end."""
        with (self.folder / _OUTCOMES).open("r+b") as file:
            file.truncate(file.seek(file.read().rfind(b"\n") + 1))
            for record in records:
                file.write(json.dumps(record.to_dict(), default=str).encode() + b"\n")
                file.flush()


def list_runs(root: Path) -> Rows:
    columns = ["suite", "retrievers", "questions", "finished"]
    rows = ({"run": run.id} | {c: run.manifest[c] for c in columns} for run in _oldest_first(root))
    return Rows(rows, ["run", *columns])


def _oldest_first(root: Path) -> list[Run]:
    runs = [Run(manifest.parent) for manifest in root.glob(f"*/{_MANIFEST}")]
    return sorted(runs, key=lambda run: str(run.manifest["started"]))


def find_run(root: Path, reference: str | Path | None) -> Run:
    """A run by its id or its folder, or else the latest."""
    if reference in (None, "latest"):
        if runs := _oldest_first(root):
            return runs[-1]
        raise KgError("There are no saved runs. Make one with `kg bench`.")
    for folder in (root / str(reference), Path(str(reference))):
        if (folder / _MANIFEST).is_file():
            return Run(folder.resolve())
    raise KgError(f"There is no run '{reference}'. `kg runs` lists them.")


def _write_manifest(folder: Path, manifest: Mapping[str, Any]) -> None:
    draft = folder / f"{_MANIFEST}.draft"
    draft.write_text(json.dumps(manifest, indent=2) + "\n")
    draft.replace(folder / _MANIFEST)
