"""Keeps a date and time in one form, which is the same in a file, the store and an export."""

import re
from datetime import UTC, date, datetime, time, tzinfo
from zoneinfo import ZoneInfo

import pytz

_OFFSET = re.compile(r"Z|[+-][\d:]+")


def zone_called(name: str) -> tzinfo:
    """Returns the zone with a name such as Europe/Oslo or +02:00, or raises ValueError."""
    if _OFFSET.fullmatch(name):
        return time.fromisoformat(f"00:00{name}").tzinfo or UTC
    try:
        return UTC if name == "UTC" else ZoneInfo(name)
    except (KeyError, OSError):
        raise ValueError(name) from None


def parse_datetime(text: str) -> datetime:
    """Reads ISO 8601, which Neo4j may follow with the name of a zone, or raises ValueError.

    >>> iso_text(parse_datetime("2018-05-10T10:30[Europe/Berlin]"))
    '2018-05-10T10:30:00+02:00[Europe/Berlin]'
    """
    moment, _, zone = text.removesuffix("]").partition("[")
    value = datetime.fromisoformat(moment)
    return in_zone(value, zone_called(zone)) if zone else value


def in_zone(value: datetime, zone: tzinfo) -> datetime:
    """Gives the zone to a local time, or converts to it. An hour that clocks skip moves on."""
    try:
        moment = value.replace(tzinfo=value.tzinfo or zone)
        # Neo4j's driver crashes the process on a ZoneInfo. It works with the zones of pytz.
        return moment.astimezone(pytz.timezone(zone.key) if isinstance(zone, ZoneInfo) else zone)
    except (OverflowError, pytz.UnknownTimeZoneError):
        raise ValueError(value) from None


def standard(value: datetime) -> datetime:
    """Returns the moment in the form that `parse_datetime` gives, whichever library made it."""
    plain = datetime.fromisoformat(value.isoformat())
    name = getattr(value.tzinfo, "key", None) or getattr(value.tzinfo, "zone", None)  # Or pytz's.
    try:
        return in_zone(plain, zone_called(name)) if name else plain
    except ValueError:
        return plain


def standard_time(value: time) -> time:
    """Returns the time with its offset as a zone of pytz, the only kind that the driver takes."""
    offset = value.utcoffset()
    zone = None if offset is None else pytz.FixedOffset(int(offset.total_seconds() / 60))
    return value.replace(tzinfo=zone, fold=0)


def iso_text(value: date | time) -> str:
    """Writes a value as Neo4j does, with the name of its zone if it has one."""
    name = isinstance(value, datetime) and getattr(value.tzinfo, "zone", None)
    return f"{value.isoformat()}[{name}]" if name else value.isoformat()
