"""How a domain's documents are read, chunked and extracted. Settings last between ingests."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from kgplatform.core.errors import UsageError
from kgplatform.documents.derived import NODES, SIDE
from kgplatform.documents.ontology import Ontology, Predicate
from kgplatform.documents.readers import DOCLING, LIGHT

DEFAULT_OVERLAP = 50

_LEAST_CHUNK_TOKENS = 32


@dataclass(frozen=True, kw_only=True)
class TextSettings:
    """`chunks` is "nodes" if chunks have edges to their entities, and "side" if they have none."""

    chunk_tokens: int = 512
    overlap: int = DEFAULT_OVERLAP
    reader: str = LIGHT
    chunks: str = NODES
    ontology: Ontology | None = None
    exclude: Sequence[str] = ()

    def __post_init__(self) -> None:
        if self.chunk_tokens < _LEAST_CHUNK_TOKENS:
            raise UsageError(f"--chunk-tokens must be {_LEAST_CHUNK_TOKENS} or more.")
        if not 0 <= self.overlap <= self.chunk_tokens // 2:
            raise UsageError(f"--overlap must be from 0 to {self.chunk_tokens // 2}, half a chunk.")
        for name, choices in (("reader", (LIGHT, DOCLING)), ("chunks", (NODES, SIDE))):
            if getattr(self, name) not in choices:
                raise UsageError(f"--{name} takes {' or '.join(choices)}.")

    @classmethod
    def of(cls, stored: Mapping[str, Any], given: Mapping[str, Any]) -> "TextSettings":
        """Take each setting from `given` unless it is None, then `stored`, then the defaults."""
        fields = dict(stored)
        if ontology := fields.get("ontology"):
            predicates = tuple(Predicate(**each) for each in ontology["predicates"])
            fields["ontology"] = Ontology(tuple(ontology["types"]), predicates)
        if size := given.get("chunk_tokens"):
            fields["overlap"] = min(fields.get("overlap", DEFAULT_OVERLAP), size // 4)
        return cls(**fields | {key: value for key, value in given.items() if value is not None})
