"""Makes dates comparable. Cypher compares dates, local and zoned times only with their like."""

from datetime import UTC, date, datetime

_TIMED = "LOCAL DATETIME | ZONED DATETIME"


def day(value: str) -> str:
    """The day on the calendar where it was recorded. Anything but a date is missing."""
    return f"CASE WHEN {value} IS :: DATE | {_TIMED} THEN date({value}) END"


def instant(value: str) -> str:
    """The time in UTC, which is taken to be the zone of a value that has none."""
    return _timed(value, "datetime", ", timezone: 'Z'")


def comparable(value: str, constant: object) -> str:
    """`value` in the form that compares with `in_utc(constant)`."""
    if isinstance(constant, datetime):
        return instant(value) if constant.tzinfo else _timed(value, "localdatetime")
    return day(value) if isinstance(constant, date) else value


def in_utc(constant: object) -> object:
    is_zoned = isinstance(constant, datetime) and constant.tzinfo
    return constant.astimezone(UTC) if isinstance(constant, datetime) and is_zoned else constant


def _timed(value: str, function: str, zone: str = "") -> str:
    return (
        f"CASE WHEN {value} IS :: DATE NOT NULL THEN {function}({{date: {value}{zone}}}) "
        f"WHEN {value} IS NOT NULL AND {value} IS :: {_TIMED} "
        f"THEN {function}({{datetime: {value}{zone}}}) END"
    )
