"""Turns the reviews' pairs into mentions: a table with a row for each pair that counts."""

from collections import Counter
from collections.abc import Callable

import polars as pl

from paote_allennlp.report.edits import TopicEdits
from paote_allennlp.report.frames import SIDES, term
from paote_allennlp.report.reviews import without
from paote_allennlp.report.topics import folded, group, wording

START = pl.min_horizontal("aspect_start", "opinion_start")
END = pl.max_horizontal("aspect_end", "opinion_end")

_PASTED_LENGTH = 80
_LONGEST_WORDING = 200
_REVIEWS_AT_ONCE = 50_000


def mentions_of(reviews: pl.DataFrame, edits: TopicEdits, left_out: Counter[str]) -> pl.DataFrame:
    """Gives each pair with its `review`, the wordings of its terms, and its `topic`."""
    parts = reviews.select("review", "text", "pairs").iter_slices(_REVIEWS_AT_ONCE)
    mentions = pl.concat(map(_pairs, parts))
    # A pair whose long passage stood in an earlier review is part of a signature, or the like.
    is_pasted = pl.col("passage").is_not_null() & (
        pl.col("text") != pl.col("text").first().over("passage")
    )
    is_dropped = mentions.select(is_pasted).to_series()
    mentions = without(mentions.drop("text", "passage"), is_dropped, "pasted_opinions", left_out)
    aspects = mapped(mentions["aspect"], wording)
    topics = group(dict(aspects.value_counts().iter_rows()), edits)
    return mentions.with_columns(
        aspects,
        mapped(mentions["opinion"], folded),
        pl.col("polarity").fill_null("neutral"),
        topic=mapped(aspects, topics.get),
    ).drop_nulls("topic")


def mapped(words: pl.Series, change: Callable[[str], str | None]) -> pl.Series:
    """Changes each value of a categorical column, with one call for each distinct value."""
    distinct = words.unique()
    changed = pl.Series([*map(change, distinct.to_list())], dtype=pl.Categorical)
    rows = pl.Series(range(len(distinct)), dtype=pl.UInt32)
    return changed[words.to_physical().replace_strict(distinct.to_physical(), rows)].alias(
        words.name
    )


def _pairs(reviews: pl.DataFrame) -> pl.DataFrame:
    passage = pl.col("text").str.slice(START, _PASTED_LENGTH)
    return (
        reviews.explode("pairs", keep_nulls=False)
        .unnest("pairs")
        .with_columns(
            *(
                term(side).str.head(_LONGEST_WORDING).fill_null("").cast(pl.Categorical).alias(side)
                for side in SIDES
            ),
            passage=pl.when(passage.str.len_chars() == _PASTED_LENGTH).then(passage.hash()),
            text=pl.col("text").hash(),
        )
    )
