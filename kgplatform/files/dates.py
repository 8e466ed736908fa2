"""Reads a column of dates or times, in the spellings that people use."""

import re
from collections.abc import Collection
from datetime import date, datetime, time
from typing import NamedTuple

from kgplatform.core.temporal import in_zone, zone_called

_MONTH_NAMES = (
    *("january", "february", "march", "april", "may", "june", "july"),
    *("august", "september", "october", "november", "december"),
)
_MONTHS = {"sept": 9} | {
    spelling: number for number, name in enumerate(_MONTH_NAMES, 1) for spelling in (name, name[:3])
}
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? )?"
_MONTH = rf"(?P<month>{'|'.join(_MONTHS)})\.?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?"
_YEAR = r"(?P<year>\d{4}|\d\d)"
_CLOCK = (
    r"(?P<hour>\d\d?)(?=:| ?[ap]\.?m)(?::(?P<minute>\d\d)(?::(?P<second>\d\d)"
    r"(?:[.,](?P<fraction>\d{1,6})0*)?)?)?(?: ?(?P<half>[ap])\.?m\.?)?"
    r"(?: ?(?P<zone>z|utc|gmt|[+-]\d\d(?::?\d\d)?)(?:\[(?P<region>[\w/+-]+)\])?)?"
)
_DATES = (
    r"(?P<year>\d{4})(?P<mark>[-/.])(?P<month>\d\d?)(?P=mark)(?P<day>\d\d?)",
    r"(?P<year>\d{4})年(?P<month>\d\d?)月(?P<day>\d\d?)日",
    # With dots, a short year would make a date of the version 1.2.10.
    rf"(?P<first>\d\d?)(?P<mark>[-/]|\.(?=\d+\.\d{{4}}))(?P<next>\d\d?)(?P=mark){_YEAR}",
    rf"{_DAY}(?:[-/ ]| of )?{_MONTH}(?:[-/ ]|, )?{_YEAR}",
    rf"{_MONTH}[-/ ]{_DAY}(?:[-/ ]|, ?){_YEAR}",
)
_PATTERNS = [
    re.compile(pattern, re.IGNORECASE | re.ASCII)
    for pattern in (*(rf"{_WEEKDAY}{day}(?:(?:T|,? +| at ){_CLOCK})?" for day in _DATES), _CLOCK)
]
_NO_CLOCK_KEY = re.compile(r"duration|length|elapsed|runtime|lap|pace|score|\bratio|verse", re.I)
_CLOCK_KEY = re.compile(r"time|hour|start|begin|end|open|clos|depart|arriv", re.IGNORECASE)

_STRAYS_TRIED = 50

_Parts = dict[str, str | None]


class Dates(NamedTuple):
    """Each text's value, or else the reason for leaving the column as text and a text to show."""

    values: dict[str, date | time]
    doubt: str | None = None
    example: str | None = None


def read_dates(key: str, texts: Collection[str]) -> Dates:
    """Reads all of a column's different texts as dates or times, or none of them.

    >>> read_dates("born", ["04/08/2017", "24/08/2017"]).values["04/08/2017"]
    datetime.date(2017, 8, 4)
    >>> read_dates("born", ["04/08/2017"]).doubt
    'could have the day or the month first'
    """
    parts: dict[str, _Parts] = {}
    strays = []
    for text in texts:
        if match := next(filter(None, (each.fullmatch(text) for each in _PATTERNS)), None):
            parts[text] = match.groupdict()
        else:
            strays.append(text)
            if 2 * len(strays) > len(texts) or len(strays) > len(parts) + _STRAYS_TRIED:
                return Dates({})
    if not any("year" in each for each in parts.values()):
        return Dates({}) if strays else _times_of_day(key, parts)
    strays += [text for text, each in parts.items() if "year" not in each]
    if strays:
        return Dates({}, "is not a date", strays[0])
    if short := [text for text, each in parts.items() if len(each["year"] or "") < 4]:
        is_date = any(len(_reading(parts, order)) == len(parts) for order in (True, False))
        return Dates({}, "does not say its century", short[0]) if is_date else Dates({})
    return _dates(parts)


def read_date(text: str, *, day_first: bool) -> date | time | None:
    """Reads one date or time. `day_first` decides where the text could be read either way."""
    match = next(filter(None, (each.fullmatch(text) for each in _PATTERNS)), None)
    if match is None:
        return None
    parts: dict[str, _Parts] = {text: match.groupdict()}
    if "year" not in parts[text]:
        return _times_of_day("time", parts).values.get(text)
    return (_reading(parts, day_first) or _reading(parts, not day_first)).get(text)


def _dates(parts: dict[str, _Parts]) -> Dates:
    values = _reading(parts, day_first=True)
    if any("first" in each for each in parts.values()):
        other = _reading(parts, day_first=False)
        if len(values) == len(other) == len(parts) and values != other:
            unclear = next(text for text in parts if values[text] != other[text])
            return Dates({}, "could have the day or the month first", unclear)
        values = max(values, other, key=len)
    if len(values) < len(parts):
        stray = next(text for text in parts if text not in values)
        return Dates({}, "is not a date like the others", stray) if values else Dates({})
    if any(isinstance(value, datetime) for value in values.values()):
        # Neo4j cannot compare a date with a date and time, nor a local time with a zoned one.
        local = [text for text, each in parts.items() if not each["zone"]]
        if 0 < len(local) < len(parts):
            return Dates({}, "has no time zone, though others have", local[0])
        values = {text: with_time(value) for text, value in values.items()}
    return Dates(dict(values))


def with_time(day: date) -> datetime:
    """Returns a date as its midnight, and a date and time as it is."""
    return day if isinstance(day, datetime) else datetime.combine(day, time())


def _reading(parts: dict[str, _Parts], day_first: bool) -> dict[str, date]:
    """Returns the values of the texts that are real dates when read in this order."""
    day_part, month_part = ("first", "next") if day_first else ("next", "first")
    values: dict[str, date] = {}
    for text, each in parts.items():
        month = (each.get("month") or each[month_part] or "").lower()
        day = each.get("day") or each[day_part] or ""
        try:
            value = date(int(each["year"] or ""), int(_MONTHS.get(month, month)), int(day))
            if each["hour"]:
                moment, region = datetime.combine(value, _clock(each)), each["region"]
                value = in_zone(moment, zone_called(region)) if region else moment
            values[text] = value
        except ValueError:
            continue
    return values


def _times_of_day(key: str, parts: dict[str, _Parts]) -> Dates:
    """Leaves 3:45 alone unless the key speaks of a time, as it may be a length or a score."""
    padded = all(each["half"] or len(each["hour"] or "") == 2 for each in parts.values())
    if _NO_CLOCK_KEY.search(key) or not (padded or _CLOCK_KEY.search(key)):
        return Dates({})
    if len({each["zone"] is None for each in parts.values()}) > 1:
        return Dates({})
    try:
        return Dates({text: _clock(each) for text, each in parts.items()})
    except ValueError:
        return Dates({})


def _clock(parts: _Parts) -> time:
    hour = int(parts["hour"] or "")
    if half := parts["half"]:
        if not 1 <= hour <= 12:
            raise ValueError(hour)
        hour = hour % 12 + (12 if half.lower() == "p" else 0)
    minute, second, fraction = (parts[name] or "00" for name in ("minute", "second", "fraction"))
    zone = parts["zone"] or ""
    return time.fromisoformat(
        f"{hour:02}:{minute}:{second}.{fraction}{'Z' if zone.isalpha() else zone}"
    )
