"""Numbers, dates and times, as people write them in questions."""

import calendar
import re
from datetime import date, datetime, time, timedelta

from dateutil import parser
from dateutil.relativedelta import relativedelta

Period = tuple[date, date]

_UNITS = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen twenty""".split()  # noqa: SIM905
_TENS = ["thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
_NUMBER_WORDS = (
    {word: value for value, word in enumerate(_UNITS)}
    | {word: 30 + 10 * place for place, word in enumerate(_TENS)}
    | {"single": 1, "once": 1, "twice": 2, "dozen": 12, "hundred": 100, "thousand": 1000}
)
_MOST_DIGITS = 15  # A float holds no more exactly.
_SCALES = {"hundred": 10**2, "thousand": 10**3, "k": 10**3, "million": 10**6, "billion": 10**9}
_NUMBER = re.compile(
    rf"(-?(?:\d{{1,3}}(?:,\d{{3}})+|\d+)(?:\.\d+)?|[a-z]+?)"
    rf"(?:st|nd|rd|th)?? ?({'|'.join(_SCALES)})?"
)
_RELATIVE = re.compile(
    r"(?:the )?(this|last|past|previous|next) (?:(\w+) )?(day|week|month|quarter|year)s?"
)
_NAMED_DAYS = {"yesterday": -1, "today": 0, "tomorrow": 1}
_YEAR = re.compile(r"\b[12]\d{3}\b")
_DECADE = re.compile(r"([12]\d\d0)'?s")
_CLOCK = re.compile(r"\d{1,2}(:\d\d){1,2} ?([ap]\.?m\.?)?|\d{1,2} ?[ap]\.?m\.?", re.IGNORECASE)


def number(text: str) -> int | float | None:
    """
    >>> number("1,500"), number("2.5 million"), number("three"), number("3rd"), number("many")
    (1500, 2500000, 3, 3, None)
    """
    match = _NUMBER.fullmatch(text.lower())
    if not match or (match[1].isalpha() and not text.lower().startswith(match[1])):
        return None
    digits = match[1].replace(",", "")
    if len(digits) > _MOST_DIGITS:
        return None
    value = _NUMBER_WORDS.get(digits) if digits.isalpha() else float(digits)
    if value is None or (digits.isalpha() and not match[2] and digits != text.lower()):
        return None
    value = round(value * _SCALES.get(match[2], 1), 9)
    return int(value) if value == int(value) else value


def periods(text: str, today: date) -> list[Period]:
    """The first and last day that a text may mean. 04/08/2017 has two readings.

    >>> [tuple(map(str, each)) for each in periods("March 2021", date(2024, 1, 1))]
    [('2021-03-01', '2021-03-31')]
    """
    text = text.lower()
    if text in _NAMED_DAYS:
        return [(today + timedelta(_NAMED_DAYS[text]),) * 2]
    if relative := _RELATIVE.fullmatch(text):
        return _relative(relative[1], relative[2], relative[3], today)
    if decade := _DECADE.fullmatch(text):
        return [(date(int(decade[1]), 1, 1), date(int(decade[1]) + 9, 12, 31))]
    if not _YEAR.search(text) or not (text[0].isalnum() and text[-1].isalnum()):
        return []
    is_iso = bool(_YEAR.match(text))
    found = (_period(text, day_first) for day_first in ([False] if is_iso else [True, False]))
    return list(dict.fromkeys(filter(None, found)))


def clock_time(text: str) -> time | None:
    try:
        return parser.parse(text).time() if _CLOCK.fullmatch(text) else None
    except ValueError:
        return None


def _period(text: str, day_first: bool) -> Period | None:
    """What the text leaves out shows as a difference between two defaults."""
    if not re.fullmatch(r"(\d++(st|nd|rd|th)?|of|[a-z]{3,9}+|[-/., :])+", text):
        return None
    if text.split()[0] in ("of", "and") or text.split()[-1] in ("of", "and") or " and " in text:
        return None
    try:
        first, last = (
            parser.parse(text, default=default, dayfirst=day_first, ignoretz=True)
            for default in (datetime(4, 1, 1), datetime(8, 12, 28))
        )
    except (ValueError, OverflowError):
        return None
    if first.year != last.year or (first.day == last.day and first.month != last.month):
        return None
    if first.day != last.day:
        last = last.replace(day=calendar.monthrange(last.year, last.month)[1])
    return first.date(), last.date()


def _relative(which: str, count: str | None, unit: str, today: date) -> list[Period]:
    """Last month is the calendar's, but the past month and the last 3 months end today."""
    times = number(count) if count else 1
    if not isinstance(times, int) or times > len(_UNITS) ** 2:
        return []
    length = relativedelta(
        days={"day": 1, "week": 7}.get(unit, 0),
        months={"month": 1, "quarter": 3, "year": 12}.get(unit, 0),
    )
    if count or which == "past":
        reach = length * times
        return [(today, today + reach) if which == "next" else (today - reach, today)]
    start = today - timedelta(today.weekday() if unit == "week" else 0)
    if months := 12 * length.years + length.months:
        start = date(today.year, today.month - (today.month - 1) % months, 1)
    start += length * {"this": 0, "next": 1}.get(which, -1)
    return [(start, start + length - timedelta(1))]
