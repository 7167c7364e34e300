"""Counts the reviews of each theme, problem, request and topic, for all products or for each."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import polars as pl

from paote_allennlp.records import POLARITIES
from paote_allennlp.report.tally import IS_COMPLAINT, Tally
from paote_allennlp.report.themes import OVERALL

Figures = dict[str, Any]

KINDS = (*POLARITIES, "request")

_TYPICAL_WORDS, _LISTED_WORDINGS = 4, 12
_BARE_NEGATIONS = ("", "no", "not", "never")
_RECENT_SHARE = 0.25
_REVIEWS_AT_ONCE = 30_000

_REVIEWS = pl.len().alias("reviews")
_RATING = pl.mean("rating").round(2)


def figures(tally: Tally) -> Figures:
    """Gives the figures of all the reviews. Each list has its largest item first."""
    whole = pl.lit(0).alias("part")
    return _figures(tally.reviews.with_columns(whole), tally.mentions.with_columns(whole))[0]


def figures_of_products(tally: Tally) -> Iterator[tuple[str, Figures]]:
    """Yields each product's figures. Many small products are counted in one go."""
    part = tally.reviews["product"].cast(pl.Enum(tally.products)).to_physical().alias("part")
    reviews = tally.reviews.with_columns(part)
    mentions = tally.mentions.with_columns(part[tally.mentions["review"]])
    sizes = part.drop_nulls().value_counts().sort("part")
    for batch in sizes.group_by(pl.col("count").cum_sum() // _REVIEWS_AT_ONCE, maintain_order=True):
        is_here = pl.col("part").is_between(batch[1]["part"][0], batch[1]["part"][-1])
        views = _figures(reviews.filter(is_here), mentions.filter(is_here))
        yield from ((tally.products[number], views[number]) for number in sorted(views))


def commonest(rows: pl.DataFrame, keys: Sequence[str], column: str, count: int) -> pl.DataFrame:
    """Lists for each group its `count` commonest values of `column`, as `words`."""
    counted = rows.group_by(*keys, column, maintain_order=True).len()
    ranked = counted.sort("len", descending=True, maintain_order=True)
    words = pl.col(column).head(count).cast(pl.String)
    return ranked.group_by(keys).agg(words=words)


def typical_words(mentions: pl.DataFrame, keys: Sequence[str], with_aspect: bool) -> pl.DataFrame:
    """Lists the commonest opinions of each group. With their aspects, they are whole phrases."""
    if not with_aspect:
        worded = mentions.filter(~pl.col("opinion").is_in(_BARE_NEGATIONS))
        return commonest(worded, keys, "opinion", _TYPICAL_WORDS)
    terms = [pl.col("aspect").cast(pl.String), pl.col("opinion").cast(pl.String)]
    in_order = pl.when(pl.col("opinion_start") < pl.col("aspect_start"))
    phrase = in_order.then(pl.concat_str(terms[::-1], separator=" ")).otherwise(
        pl.concat_str(terms, separator=" ")
    )
    phrases = mentions.select(*keys, phrase=phrase.str.strip_chars()).filter(pl.col("phrase") != "")
    return commonest(phrases, keys, "phrase", _TYPICAL_WORDS)


def _figures(reviews: pl.DataFrame, mentions: pl.DataFrame) -> dict[int, Figures]:
    periods = _by_period(reviews, ["part"])
    views = {
        part: {
            "reviews": count,
            "rating": rating,
            "periods": periods[part,],
            "recent_periods": _recent(periods[part,]),
            **{name: [] for name in ("themes", "problems", "requests", "topics")},
            "verdicts": None,
        }
        for part, count, rating in reviews.group_by("part").agg(_REVIEWS, _RATING).iter_rows()
    }
    for part, theme in _subjects(mentions, "theme"):
        if theme["name"] == OVERALL:
            views[part]["verdicts"] = theme
        else:
            views[part]["themes"].append(theme)
    members = _lookup(commonest(mentions, ["part", "topic"], "aspect", _LISTED_WORDINGS))
    for part, topic in _subjects(mentions, "topic"):
        name = topic["name"]
        details = {"topic": name, "members": [*filter(None, members[part, name])]}
        views[part]["topics"].append(topic | details)
    for part, is_request, problem in _problems(mentions):
        share = round(problem["reviews"] / views[part]["reviews"], 4)
        views[part]["requests" if is_request else "problems"].append(problem | {"share": share})
    for view in views.values():
        view["themes"].sort(key=lambda theme: -theme["negative"]["reviews"])
    return views


def _subjects(mentions: pl.DataFrame, column: str) -> Iterator[tuple[int, Figures]]:
    """Yields the figures of each theme or topic, with those of each kind of opinion on it."""
    keys = ["part", column]
    opinions: dict[Any, Figures] = {}
    for kind in KINDS:
        own = mentions.filter("request" if kind == "request" else pl.col("polarity") == kind)
        once = own.unique([column, "review"])
        words = _lookup(typical_words(own, keys, with_aspect=column == "theme"))
        periods = _by_period(once, keys)
        for part, name, count in once.group_by(keys).len().iter_rows():
            key = part, name
            opinions[key, kind] = {"reviews": count, "words": words[key], "periods": periods[key]}
    complaints = mentions.filter(IS_COMPLAINT).unique([column, "review"])
    totals = mentions.unique([column, "review"]).group_by(keys).agg(_REVIEWS, _RATING)
    totals = totals.join(complaints.group_by(keys).agg(complaint=_RATING), on=keys, how="left")
    nothing: Figures = {"reviews": 0, "words": [], "periods": {}}
    for part, name, count, rating, complaint_rating in _ranked(totals, column).iter_rows():
        ratings = {"rating": rating, "complaint_rating": complaint_rating}
        kinds = {kind: opinions.get(((part, name), kind), nothing) for kind in KINDS}
        yield part, {"name": name, "reviews": count, **ratings, **kinds}


def _problems(mentions: pl.DataFrame) -> Iterator[tuple[int, bool, Figures]]:
    keys = ["part", "request", "theme", "problem"]
    named = mentions.drop_nulls("problem")
    totals = named.unique([*keys, "review"]).group_by(keys).agg(_REVIEWS, _RATING)
    words = _lookup(typical_words(named, keys, with_aspect=True))
    for *key, count, rating in _ranked(totals, "problem", "theme").iter_rows():
        part, is_request, theme, name = key
        own = {"name": name, "theme": theme, "reviews": count, "rating": rating}
        yield part, is_request, own | {"words": words[*key]}


def _ranked(totals: pl.DataFrame, *names: str) -> pl.DataFrame:
    return totals.sort(
        -pl.col("reviews").cast(pl.Int64), *(pl.col(n).cast(pl.String) for n in names)
    )


def _lookup(rows: pl.DataFrame) -> dict[tuple[Any, ...], list[str]]:
    return defaultdict(list, {row[:-1]: row[-1] for row in rows.iter_rows()})


def _by_period(rows: pl.DataFrame, keys: Sequence[str]) -> dict[tuple[Any, ...], dict[str, int]]:
    periods: dict[tuple[Any, ...], dict[str, int]] = defaultdict(dict)
    counted = rows.drop_nulls("period").group_by(*keys, "period").len().sort("period")
    for row in counted.iter_rows():
        periods[row[:-2]][row[-2]] = row[-1]
    return periods


def _recent(periods: dict[str, int]) -> list[str]:
    """Gives the fewest latest periods that hold a quarter of the dated reviews."""
    recent: list[str] = []
    for period in reversed(periods):
        if sum(map(periods.__getitem__, recent)) < _RECENT_SHARE * sum(periods.values()):
            recent.insert(0, period)
    return recent
