"""Ratings and dates, as people write them."""

import re
from collections.abc import Callable, Collection
from datetime import date, datetime, timedelta
from typing import Any

from dateutil import parser

from paote_allennlp.errors import DataError

MIN_PERIODS, MAX_PERIODS = 4, 24
REVIEWS_PER_PERIOD = 20

_RATING = re.compile(
    r"(\d{1,3}(?:[.,]\d+)?)\s*(?:stars?|(?:/|out of|of)\s*\d+(?:\s*stars)?)?", re.I
)
_TWO_NUMBERS = re.compile(r"(\d\d?)([-/. ])(\d\d?)[-/.,] ?\d\d")
_SERIAL = re.compile(r"[3-6]\d{4}(\.\d+)?")
_SERIAL_ZERO = date(1899, 12, 30)
_PERIODS: tuple[Callable[[date], str], ...] = (
    date.isoformat,
    lambda day: f"{day:%G-W%V}",
    lambda day: f"{day:%Y-%m}",
    lambda day: f"{day.year}-Q{(day.month + 2) // 3}",
    lambda day: f"{day.year}",
)


def rating_of(value: Any) -> float | None:
    match = _RATING.fullmatch(str(value).strip())
    return float(match[1].replace(",", ".")) if match else None


def periods_of(dates: Collection[str], day_first: bool | None) -> dict[str, str]:
    """Each readable date's day, week, month, quarter or year: the finest that gives few enough."""
    written = {*dates}
    most = min(MAX_PERIODS, max(MIN_PERIODS, len(dates) // REVIEWS_PER_PERIOD))
    if day_first is None:
        day_first = _is_day_first(written)
    days = {text: day for text in written if (day := _day(text, day_first))}
    distinct = {*days.values()}
    period = next((p for p in _PERIODS if len({*map(p, distinct)}) <= most), _PERIODS[-1])
    return {text: period(day) for text, day in days.items()}


def _is_day_first(written: Collection[str]) -> bool:
    found = [match for text in written if (match := _TWO_NUMBERS.match(text))]
    day_first = any(int(match[1]) > 12 or match[2] == "." for match in found)
    month_first = any(int(match[3]) > 12 for match in found)
    unclear = (
        m.string for m in found if int(m[1]) != int(m[3]) and max(int(m[1]), int(m[3])) <= 12
    )
    if day_first == month_first and (example := min(unclear, default=None)):
        raise DataError(f"is {example!r} day first or month first? Give --dates dmy or --dates mdy")
    return day_first


def _day(text: str, day_first: bool) -> date | None:
    if _SERIAL.fullmatch(text):
        return _SERIAL_ZERO + timedelta(float(text))
    try:
        day = datetime.fromisoformat(text).date()
    except ValueError:
        try:
            # The parser fills what is missing from the default: a date without a year is unread.
            swap = day_first and bool(_TWO_NUMBERS.match(text))
            day = parser.parse(text[:64], dayfirst=swap, ignoretz=True, default=datetime.min).date()
        except (ValueError, OverflowError):
            return None
    return day if day.year > 1970 else None
