import pytest

from kgplatform.documents.readers import read_sections
from tests.documents.pdfs import laid_out

MILL = ["The old mill ground corn for", "the valley until the river was", "turned aside by a dam."]
FORGE = [
    "The forge made nails and shoes",
    "for every farm, and it closed",
    "when the railway came.",
]
KILN = ["The kiln burned lime from the", "quarry on the hill, which was", "worked out long ago."]


def by_row(*columns, drop=0):
    return [
        (20 + 220 * place, 700 - 14 * row - drop * place, text)
        for row, texts in enumerate(zip(*columns, strict=True))
        for place, text in enumerate(texts)
    ]


@pytest.fixture
def text_of(read):
    def run(texts, **options):
        (section,) = read("a.pdf", laid_out(texts, **options))
        return " ".join(section.text.split())

    return run


@pytest.mark.parametrize(
    ("texts", "turned"),
    [
        (by_row(MILL, FORGE, KILN), False),
        (by_row(MILL, FORGE, KILN), True),
        (by_row(MILL, FORGE, KILN, drop=7), False),
        (sorted(by_row(MILL, FORGE, KILN), key=lambda each: each[0]), False),
    ],
    ids=["by row", "turned", "uneven", "by column"],
)
def test_columns_are_read_one_after_another(text_of, texts, turned):
    title = "A short history of the trades that were once carried on in the valley and on the hills"
    page = [(20, 720, title), *texts, (20, 50, "Page 1")]
    assert text_of(page, turned=turned) == " ".join([title, *MILL, *FORGE, *KILN, "Page 1"])


def test_a_second_column_that_is_stored_first_is_read_second(text_of):
    assert text_of(sorted(by_row(MILL, FORGE), key=lambda t: -t[0])) == " ".join(MILL + FORGE)


def test_a_word_broken_at_the_end_of_a_column_is_whole(text_of):
    left = ["The old mill ground corn for", "all of the farms in the val-", "ley until it burned."]
    right = ["The forge made nails and horse-", "shoes for every farm, until", "the railway came."]
    text = text_of(by_row(left, right))
    assert "in the valley until it burned. The forge made nails and horseshoes for" in text


@pytest.mark.parametrize(
    "columns",
    [
        (["mill", "forge", "kiln"], MILL),
        (MILL, ["1,200", "350", "75"]),
        (["The pump does not start."] * 3, ["Check the fuse, then the plug."] * 3),
        (["steel bolts with flat heads"] * 3, ["kept in the second drawer"] * 3),
    ],
)
def test_a_table_is_read_row_by_row(text_of, columns):
    assert text_of(by_row(*columns)) == " ".join(text for _, _, text in by_row(*columns))


@pytest.mark.parametrize(
    ("drawn", "meant"),
    [
        ("בנמל"[::-1] + " 1948-1950 " + "הספינה עגנה"[::-1], "הספינה עגנה 1948-1950 בנמל"),
        (
            "اليوم"[::-1] + " Open Office " + "نستخدم برنامج"[::-1],
            "نستخدم برنامج Open Office اليوم",
        ),
        ("%3.5 " + "زاد السعر"[::-1], "زاد السعر 3.5%"),
        (f"({'גדול'[::-1]}) {'בית'[::-1]}", "בית (גדול)"),
        (f"They say {'בוקר טוב'[::-1]} each morning", "They say בוקר טוב each morning"),
        ("\ufe90\ufe98\ufedb \ufee1\ufefc\ufeb3", "سلام كتب"),
        (["م", "لا", "س"], "سلام"),
    ],
    ids=["numbers", "Latin", "per cent", "brackets", "quoted", "joined forms", "ligature"],
)
def test_right_to_left_text_is_the_right_way_round(text_of, drawn, meant):
    assert text_of([(20, 700, drawn)]) == meant


def test_right_to_left_columns_start_on_the_right(text_of):
    first = ["הטחנה הישנה טחנה קמח", "לכל תושבי העמק עד", "שהנהר יבש לגמרי."]
    second = ["הנפח הכין מסמרים רבים", "לכל החוות באזור עד", "שהרכבת הגיעה לכפר."]
    drawn = by_row(*([line[::-1] for line in column] for column in (second, first)))
    assert text_of(drawn) == " ".join(first + second)


def test_a_word_goes_on_in_the_next_line_where_there_are_no_spaces(text_of):
    assert (
        text_of([(20, 700, "冰川缓慢地移"), (20, 686, "动并侵蚀山谷")])
        == "冰川缓慢地移动并侵蚀山谷"
    )


def test_without_bookmarks_a_line_in_title_case_is_a_heading(shared):
    path = shared / "documents" / "multi_page.pdf"
    headings = [section.headings for section in read_sections(path, "light", path.read_bytes())]
    assert (
        "The Evolution of the Word Processor",
        "The Rise of Personal Computers (1980s)",
    ) in headings


def test_a_bookmark_starts_its_section_where_it_points(read):
    lines = ["Kilns", "Of mills.", "2 Forges and the", "smiths' work", "Of forges.", "Of kilns."]
    texts = [(20, 700 - 20 * row, line) for row, line in enumerate(lines)]
    bookmarks = [("Forges and the Smiths Work", 675), ("Lime", 615)]
    assert [
        (s.headings, s.text.split("\n")[-1]) for s in read("a.pdf", laid_out(texts, bookmarks))
    ] == [
        ((), "Of mills."),
        (("Forges and the Smiths Work",), "Of forges."),
        (("Lime",), "Of kilns."),
    ]
