"""The mapping from tables to labels and edges, and the TOML file in which a user edits it."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError

from kgplatform.core.errors import InputError, Problem
from kgplatform.files.text import read_code
from kgplatform.files.toml import parse_toml
from kgplatform.files.values import normal

_Names = Annotated[tuple[str, ...], BeforeValidator(lambda v: [v] if isinstance(v, str) else v)]

_GUIDE = """\
# How tables become a graph. Edit this file, and give it to `kg load-domain --mapping`.
# Whatever you delete from it is chosen for you again. Each table may have:
#   skip = true          Leaves the table out.
#   label = "Person"     Makes each row a node with this label.
#   edge = "KNOWS"       In place of label: each row is an edge, from one link to the next.
#   key = ["id"]         The columns that identify a row.
#   name = ["a", "b"]    The columns that name its node.
#   leave_out = ["c"]    Columns that are not stored.
#   rename = { c = "d" } Stores a column under another name.
#   links = [...]        All of its foreign keys. `type` is the type of the edge.
"""


class _Part(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Link(_Part):
    """A foreign key: its `columns` hold the `key` of a row in the table `to`."""

    columns: _Names
    to: str
    key: _Names = ()
    type: str = ""
    inferred: bool = False


class TableMapping(_Part):
    """What becomes of one table. None leaves the choice to us.

    `not_links` are the foreign keys that the user took out, so that a reload does not add them.
    """

    skip: bool = False
    label: str | None = None
    edge: str | None = None
    key: _Names | None = None
    name: _Names | None = None
    leave_out: _Names = ()
    rename: dict[str, str] = {}
    links: tuple[Link, ...] | None = None
    not_links: tuple[_Names, ...] = ()


class Mapping(_Part):
    tables: dict[str, TableMapping] = {}

    def of(self, table: str) -> TableMapping:
        return self.tables.get(table, TableMapping())

    def to_dict(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude_defaults=True)

    def to_toml(self) -> str:
        return _GUIDE + "".join(f"{line}\n" for line in self._toml_lines())

    def _toml_lines(self) -> Iterator[str]:
        # tomli-w puts every item of every list on a line of its own, which is hard to read.
        for table, fields in self.to_dict().get("tables", {}).items():
            yield f"\n[tables.{_toml_key(table)}]"
            for field, value in fields.items():
                if field == "links" and value:
                    yield from ["links = [", *(f"    {_toml(link)}," for link in value), "]"]
                else:
                    yield f"{field} = {_toml(value)}"


class MappingFile:
    """A mapping that the user gave, with the means to say where in it a fault is."""

    def __init__(self, path: Path) -> None:
        if not path.exists() or path.is_dir():
            message = "is not a file. To write a mapping to edit, use --save-mapping."
            raise InputError.at(path, None, message)
        text = read_code(path)
        self._path, self._lines = path, text.split("\n")
        try:
            self.mapping = Mapping.model_validate(parse_toml(path, text))
        except ValidationError as error:
            raise InputError(self._misfit(each) for each in error.errors()) from None

    def problem(self, table: str, word: str, message: str) -> Problem:
        """Places a fault on the first line with `word`, from the heading of `table` on."""
        heading = re.compile(rf"\s*\[+\s*tables\.[\"']?{re.escape(table)}[\"']?\s*[].]")
        start = next((n for n, line in enumerate(self._lines) if heading.match(line)), 0)
        lines = enumerate(self._lines[start:], start + 1)
        found = (n for n, line in lines if word in line and not line.lstrip().startswith("#"))
        return Problem(self._path, next(found, start + 1), message)

    def _misfit(self, error: Any) -> Problem:
        place = [part for part in error["loc"] if isinstance(part, str)]
        model = Link if len(place) > 3 else TableMapping if len(place) > 1 else Mapping
        if error["type"] == "extra_forbidden":
            message = f"'{place[-1]}' is not a setting. Use {', '.join(model.model_fields)}."
        else:
            reason = error["msg"].replace("tuple", "list").replace("Field required", "Add it")
            message = f"{'.'.join(place)} is missing or of the wrong kind. {reason}."
        return self.problem("".join(place[1:2]), place[-1], message)


def _toml(value: object) -> str:
    match value:
        case bool():
            return str(value).lower()
        case list():
            return f"[{', '.join(map(_toml, value))}]"
        case dict():
            return f"{{ {', '.join(f'{_toml_key(k)} = {_toml(v)}' for k, v in value.items())} }}"
    text = str(value)
    # Reading the file would alter an invisible character or a separate accent, unless escaped.
    unsafe = r'["\\\x00-\x1f\x7f]' if normal(text) == text else r'["\\]|[^ -~]'
    return '"' + re.sub(unsafe, lambda match: f"\\U{ord(match[0]):08X}", text) + '"'


def _toml_key(name: str) -> str:
    return name if re.fullmatch(r"[A-Za-z0-9_-]+", name) else _toml(name)
