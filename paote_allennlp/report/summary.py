"""Puts a report's leading figures into a few plain sentences."""

from collections.abc import Iterator, Sequence
from typing import Any

import polars as pl

from paote_allennlp.report.periods import first_day
from paote_allennlp.report.tally import IS_COMPLAINT, Tally
from paote_allennlp.report.themes import OVERALL

Sentence = dict[str, Any]
"""A sentence has its `text`, and the `kind`, `theme`, `problem` and `since` of its evidence."""

_RISES = 2


def summary(
    tally: Tally, drivers: Sequence[dict[str, Any]], rises: Sequence[dict[str, Any]]
) -> Iterator[Sentence]:
    mentions = tally.mentions.filter(pl.col("theme") != OVERALL)
    named = mentions.drop_nulls("problem")

    def share(count: int) -> str:
        return (
            f"{count:,} of {len(tally.reviews):,} reviews ({_percent(count / len(tally.reviews))})"
        )

    for theme, count in _leader(mentions.filter(IS_COMPLAINT), "theme"):
        yield _sentence(
            f"Complaints are most often about {theme}: {share(count)}.", "negative", theme
        )
    for theme, problem, count in _leader(named.filter(~pl.col("request")), "theme", "problem"):
        text = f'The commonest problem is in {share(count)}, in words such as "{problem}".'
        yield _sentence(text, "negative", theme, problem)
    for driver in [driver for driver in drivers if driver["is_clear"]][:1]:
        low, high = driver["interval"]
        text = (
            f"Complaints about {driver['theme']} cost the most. Without them, the mean rating "
            f"would be about {driver['stars_lost']:.2f} higher ({low:.2f} to {high:.2f})."
        )
        yield _sentence(text, "negative", driver["theme"])
    for rise in rises[:_RISES]:
        text = (
            f"Complaints about {rise['theme']} are in {_percent(rise['share'])} of reviews since "
            f"{_spelled(rise['since'])}, up from {_percent(rise['earlier_share'])}."
        )
        yield _sentence(text, "negative", rise["theme"], since=rise["since"])
    for theme, count in _leader(mentions.filter(pl.col("polarity") == "positive"), "theme"):
        yield _sentence(f"Praise is most often for {theme}: {share(count)}.", "positive", theme)
    for theme, problem, count in _leader(named.filter("request"), "theme", "problem"):
        text = f'The commonest request is in {share(count)}, in words such as "{problem}".'
        yield _sentence(text, "request", theme, problem)


def _leader(mentions: pl.DataFrame, *keys: str) -> list[tuple[Any, ...]]:
    """Gives the group with the most reviews and their number, unless it has only one."""
    counts = mentions.group_by(keys).agg(pl.n_unique("review")).cast(dict.fromkeys(keys, pl.String))
    most = counts.filter(pl.col("review") == pl.max("review"), pl.col("review") > 1)
    return most.sort(keys[::-1]).head(1).rows()


def _sentence(
    text: str, kind: str, theme: str, problem: str | None = None, since: str | None = None
) -> Sentence:
    return {"text": text, "kind": kind, "theme": theme, "problem": problem, "since": since}


def _percent(share: float) -> str:
    digits = 0 if share >= 0.1 or not share else 1
    return f"{share + 1e-9:.{digits}%}"  # A half is rounded up, as it is on the page.


def _spelled(since: str) -> str:
    day = first_day(since)
    return f"{day.day} {day:%B %Y}" if since == day.isoformat() else f"{day:%B %Y}"
