"""Gives the nodes of several tables their ids, with neo4j-admin's id spaces and composite ids."""

from collections.abc import Sequence

from kgplatform.files.tables.table import Table
from kgplatform.files.values import as_ids, as_text
from kgplatform.formats.columns import Heading
from kgplatform.formats.roles import node_roles


def marked_columns(table: Table, role: str) -> list[int]:
    return [index for index, cell in enumerate(table.header) if Heading.parse(cell).role == role]


class NodeIds:
    """The ids of each table's nodes. Those from several `:ID` columns are joined by colons.

    Each id space may count from 1. If two spaces do share an id, ids become `Space:id`.
    """

    def __init__(self, tables: Sequence[Table]) -> None:
        self._spaces: dict[str, str | None] = {}
        self._composites: dict[tuple[str | None, str], str | None] = {}
        self._is_qualified = False
        found = [self._read(table) for table in tables]
        self.by_table = [[self._qualified(space, i) for i in ids] for space, ids in found]

    def referred_to(self, table: Table, columns: Sequence[int]) -> list[str]:
        """Returns the ids that these columns of an edge table mean."""
        space, references = (
            Heading.parse(table.header[columns[0]]).id_space,
            _joined(table, columns),
        )
        if self._composites and len(columns) == 1:
            references = [self._composites.get((space, each)) or each for each in references]
        return [self._qualified(space, each) for each in references] if space else references

    def _read(self, table: Table) -> tuple[str | None, list[str]]:
        columns = marked_columns(table, "id")
        if not columns:
            space, ids = None, as_ids(table.columns[node_roles(table.header).id or 0])
        else:
            space, ids = Heading.parse(table.header[columns[0]]).id_space, _joined(table, columns)
        if len(columns) > 1:
            # One :START_ID column refers to a composite id by its parts run together.
            for node_id, short in zip(ids, _joined(table, columns, ""), strict=True):
                is_taken = (space, short) in self._composites
                self._composites[space, short] = None if is_taken else node_id
        for node_id in ids:
            self._is_qualified |= self._spaces.setdefault(node_id, space) != space
        return space, ids

    def _qualified(self, space: str | None, node_id: str) -> str:
        """An id that only another space has is qualified too, so that it is reported as unknown."""
        is_elsewhere = self._spaces.get(node_id) not in (None, space)
        return (
            f"{space}:{node_id}"
            if space and node_id and (self._is_qualified or is_elsewhere)
            else node_id
        )


def _joined(table: Table, columns: Sequence[int], separator: str = ":") -> list[str]:
    parts = [map(as_text, table.columns[column]) for column in columns]
    if len(parts) == 1:
        return list(parts[0])
    return [separator.join(row) if any(row) else "" for row in zip(*parts, strict=True)]
