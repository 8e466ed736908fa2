"""What Bloom and Browser both need to draw a domain: its labels, captions and colours."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property

from kgplatform.core.schema import Label
from kgplatform.store.read import elements
from kgplatform.store.read.domain import Domain
from kgplatform.view.colours import colour

EDGE_COLOUR = "#848484"


class DomainStyle:
    def __init__(self, domain: Domain) -> None:
        schema, scope = domain.record.schema, domain.scope
        identity = {} if scope.registered else dict.fromkeys(["name", "id", "domain"], "STRING")
        self.domain = domain.name
        self.copy_label = domain.record.copy
        self.labels = [
            replace(each, properties={**identity, **each.properties}) for each in schema.labels
        ]
        self.patterns = schema.patterns
        self.label_colours = _colours(label.name for label in self.labels)
        self._stored = domain
        self._name_keys = (*scope.name_keys, scope.id_key or "id")

    @cached_property
    def category_colours(self) -> dict[str, str]:
        return _colours(elements.categories(self._stored))

    def caption(self, label: Label) -> str:
        """The property that names the nodes of this label."""
        return next((key for key in self._name_keys if key in label.properties), "name")


def _colours(names: Iterable[str]) -> dict[str, str]:
    """Give each name the colour that it has in the explorer."""
    return {name: colour(index) for index, name in enumerate(names)}
