"""Sorts days into the periods of a report's time axis."""

from collections.abc import Callable
from datetime import date
from typing import NamedTuple

import polars as pl

MIN_PERIODS, MAX_PERIODS = 4, 24
REVIEWS_PER_PERIOD = 20

_MAX_WITH_EMPTY = 5 * MAX_PERIODS


class Period(NamedTuple):
    length: str
    """This is the period's length, as polars spells it."""
    name: Callable[[date], str]

    def filled(self, days: pl.Series) -> list[date]:
        """Gives the first day of each period that holds one of the days, in order."""
        return days.drop_nulls().unique().dt.truncate(self.length).unique().sort().to_list()

    def axis(self, days: pl.Series) -> list[date]:
        """Gives those periods, and the empty ones between them."""
        if not (starts := self.filled(days)):
            return []
        return pl.date_range(starts[0], starts[-1], self.length, eager=True).to_list()


DAY = Period("1d", date.isoformat)
MONTH = Period("1mo", lambda day: f"{day:%Y-%m}")
_YEAR = Period("1y", lambda day: f"{day.year}")
_WEEK = Period("1w", lambda day: f"{day:%G-W%V}")
_QUARTER = Period("1q", lambda day: f"{day.year}-Q{(day.month + 2) // 3}")


def first_day(name: str) -> date:
    """Gives the day on which a named day or month begins."""
    return date.fromisoformat(f"{name}-01"[:10])


def period_for(days: pl.Series) -> Period:
    """Chooses the shortest period, from a day to a year, of which there are few enough."""
    most = min(MAX_PERIODS, max(MIN_PERIODS, days.count() // REVIEWS_PER_PERIOD))
    distinct = days.drop_nulls().unique()
    for period in (DAY, _WEEK, MONTH, _QUARTER):
        if len(period.filled(distinct)) <= most and len(period.axis(distinct)) <= _MAX_WITH_EMPTY:
            return period
    return _YEAR
