"""Chooses the reviews that the page holds as evidence, where it has no room for all of them."""

from bisect import bisect_left
from typing import Any

import numpy as np
import polars as pl

from paote_allennlp.files.pair_tables import OFFSET_COLUMNS
from paote_allennlp.report.tally import Tally
from paote_allennlp.text.cleaning import clean

# A figure's need of evidence is its count, times the weight of the filter that it takes to see it.
_WEIGHTS = {
    (): 100,
    ("product",): 4,
    ("period",): 4,
    ("rating",): 4,
    ("language",): 4,
    ("cell",): 1,
}
_CHARACTERS_OF_A_MENTION = 10
_MARKUP = r"<[/a-zA-Z]|&#?\w+;|\[\[VIDEOID"


def in_order_of_need(
    counts: pl.DataFrame, cells: pl.DataFrame, reviews: pl.DataFrame, members: pl.DataFrame
) -> pl.DataFrame:
    """Lists the reviews, with their `size` on the page.

    Each figure draws one of its reviews. Those of large figures come first, and the undrawn last.
    """
    counts = counts.hstack(cells.select("product", "period", "rating", "language")[counts["cell"]])
    drawn = pl.concat(
        counts.group_by("item", *facet)
        .agg(pl.col("review").get(pl.col("lot").arg_min()), need=weight * pl.sum("len"))
        .group_by("review")
        .agg(pl.max("need"))
        for facet, weight in _WEIGHTS.items()
    )
    marks = pl.Series(np.bincount(members["review"], minlength=len(reviews)))
    size = pl.col("text").str.len_bytes() + _CHARACTERS_OF_A_MENTION * (marks + 2)
    return (
        reviews.select("review", size=size)
        .join(drawn.group_by("review").agg(pl.max("need")), on="review", how="left")
        .sort(pl.col("need").fill_null(0), pl.col("review").hash(), descending=True)
    )


def held(wanted: pl.DataFrame, characters: float) -> pl.Series:
    return wanted.filter(pl.col("size").cum_sum() <= characters)["review"]


def quoted(
    numbers: pl.Series, tally: Tally, members: pl.DataFrame, cell: pl.Series
) -> pl.DataFrame:
    """Gives these reviews whole. A mark is a mention's four offsets, and then its items."""
    own = members.filter(pl.col("review").is_in(numbers.implode()))
    items = own.group_by("mention").agg("item").sort("mention")
    mentions = tally.mentions.select("review", "score", *OFFSET_COLUMNS)[items["mention"]]
    mentions = mentions.with_columns(items["item"])
    marks = mentions.group_by("review").agg(
        pl.mean("score"), marks=pl.concat_list(*OFFSET_COLUMNS, "item")
    )
    facts = tally.reviews.select("review", "text", "date").with_columns(cell)[numbers]
    quotes = facts.join(marks, on="review", how="left").with_columns(pl.col("marks").fill_null([]))
    # The page quotes in this order, so the reviews that the model is surest of come first.
    quotes = quotes.sort("score", "review", descending=[True, False], nulls_last=True)
    is_marked_up = quotes["text"].str.contains(_MARKUP)
    quotes = quotes.select("cell", "date", "text", "marks")
    cleaned = [*map(_without_markup, quotes.filter(is_marked_up).iter_rows(named=True))]
    return pl.concat([quotes.filter(~is_marked_up), pl.DataFrame(cleaned, quotes.schema)])


def _without_markup(quote: dict[str, Any]) -> dict[str, Any]:
    text, starts, _ = clean(quote["text"])
    places = len(OFFSET_COLUMNS)
    marks = [
        [offset and bisect_left(starts, offset) for offset in mark[:places]] + mark[places:]
        for mark in quote["marks"]
    ]
    return quote | {"text": text, "marks": marks}
