import pytest

from kgplatform.files.text import read_text
from tests.support import HEADER, errors, write_files


@pytest.mark.parametrize(
    "encoding", ["cp1252", "utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"]
)
@pytest.mark.parametrize("text", ["Gödel\n", "El Niño\n", "Cost in €\nSlope", HEADER + "1,Café,,A"])
def test_a_short_file_with_one_accent_is_read_as_written(tmp_path, text, encoding):
    assert read_text(write_files(tmp_path, {"a.txt": text.encode(encoding)}) / "a.txt") == text


def test_windows_text_gets_one_warning_that_quotes_a_line(tmp_path, caplog):
    path = write_files(tmp_path, {"a.txt": "Sets\nCafé\n".encode("cp1252")}) / "a.txt"
    assert read_text(path) == read_text(path)
    (message,) = caplog.messages
    assert "If line 2 lacks 'Café'" in message


@pytest.mark.parametrize(
    ("name", "content", "line", "message"),
    [
        ("a.csv", HEADER + "1,A\0,,X\n", 2, "NUL"),
        ("a.csv", b"\x89PNG\0\0\0 and so on", None, "not a text file"),
        ("a.csv", (HEADER + "1,é,,X\n").encode() + b"2,\xe9,,X\n", 3, "encoding"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_fault_is_one_error_with_its_line(tmp_path, name, content, line, message):
    ((found_line, text),) = errors(write_files(tmp_path, {name: content}) / name)
    assert found_line == line
    assert message in text
