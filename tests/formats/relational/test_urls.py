import sys
import traceback
from pathlib import Path

import pytest

from kgplatform import KgError
from kgplatform.formats.inputs import find_inputs


@pytest.mark.parametrize(
    "url",
    [
        "postgresql://ann:s3cret@127.0.0.1/shop",
        "postgres://ann:s3cret%40x@127.0.0.1/shop",
        "postgresql://ann@127.0.0.1/shop?password=s3cret&sslpassword=s3cret",
    ],
)
def test_a_url_is_kept_without_its_password(url):
    (found,) = find_inputs([url])
    assert (found.name, found.places) == ("shop", ["postgresql://ann@127.0.0.1/shop"])
    assert "s3cret" not in repr(found)


@pytest.mark.parametrize(
    "url",
    [
        "postgresql://ann:x@s3cret@127.0.0.1/shop",
        "postgresql://127.0.0.1:5/shop?password=x@s3cret",
        "postgresql://ann:s3cret/shop",
        "jdbc:postgresql://127.0.0.1/shop?password=s3cret",
        "ann:s3cret@127.0.0.1/shop",
        Path("postgresql://ann:s3cret@127.0.0.1/shop"),
    ],
)
def test_a_mistyped_url_is_refused_and_not_echoed(url):
    with pytest.raises(KgError, match="URL cannot be read") as caught:
        find_inputs([url])
    assert "s3cret" not in "".join(traceback.format_exception(caught.value))


@pytest.mark.parametrize(
    ("scheme", "module", "message"),
    [
        ("postgresql", "psycopg", "needs the 'sql' extra"),
        ("mysql+pymysql", "pymysql", "needs the Python module 'pymysql'"),
        ("nosuch", "nosuch", "knows no database called 'nosuch'"),
    ],
)
def test_a_missing_driver_is_named(kg, monkeypatch, scheme, module, message):
    monkeypatch.setitem(sys.modules, module, None)
    output = kg("validate", f"{scheme}://ann:s3cret@127.0.0.1/shop", code=1).output
    assert message in output
    assert "s3cret" not in output
