"""Holds what a report counts: two tables, of the reviews and of their mentions."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

import polars as pl

from paote_allennlp.report.edits import TopicEdits
from paote_allennlp.report.grouping import grouped
from paote_allennlp.report.mentions import mentions_of
from paote_allennlp.report.periods import period_for

MAX_PRODUCTS = 100
"""This many products, the most reviewed, get their own drivers, rises and summary."""

IS_COMPLAINT = pl.col("polarity") == "negative"


@dataclass
class Tally:
    reviews: pl.DataFrame
    """These have `review`, `id`, `text`, `product`, `rating`, `date`, `period` and `language`."""
    mentions: pl.DataFrame
    """These have their `review` with its `rating` and `period`, and each pair with its groups."""
    periods: list[str]
    """These are in order, and those without a review are here too."""
    own_names: list[str]
    left_out: Counter[str] = field(default_factory=Counter)
    """This counts the rows, opinions, ratings and dates that could not be used, by cause."""
    has_mixed_scales: bool = False

    @classmethod
    def of(cls, reviews: pl.DataFrame, edits: TopicEdits, left_out: Counter[str]) -> "Tally":
        period = period_for(reviews["date"])
        names = {start: period.name(start) for start in period.axis(reviews["date"])}
        starts = reviews["date"].dt.truncate(period.length)
        periods = starts.replace_strict(names, default=None, return_dtype=pl.Enum(names.values()))
        reviews = reviews.with_row_index("review").with_columns(period=periods)
        mentions = mentions_of(reviews, edits, left_out)
        reviews = reviews.select(
            "review", "id", "text", "product", "rating", "date", "period", "language"
        )
        mentions, own_names = grouped(mentions, reviews, edits)
        mentions = mentions.hstack(reviews.select("rating", "period")[mentions["review"]])
        return cls(reviews, mentions, [*names.values()], own_names, left_out)

    @property
    def has_polarity(self) -> bool:
        return self.mentions.is_empty() or (self.mentions["polarity"] != "neutral").any()

    @cached_property
    def products(self) -> list[str]:
        """Lists the products, the most reviewed first."""
        counts = self.reviews["product"].drop_nulls().value_counts()
        return counts.sort("count", "product", descending=[True, False])["product"].to_list()

    @cached_property
    def languages(self) -> dict[str, int]:
        """Counts the reviews in each language, the commonest first."""
        counts = self.reviews["language"].drop_nulls().value_counts()
        return dict(counts.sort("count", "language", descending=[True, False]).iter_rows())

    def leading_products(self) -> Iterator[tuple[str, "Tally"]]:
        """Yields the own tally of each of the most reviewed products."""
        names = self.products[:MAX_PRODUCTS]
        place = self.reviews["product"].cast(pl.Enum(names), strict=False)
        reviews = self.reviews.group_by(place).agg("review")
        mentions = place[self.mentions["review"]].to_frame().with_row_index()
        own_reviews = dict(zip(reviews["product"], reviews["review"], strict=True))
        rows = mentions.group_by("product").agg("index")
        own_mentions = dict(zip(rows["product"], rows["index"], strict=True))
        for name in names:
            parts = self.reviews[own_reviews[name]], self.mentions[own_mentions.get(name, [])]
            yield name, replace(self, reviews=parts[0], mentions=parts[1])
