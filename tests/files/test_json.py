import pytest

from kgplatform.files.json import json_values
from tests.support import errors, write_files


def test_each_value_and_object_has_its_line(tmp_path):
    text = '7\n\n{"a": "}\\"{",\n"b": [{\n"c":\n{}}]}\n[[\n{}]]'
    (first, _), (second, outer), (third, [[last]]) = json_values(tmp_path, text)
    assert (first, second, third) == (1, 3, 7)
    assert [each.line for each in (outer, outer["b"][0], outer["b"][0]["c"], last)] == [3, 4, 6, 8]


@pytest.mark.parametrize(
    ("name", "content", "line", "message"),
    [
        ("a.json", '{"nodes": [\n{"id": 1},\n]}', 3, "Remove the comma"),
        ("a.json", "[" * 100_000, 1, "nested too deeply"),
        ("a.json", "", None, "is empty"),
        ("a.json", '{"nodes": [\n{"id": 1}\n\n', 2, "ends too early"),
        ("a.json", '{"nodes": []}\n{"nodes": []}', 2, "second JSON value"),
        ("a.json", '{"a":\n' * 100_000, 101, "nested too deeply"),
        ("a.json", "[{},\n" + "[" * 100 + "]" * 101, 2, "nested too deeply"),
        ("a.json", '[\n{"a": 1,\n"b": {},\n"a": 2}]', 2, "the key 'a' is there twice"),
        ("a.json", '\n["\\ud800"]', 2, "not valid JSON"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_fault_is_one_error_with_its_line(tmp_path, name, content, line, message):
    ((found_line, text),) = errors(write_files(tmp_path, {name: content}) / name)
    assert found_line == line
    assert message in text
