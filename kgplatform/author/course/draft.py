"""A course graph in progress, and the file from which an interrupted run resumes."""

import json
import logging
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Self

from kgplatform.core.errors import InputError
from kgplatform.models.session import Meter

log = logging.getLogger(__name__)

FORMAT_VERSION = 1


@dataclass
class Draft:
    """`request` is a digest of what was asked. `units` and their concepts are in teaching order.

    `needs` holds the model's latest answer for each concept, faults and all. `repeats` holds the
    other spellings in which it proposed a concept.
    """

    request: str = ""
    units: dict[str, list[str]] = field(default_factory=dict)
    repeats: dict[str, list[str]] = field(default_factory=dict)
    needs: dict[str, list[str]] = field(default_factory=dict)
    has_concepts: bool = False
    corrections: int = 0
    is_finished: bool = False
    calls: int = 0
    meter: Meter = field(default_factory=Meter)

    @property
    def concepts(self) -> list[str]:
        return [concept for concepts in self.units.values() for concept in concepts]

    def save(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = path.with_suffix(".partial")
        partial.write_text(json.dumps({"format_version": FORMAT_VERSION, **asdict(self)}))
        partial.replace(path)

    @classmethod
    def resumed(cls, path: Path, request: str) -> Self:
        """The saved draft if it is for this request, or else a new one."""
        if not path.is_file():
            return cls(request)
        try:
            fields = json.loads(path.read_bytes())
            if fields.pop("format_version") > FORMAT_VERSION:
                message = "is from a newer kgplatform. Upgrade, or delete it."
                raise InputError.at(path, None, message)
            saved = cls(**fields | {"meter": Meter(**fields["meter"])})
        except (ValueError, TypeError, KeyError, AttributeError) as error:
            raise InputError.at(path, None, "is damaged. Delete it to start again.") from error
        if saved.request == request:
            return saved
        if not saved.is_finished:
            log.warning("The saved run had another description, model or options. Starting again.")
        return cls(request)
