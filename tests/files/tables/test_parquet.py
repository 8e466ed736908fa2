import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from kgplatform import InputError
from kgplatform.core.limits import MB
from kgplatform.files.tables import parquet

MANY = 10_000_000
LONG = "a" * 100_000


def repeated(value, kind):
    return pa.chunked_array([pa.array([value] * 10, kind)] * 50)


EXPANDING = {
    "a long list": lambda: pa.ListArray.from_arrays([0, MANY], np.zeros(MANY, "int8")),
    "a list of nulls": lambda: pa.ListArray.from_arrays([0, MANY], pa.nulls(MANY, pa.bool_())),
    "a run": lambda: pa.array(np.zeros(MANY, "int8")),
    "a long cell": lambda: pa.array([LONG * 500]),
    "fixed width": lambda: repeated(LONG.encode(), pa.binary(len(LONG))),
    "JSON": lambda: repeated(LONG, pa.json_()),
    "large strings": lambda: repeated(LONG, pa.large_string()),
}


@pytest.mark.parametrize("version", ["1.0", "2.0"])
@pytest.mark.parametrize("name", EXPANDING)
def test_a_small_file_is_refused_before_it_expands(tmp_path, monkeypatch, name, version):
    path, table = tmp_path / "a.parquet", pa.table({"x": EXPANDING[name]()})
    pq.write_table(table, path, compression="zstd", data_page_version=version)
    del table
    before, iter_batches = pa.total_allocated_bytes(), pq.ParquetFile.iter_batches

    def watched(file):
        for batch in iter_batches(file):
            assert pa.total_allocated_bytes() - before < 8 * MB
            yield batch

    monkeypatch.setattr(pq.ParquetFile, "iter_batches", watched)
    with pytest.raises(InputError, match="unpacks to over the limit"):
        list(parquet.rows(path))


@pytest.mark.parametrize("count", [0, 3_000])
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"data_page_version": "2.0", "data_page_size": 64, "write_page_checksum": True},
        {"use_dictionary": False, "row_group_size": 100, "write_page_index": True},
    ],
    ids=repr,
)
def test_any_layout_of_pages_is_read(tmp_path, options, count):
    rows = [{"a": n, "b": f"n{n}", "c": [n / 2], "d": {"e": n > 1}} for n in range(3_000)]
    pq.write_table(pa.Table.from_pylist(rows)[:count], tmp_path / "a.parquet", **options)
    _, *found = parquet.rows(tmp_path / "a.parquet")
    assert [cells for _, cells in found] == [list(row.values()) for row in rows[:count]]
