"""`KnowledgeBase`: everything that the command line can do, in one module for each kind of work.

Each imports its heavy parts where they are used, so that asking stays quick.
"""

from kgplatform.api.authoring import Authoring
from kgplatform.api.benchmarks import Benchmarks
from kgplatform.api.documents import Documents
from kgplatform.api.integrations import Integrations
from kgplatform.api.questions import Questions
from kgplatform.api.teaching import Teaching
from kgplatform.api.views import Views


class KnowledgeBase(Benchmarks, Views, Integrations, Authoring, Teaching, Documents, Questions):
    """The domains in one Neo4j database. It connects on first use, and threads may share it.

    With no arguments it follows KG_HOME and NEO4J_URI. `home` asks for the managed server in that
    folder, and `uri` for a server of your own. Where `domain` is left out, the only one is meant.
    `model` stands in for KG_MODEL, and `max_cost` limits the dollars that this object spends on it.
    """
