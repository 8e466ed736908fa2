import pytest

from kgplatform.core.text import Chunk
from kgplatform.course.chapters import chapters_of

LIST = " > Concepts Covered"


@pytest.mark.parametrize(
    ("parts", "expected"),
    [
        ({"1-a/chapter-1.md": "A", "1-a/chapter-2.md": "B", "2-b/chapter-3.md": "C"}, "1A 2B 3C"),
        ({"u1/ch1.md": f"A{LIST}", "u2/ch1.md": f"B{LIST}"}, "1A 2B"),
        ({"index.md": "Home", "week-1.md": "A", "x_ch03.md": "B", "y.md": "4. C"}, "1A 3B 4C"),
        ({"a.md": "Preface", "b.md": "Chapter One: A", "c.md": "Chapter IV. B"}, "1A 4B"),
        ({"06-limits.md": f"A{LIST}|A > Intuition"}, "6A"),
        ({"01.md": "A", "appendix.md": f"B{LIST}", "chapter-metrics.md": "M"}, "1A 2B"),
        ({"book.md": "T > Chapter 2 A|T > More|T > Chapter 3 B|T > Appendix"}, "2A 3B"),
        ({"book.md": "T|T > A|T > A > More|T > B"}, "1A 2B"),
    ],
)
def test_chapters_are_numbered_as_the_book_has_them(parts, expected):
    chunks = [
        Chunk(id=f"{source}{n}", source=f"docs/{source}", position=n, text="", heading=heading)
        for source, headings in parts.items()
        for n, heading in enumerate(headings.split("|"))
    ]
    assert " ".join(f"{each.number}{each.title}" for each in chapters_of(chunks)) == expected
