"""Dates as exports and people write them. One without a zone is UTC."""

import re
from datetime import UTC, datetime, timedelta
from typing import Any

from dateutil import parser

from evals.readers.fields import text

_NUMBER = re.compile(r"\d+(\.\d+)?(e\+?\d+)?", re.IGNORECASE)
_COMPACT = re.compile(r"20\d{6}(\d{6})?")
_YEAR_FIRST = re.compile(r"\d{4}\D")
_YEAR_LAST = re.compile(r"(?<![\d:/.-])(\d\d?)([/.-])(\d\d?)\2(?:\d{4}|\d\d)(?!\d)")
_SPREADSHEET_EPOCH = datetime(1899, 12, 30, tzinfo=UTC)
_NO_DAY = datetime(1, 1, 1, tzinfo=UTC)
_HOURS = {"EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7}
_HOURS |= {"BST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "JST": 9, "AEST": 10, "AEDT": 11}


def orders(value: Any) -> set[bool] | None:
    """The values of `day_first` that make sense of a date such as 03/04/2025; None for others.

    The set is empty where the order makes no difference.
    """
    if not isinstance(value, str) or not (match := _YEAR_LAST.search(value[:100])):
        return None
    one, two = int(match[1]), int(match[3])
    if one == two or min(one, two) > 12:
        return set()
    if max(one, two) > 12:
        return {one > 12}
    return {True} if match[2] == "." else {True, False}


def parse(value: Any, day_first: bool = False) -> datetime | None:
    if isinstance(value, dict):  # MongoDB's extended JSON.
        value = value.get("$date")
    if not (written := text(value).strip()) or len(written) > 100:
        return None
    try:
        moment = _parse(written, day_first)
        moment = moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except (ValueError, ArithmeticError, OSError):
        return None
    return moment if moment.year >= 1970 else None


def _parse(written: str, day_first: bool) -> datetime:
    if _NUMBER.fullmatch(written) and not _COMPACT.fullmatch(written):
        return _from_number(float(written))
    try:
        return datetime.fromisoformat(written)
    except ValueError:
        return parser.parse(
            written,
            default=_NO_DAY,
            dayfirst=day_first and not _YEAR_FIRST.match(written),
            tzinfos=lambda name, offset: offset or _HOURS.get(name, 0) * 3600,
        )


def _from_number(number: float) -> datetime:
    if 30_000 < number < 80_000:
        return _SPREADSHEET_EPOCH + timedelta(seconds=round(number * 86_400))
    if not 1e8 < number < 1e20:
        raise ValueError
    while number > 1e11:  # Milliseconds, microseconds or nanoseconds.
        number /= 1000
    return datetime.fromtimestamp(number, UTC)
