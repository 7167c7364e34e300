"""Checks the report's statistics on simulated reviews: `python -m benchmarks.simulations`."""

from collections.abc import Mapping
from datetime import date, timedelta
from statistics import fmean

import numpy as np
import polars as pl
from numpy.typing import NDArray

from paote_allennlp.report.analysis import FALSE_ALARMS
from paote_allennlp.report.drivers import drivers
from paote_allennlp.report.rises import rises

Flags = NDArray[np.bool_]

EFFECTS = {"login": 1.5, "price": 0.4, "ads": 0.0}

_DAYS = [date(2024, 1, 1) + timedelta(day) for day in range(366)]
_OTHER_THEMES = 20


def rise_found(seed: int, size: int, month: int | None, mixed: bool = False) -> dict[str, str]:
    """Gives the alerts of a year in which `login` goes from 2% to 20% in `month`, if in any.

    With `mixed`, a product that has five times the complaints grows from a tenth to nearly all.
    """
    draws = np.random.default_rng(seed)
    days = pl.Series([_DAYS[day] for day in draws.integers(len(_DAYS), size=size)])
    months = days.dt.month().to_numpy()
    is_worse = mixed & (draws.random(size) < 0.1 + 0.07 * months)
    rates = {f"theme {n}": 0.08 / (1 + n / 3) for n in range(_OTHER_THEMES)}
    rates["login"] = np.where(months >= (month or 13), 0.2, 0.02)  # type: ignore[assignment]
    made = {theme: draws.random(size) < rate * (1 + 4 * is_worse) for theme, rate in rates.items()}
    reviews = pl.DataFrame({"date": days, "product": np.where(is_worse, "A", "B")})
    found = rises(reviews.with_row_index("review"), _mentions(made), "theme", FALSE_ALARMS)
    return {theme: rise["since"] for theme, rise in found.items()}


def covered(seed: int, size: int) -> list[bool]:
    """Tells for each planted effect whether its interval holds it.

    Those who fault the login often fault the ads too, and one product is rated lower anyway.
    """
    draws = np.random.default_rng(seed)
    is_worse = draws.random(size) < 0.4
    login = draws.random(size) < 0.08 + 0.15 * is_worse
    made = {"login": login, "price": draws.random(size) < 0.1}
    made["ads"] = draws.random(size) < 0.05 + 0.5 * login
    lost = sum(EFFECTS[theme] * flags for theme, flags in made.items()) + 0.5 * is_worse
    ratings = 4.5 - lost + draws.normal(0, 0.7 + 0.4 * login)
    reviews = pl.DataFrame({"rating": ratings, "product": np.where(is_worse, "A", "B")})
    found = drivers(reviews.with_row_index("review"), _mentions(made))
    return [
        d["effect_interval"][0] <= EFFECTS[d["theme"]] <= d["effect_interval"][1] for d in found
    ]


def _mentions(made: Mapping[str, Flags]) -> pl.DataFrame:
    themes = np.repeat([*made], [flags.sum() for flags in made.values()])
    reviews = np.concatenate([*map(np.flatnonzero, made.values())]).astype(np.uint32)
    return pl.DataFrame({"review": reviews, "theme": themes, "polarity": "negative"})


if __name__ == "__main__":
    seeds = range(400)
    print("| Reviews | Dated within a month | False alerts | With a changing mix | Intervals |")
    for size in (300, 1_000, 10_000):
        months = {seed: 3 + seed % 9 for seed in seeds}
        dated = (
            abs(int(rise_found(seed, size, month).get("login", "99")[-2:]) - month) <= 1
            for seed, month in months.items()
        )
        shares = (
            fmean(dated),
            *(
                fmean(bool(rise_found(s, size, None, mixed)) for s in seeds)
                for mixed in (False, True)
            ),
            fmean(flag for seed in seeds for flag in covered(seed, size)),
        )
        print(f"| {size:,} |", *(f"{share:.1%} |" for share in shares))
