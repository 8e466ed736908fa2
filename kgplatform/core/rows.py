"""A table of results."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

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
        import pandas as pd

        return pd.DataFrame(list(self), columns=self.columns)

    def _repr_html_(self) -> str:
        return self.to_pandas().to_html(max_rows=60, index=False)
