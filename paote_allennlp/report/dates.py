"""Reads dates as people write them."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from datetime import date, datetime, timedelta
from typing import Literal

from dateutil import parser

from paote_allennlp.errors import DataError

DateOrder = Literal["dmy", "mdy", "ymd"]

DATE_ORDERS: dict[DateOrder, str] = {"dmy": "day first", "mdy": "month first", "ymd": "year first"}

_MONTHS = "|".join(name for names in parser.parserinfo.MONTHS for name in names)
# Before the first digit or month stands a weekday, or words such as "Reviewed in Canada on".
_DATE_START = re.compile(rf"\d|\b(?:{_MONTHS})\b", re.IGNORECASE)
_THREE_NUMBERS = re.compile(
    r"(?:\d\d?:[\d:]+\D+)?(\d\d?)[-/. ]+(\d\d?)[-/., ]+(\d{4}|\d\d?)(?![\d:])|(\d\d)(\d\d)(\d\d)$"
)
_DOTTED = re.compile(r"\d\d?\. ?\d\d?\.")
_SERIAL = re.compile(r"[3-6]\d{4}(\.\d+)?")
_SERIAL_ZERO = date(1899, 12, 30)
_FIRST_YEAR = 1971


def days_of(written: Iterable[str], order: DateOrder | None) -> dict[str, date]:
    """Gives the day of each date that can be read, and raises if their order is unclear."""
    days, readings = {}, {}
    for text in written:
        bare = text[start.start() :] if (start := _DATE_START.search(text)) else ""
        if numbers := _THREE_NUMBERS.match(bare):
            readings[text] = _readings([*filter(None, numbers.groups())])
        elif day := _unambiguous_day(bare):
            days[text] = day
    orders = [order] if order else _possible_orders(readings)
    for text, by_order in sorted(readings.items()):
        possible = {order: by_order[order] for order in orders if order in by_order}
        if len({*possible.values()}) > 1:
            question = " or ".join(DATE_ORDERS[order] for order in possible)
            answers = " or ".join(f"--dates {order}" for order in possible)
            raise DataError(f"is {text!r:.80} {question}? Give {answers}")
        if possible:
            days[text] = min(possible.values())
    return days


def _readings(numbers: list[str]) -> dict[DateOrder, date]:
    """Gives the day that three numbers mean in each order that makes sense of them."""
    readings = {}
    for order in DATE_ORDERS:
        year, month, day = (numbers[order.index(part)] for part in "ymd")
        with suppress(ValueError):
            reading = date(int(year) + 2000 * (len(year) == 2), int(month), int(day))
            # No review comes from the future, so `31/01/24` is not of 2031.
            if reading.year >= _FIRST_YEAR and (
                len(year) == 4 or reading.year <= date.today().year
            ):
                readings[order] = reading
    return readings


def _possible_orders(readings: Mapping[str, Mapping[DateOrder, date]]) -> list[DateOrder]:
    """Gives the orders that fit every date, or all orders if the dates contradict each other."""
    fitting = [o for o in DATE_ORDERS if all(o in found for found in readings.values() if found)]
    if "dmy" in fitting and any(map(_DOTTED.search, readings)):
        return [order for order in fitting if order != "mdy"]
    return fitting or [*DATE_ORDERS]


def _unambiguous_day(text: str) -> date | None:
    """Reads a spreadsheet's serial number, or a date with its year first or its month named."""
    if _SERIAL.fullmatch(text):
        return _SERIAL_ZERO + timedelta(float(text))
    try:
        day = datetime.fromisoformat(text).date()
    except ValueError:
        try:
            # The parser fills what is missing from the default: a date without a year is unread.
            day = parser.parse(text[:64], ignoretz=True, default=datetime.min).date()
        except (ValueError, OverflowError):
            return None
    return day if day.year >= _FIRST_YEAR else None
