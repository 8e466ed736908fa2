"""Opens the `KnowledgeBase` that a command works on."""

import sys
from contextlib import ExitStack
from importlib import import_module
from typing import TYPE_CHECKING

from kgplatform.core.settings import Settings

if TYPE_CHECKING:
    from kgplatform.api import KnowledgeBase

open_connections = ExitStack()


def knowledge_base(model: str | None = None, max_cost: float | None = None) -> "KnowledgeBase":
    """Open a knowledge base that is closed when the command ends."""
    from kgplatform.api import KnowledgeBase

    return open_connections.enter_context(KnowledgeBase(model=model, max_cost=max_cost))


def start_while_importing() -> None:
    """Start the managed server if it is stopped, and import the library while Java starts."""
    from kgplatform.runtime.managed import ManagedServer

    settings = Settings.from_environment()
    if not settings.own_server:
        ManagedServer(settings).start(meanwhile=import_without_pandas)


def import_without_pandas() -> None:
    """Save 0.4 seconds: Neo4j's driver imports pandas and Arrow if it can, to take their values."""
    hidden = {"pandas", "pyarrow"} - sys.modules.keys()
    sys.modules.update(dict.fromkeys(hidden))  # type: ignore[arg-type]
    import_module("kgplatform.api")
    for name in hidden:
        del sys.modules[name]
