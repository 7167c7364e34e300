"""Makes the data that the page holds. `page/README.md` describes it.

Reviews of the same product, rating, period and language share a *cell*. Each figure is counted
here, cell by cell, so the page has only to add up the cells that a filter lets through.
"""

import base64
import gzip
import json
from collections.abc import Iterator

import numpy as np
import polars as pl

from paote_allennlp.report import evidence
from paote_allennlp.report.analysis import analyses
from paote_allennlp.report.figures import commonest, typical_words
from paote_allennlp.report.tally import MAX_PRODUCTS, Tally
from paote_allennlp.report.themes import OVERALL
from paote_allennlp.report.topics import UNSTATED
from paote_allennlp.text.language import name_of_language

MAX_BYTES = 7_400_000
MAX_TOPICS = 5_000

_MAX_COUNTS = 1_500_000
_BYTES_PER_CHARACTER = 0.58
_LISTED_WORDINGS = 6
_FACETS = ("product", "rating", "period", "language")


def page_data(tally: Tally) -> tuple[str, dict[str, int]]:
    """Gives the data, packed to at most about `MAX_BYTES`, and how much of the whole it holds."""
    inferred = dict(analyses(tally))
    items, members = _items(tally)
    for most in (MAX_PRODUCTS, MAX_PRODUCTS // 4, MAX_PRODUCTS // 20):
        cells, cell, products = _cells(tally, most)
        counts = _counts(members, cell)
        if len(counts) <= _MAX_COUNTS:
            break
    wanted = evidence.in_order_of_need(counts, cells, tally.reviews, members)
    data = {
        "products": products,
        "periods": tally.periods,
        "languages": [(code, name_of_language(code)) for code in tally.languages],
        "cells": cells.drop("cell").to_dict(as_series=False),
        "analyses": [inferred[name] for name in (None, *products)],
    }
    items = items.join(_series(counts), on="item").sort("item")
    fixed = len(_packed(json.dumps(data))) + 2 * len(counts)
    characters = (MAX_BYTES - fixed) / _BYTES_PER_CHARACTER
    while True:
        held = evidence.held(wanted, characters)
        quotes = evidence.quoted(held, tally, members, cell)
        shown = members.filter(pl.col("review").is_in(held.implode()))["item"].unique()
        listed = items.filter(pl.col("item").is_in(shown.implode()))
        parts = f'"items":{listed.write_json()},"reviews":{quotes.write_json()}'
        packed = _packed(f"{{{parts},{json.dumps(data)[1:]}")
        if len(packed) <= MAX_BYTES or len(held) < 2:
            break
        characters *= 0.9 * (MAX_BYTES - fixed) / (len(packed) - fixed)
    return packed, {
        "products": len(products),
        "reviews": len(held),
        "all_reviews": len(wanted),
        "topics": listed.filter(pl.col("type") == "topic")["name"].n_unique(),
        "all_topics": len({*tally.mentions["topic"].unique()} - {UNSTATED}),
    }


def _items(tally: Tally) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Lists all that the page counts, and which mention of which review counts for which item."""
    items, members, first = [], [], 0
    for type_, mentions in _by_type(tally):
        keys = ["kind", "theme", "name"]
        words = (
            commonest(mentions, keys, "aspect", _LISTED_WORDINGS)
            if type_ == "topic"
            else typical_words(mentions, keys, with_aspect=True)
        )
        own = mentions.group_by(keys, maintain_order=True).agg("mention", "review")
        own = own.with_row_index("item", first)
        members.append(own.select("item", "mention", "review").explode("mention", "review"))
        own = own.select("item", *keys).join(words, on=keys, how="left", nulls_equal=True)
        apart = {"theme": [OVERALL], "topic": tally.own_names}.get(type_, [])
        items.append(
            own.cast(dict.fromkeys(keys, pl.String)).with_columns(
                pl.col("words").fill_null([]), type=pl.lit(type_), apart=pl.col("name").is_in(apart)
            )
        )
        first += len(own)
    return pl.concat(items), pl.concat(members)


def _by_type(tally: Tally) -> Iterator[tuple[str, pl.DataFrame]]:
    mentions = tally.mentions.with_row_index("mention").with_columns(kind="polarity")
    yield "theme", mentions.with_columns(name="theme")
    kind = pl.when("request").then(pl.lit("request")).otherwise(pl.lit("negative"))
    yield "problem", mentions.drop_nulls("problem").with_columns(kind=kind, name="problem")
    named = mentions.filter(pl.col("topic") != UNSTATED)
    sizes = named.group_by("topic", maintain_order=True).len()
    leading = sizes.sort("len", descending=True, maintain_order=True)["topic"].head(MAX_TOPICS)
    named = named.filter(pl.col("topic").is_in(leading.implode()))
    yield "topic", named.with_columns(name="topic", theme=pl.lit(None, pl.Boolean))


def _cells(tally: Tally, most: int) -> tuple[pl.DataFrame, pl.Series, list[str]]:
    """Gives the cells, each review's cell, and the products that are told apart."""
    products = tally.products[:most]
    facets = tally.reviews.select(
        pl.col("product").cast(pl.Enum(products), strict=False).to_physical(),
        "rating",
        pl.col("period").to_physical(),
        "language",
    )
    cells = facets.group_by(_FACETS).len("reviews").sort(_FACETS).with_row_index("cell")
    placed = facets.join(cells, on=_FACETS, nulls_equal=True, maintain_order="left")
    return cells, placed["cell"], products


def _counts(members: pl.DataFrame, cell: pl.Series) -> pl.DataFrame:
    """Counts each item's reviews in each cell, and draws one of them at random."""
    lots = pl.Series(np.random.default_rng(0).permutation(len(cell)), dtype=pl.UInt32)
    # The members are in order of item, and then of review.
    item, review = pl.col("item"), pl.col("review")
    is_new = item.ne_missing(item.shift()) | review.ne_missing(review.shift())
    once = members.select(item, review).filter(is_new)
    placed = once.select("item", cell=cell[once["review"]], lot=lots[once["review"]])
    counts = placed.group_by("item", "cell").agg(pl.len(), pl.min("lot")).sort("item", "cell")
    return counts.with_columns(review=lots.arg_sort()[counts["lot"]])


def _series(counts: pl.DataFrame) -> pl.DataFrame:
    cell = pl.col("cell").cast(pl.Int32)
    return counts.group_by("item").agg(steps=cell.diff().fill_null(cell.first()), counts="len")


def _packed(text: str) -> str:
    return base64.b64encode(gzip.compress(text.encode(), 5, mtime=0)).decode()
