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

    def axis(self, days: pl.Series) -> list[date]:
        """Gives the first day of each period from the earliest of the days to the latest."""
        starts = days.dt.truncate(self.length)
        if starts.is_null().all():
            return []
        first, last = starts.drop_nulls().sort()[[0, -1]]
        return pl.date_range(first, last, self.length, eager=True).to_list()


DAY = Period("1d", date.isoformat)
MONTH = Period("1mo", lambda day: f"{day:%Y-%m}")
_YEAR = Period("1y", lambda day: f"{day.year}")
_WEEK = Period("1w", lambda day: f"{day:%G-W%V}")
_QUARTER = Period("1q", lambda day: f"{day.year}-Q{(day.month + 2) // 3}")


def period_for(days: pl.Series) -> Period:
    """Chooses the shortest period, from a day to a year, of which there are few enough."""
    most = min(MAX_PERIODS, max(MIN_PERIODS, days.count() // REVIEWS_PER_PERIOD))
    distinct = days.drop_nulls().unique()
    for period in (DAY, _WEEK, MONTH, _QUARTER):
        filled = distinct.dt.truncate(period.length).n_unique()
        if filled <= most and len(period.axis(distinct)) <= _MAX_WITH_EMPTY:
            return period
    return _YEAR
