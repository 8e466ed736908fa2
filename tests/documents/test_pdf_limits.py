import pytest

from kgplatform import InputError
from kgplatform.documents.readers import read_sections
from tests.documents.pdfs import pdf


def test_a_small_pdf_that_unpacks_to_gigabytes_is_stopped(tmp_path):
    (tmp_path / "fine.pdf").write_bytes(pdf("Some words", repeats=2))
    assert "Some words" in read_sections(tmp_path / "fine.pdf")[0].text
    (tmp_path / "huge.pdf").write_bytes(pdf("Some words", repeats=2_000_000))
    with pytest.raises(InputError, match=r"huge\.pdf: is over the limit of 25\d MB to unpack"):
        read_sections(tmp_path / "huge.pdf")
