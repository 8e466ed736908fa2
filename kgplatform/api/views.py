"""Pictures of a domain."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from kgplatform.answer.answer import Answer
from kgplatform.api.connection import Connection, several
from kgplatform.errors import UsageError
from kgplatform.retrieve.linker import Linker
from kgplatform.store import parts
from kgplatform.store.domain import Domain
from kgplatform.view import subgraphs
from kgplatform.view.drawing import Drawing, draw_schema

if TYPE_CHECKING:
    from kgplatform.view.picture import Picture


class Views(Connection):
    def viz(
        self,
        domain: str | None = None,
        *,
        answer: Answer | None = None,
        around: str | Sequence[str] = (),
        schema: bool = False,
    ) -> "Picture":
        """A picture of a domain; or of an answer from it, some nodes by name, or its schema.

        A domain that is too large to draw is shown as its schema.
        """
        from kgplatform.view.picture import Picture

        if (answer is not None) + bool(around) + schema > 1:
            raise UsageError("Draw one of an answer, the nodes around a name, or the schema.")

        def drawn(stored: Domain) -> Drawing:
            if answer is not None:
                return subgraphs.part(stored, [n.id for n in answer.nodes], edges=answer.edges)
            if around:
                centres = map(stored.derived(Linker).one, several(around))
                return subgraphs.part(stored, around=[node.id for node in centres])
            if schema:
                return draw_schema(stored.record.schema)
            return stored.derived(subgraphs.overview)

        def picture(stored: Domain) -> Picture:
            drawing = drawn(stored)
            if drawing.shows == "schema":
                types = {label.name: label.properties for label in stored.record.schema.labels}
                return Picture(stored.name, drawing, types)
            properties = parts.properties(stored, (node.id for node in drawing.nodes))
            if answer is None:
                return Picture(stored.name, drawing, properties)
            return Picture(stored.name, drawing, properties, answer.text, answer.evidence)

        return self._catalog.read(self._chosen(domain), picture)
