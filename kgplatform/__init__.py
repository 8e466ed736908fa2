"""Exact, provable answers from knowledge graphs on Neo4j.

The public interface is the names listed here and in `kgplatform.plan`. Other modules may change.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from kgplatform.answer.answer import Answer
    from kgplatform.api import KnowledgeBase
    from kgplatform.core.errors import InputError, KgError
    from kgplatform.plan.evidence import Edge, Evidence, Node
    from kgplatform.retrievers.context import Context

__all__ = [
    "Answer",
    "Context",
    "Edge",
    "Evidence",
    "InputError",
    "KgError",
    "KnowledgeBase",
    "Node",
]

_HOMES = {
    "Answer": "answer.answer",
    "Context": "retrievers.context",
    "KnowledgeBase": "api",
    **dict.fromkeys(["InputError", "KgError"], "core.errors"),
    **dict.fromkeys(["Edge", "Evidence", "Node"], "plan.evidence"),
}


def __getattr__(name: str) -> Any:
    """Import on first use: the driver alone takes half a second, which `kg --help` need not pay."""
    if name not in _HOMES:
        raise AttributeError(f"module 'kgplatform' has no attribute '{name}'")
    return getattr(import_module(f"kgplatform.{_HOMES[name]}"), name)
