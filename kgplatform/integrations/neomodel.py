"""neomodel classes for what is stored. Call `KnowledgeBase.connect_neomodel` before using them."""

from typing import Any, NoReturn

from kgplatform.core.errors import KgError, MissingExtraError
from kgplatform.core.graph import CONCEPT, DEPENDS_ON
from kgplatform.store.database import Database

try:
    import neomodel
    from neomodel import (
        ArrayProperty,
        BooleanProperty,
        IntegerProperty,
        JSONProperty,
        RelationshipFrom,
        RelationshipTo,
        StringProperty,
        StructuredNode,
    )
    from neomodel.sync_._registry import registry
except ImportError as error:
    raise MissingExtraError("kgplatform.integrations.neomodel", "neomodel") from error

__all__ = ["Chunk", "Concept", "Document", "Domain", "Node"]


class _ReadOnly:
    def pre_save(self) -> NoReturn:
        raise KgError(f"A {type(self).__name__} is read-only here. Change it by KnowledgeBase.")

    pre_delete = pre_save


class Node(StructuredNode):
    """A node of any loaded domain. Its id is `uid`, since neomodel keeps the name `id`."""

    __label__ = "Kg"

    domain = StringProperty(required=True)
    uid = StringProperty(required=True, db_property="id")
    name = StringProperty(required=True)
    mentioned_in = RelationshipFrom("Chunk", "MENTIONS")


class Concept(Node):
    category = StringProperty()
    category_name = StringProperty()
    prerequisites = RelationshipTo(CONCEPT, DEPENDS_ON)
    dependents = RelationshipFrom(CONCEPT, DEPENDS_ON)


class Text(_ReadOnly, StructuredNode):
    __label__ = "KgText"

    domain = StringProperty()
    uid = StringProperty(db_property="id")


class Document(Text):
    name = StringProperty()
    chunks = RelationshipFrom("Chunk", "PART_OF")


class Chunk(Text):
    text = StringProperty()
    source = StringProperty()
    heading = StringProperty()
    page = IntegerProperty()
    position = IntegerProperty()
    document = RelationshipTo(Document, "PART_OF", cardinality=neomodel.One)
    mentions = RelationshipTo(Node, "MENTIONS")


class Domain(_ReadOnly, StructuredNode):
    __label__ = "KgDomain"

    name = StringProperty()
    learning_graph = BooleanProperty()
    schema = JSONProperty()
    sources = ArrayProperty(StringProperty())
    embedding_model = StringProperty()

    @property
    def concepts(self) -> "neomodel.NodeSet[Concept]":
        return Concept.nodes.filter(domain=self.name)

    @property
    def chunks(self) -> "neomodel.NodeSet[Chunk]":
        return Chunk.nodes.filter(domain=self.name)


def connect(database: Database) -> None:
    driver, address = database.connection()
    neomodel.get_config().database_name = address.database
    neomodel.db._database_name = address.database
    neomodel.db.set_connection(driver=driver)


def _class_of(labels: frozenset[str], *rest: Any) -> Any:
    """Find a node's class, ignoring our internal labels: neomodel matches labels exactly."""
    if labels.isdisjoint({"Kg", "KgText"}):
        return _exact_class_of(labels, *rest)
    own = frozenset(label for label in labels if not label.startswith("Kg_"))
    known = labels & ({"Kg", CONCEPT} if "Kg" in labels else {"KgText", "Chunk", "Document"})
    return _exact_class_of(own, *rest) or _exact_class_of(known, *rest)


_exact_class_of = registry.get_class
registry.get_class = _class_of  # type: ignore[method-assign, assignment]
