"""A table of results."""

from collections.abc import Iterable, Sequence
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from kgplatform.core.errors import MissingExtraError

if TYPE_CHECKING:
    import pandas as pd


class Rows(list[dict[str, Any]]):
    """A list of dicts that knows its columns, even when empty, and whether it was cut short.

    >>> Rows([{"name": "Limit"}], ["name"]).to_pandas()["name"].tolist()
    ['Limit']
    """

    def __init__(
        self, rows: Iterable[dict[str, Any]], columns: Sequence[str], *, truncated: bool = False
    ) -> None:
        super().__init__(rows)
        self.columns = list(columns)
        self.truncated = truncated

    def to_pandas(self) -> "pd.DataFrame":
        return data_frame(self, self.columns)

    def _repr_html_(self) -> str | None:
        """Without pandas, a notebook shows the plain list."""
        return self.to_pandas().to_html(max_rows=60, index=False) if find_spec("pandas") else None


def data_frame(rows: Iterable[Any], columns: Sequence[str]) -> "pd.DataFrame":
    try:
        import pandas as pd
    except ImportError as error:
        raise MissingExtraError("to_pandas()", "pandas") from error
    return pd.DataFrame(list(rows), columns=list(columns))
