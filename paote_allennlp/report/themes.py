"""Gives each phrase its theme. A phrase is a distinct topic, opinion and category."""

from collections.abc import Collection, Iterator, Mapping, Sequence

import numpy as np
import polars as pl

from paote_allennlp.report.meaning import Meaning, Vectors, normalised
from paote_allennlp.report.topics import UNSTATED, folded, spelling

OVERALL = "overall"
"""This theme holds the verdicts on the whole."""

_ANY_PRODUCT = ("product", "item", "app", "application", "company", "purchase", "experience")
# A topic names the product if this many of its mentions, and this share, are verdicts on the whole.
_VERDICTS, _VERDICT_SHARE = 3, 0.2
_PRODUCT_SHARE = 0.05
"""In a mixed catalogue, one product's name is another one's part. So only a large one's counts."""
# A subject that the list lacks ends up under these themes.
_CATCH_ALLS = ("features", "design", "performance", "content", "bugs", "reliability", "ease of use")
_LARGE_COUNT, _LARGE_SHARE = 10, 0.01
_LISTED = 0.6
"""A topic that is this near to a theme is on the list already."""
# How like its examples a phrase must be. A long list of themes is meant to hold nearly everything.
_OWN_THEMES, _LIKENESS = (3, 15), (0.65, 0.1)
_THEME_WEIGHT = 0.7
_PHRASES_AT_ONCE = 50_000

_WORDS = pl.concat_str("topic", "opinion", separator=" ")


def with_listed_themes(phrases: pl.DataFrame, meaning: Meaning | None) -> pl.DataFrame:
    """The theme is the category. Without one it is the nearest theme, or else the topic."""
    theme = phrases["category"].alias("theme")
    lacking = phrases.with_row_index().filter(pl.col("category").is_null())
    if meaning:
        vectors = _vectors(lacking, meaning)
        found = [name for part, _ in vectors for name in meaning.nearest_themes(part)]
    else:
        found = lacking["topic"].replace(UNSTATED, OVERALL).to_list()
    return phrases.with_columns(theme.scatter(lacking["index"], found) if found else theme)


def own_names(phrases: pl.DataFrame, products: pl.Series) -> list[str]:
    """Finds the topics that stand for the product as a whole, such as "app" or "dress"."""
    shares = products.value_counts(normalize=True).drop_nulls().iter_rows()
    names = [*_ANY_PRODUCT, *(folded(name) for name, share in shares if share >= _PRODUCT_SHARE)]
    known = {spelling(part) for name in names for part in (name, name.rpartition(" ")[2])}
    verdicts = pl.col("count").filter(pl.col("theme") == OVERALL).sum()
    is_judged_whole = (verdicts >= _VERDICTS) & (verdicts >= _VERDICT_SHARE * pl.sum("count"))
    topics = phrases.filter(pl.col("topic") != UNSTATED).group_by("topic").agg(is_judged_whole)
    return sorted(name for name, is_own in topics.iter_rows() if is_own or spelling(name) in known)


def with_large_topics(
    phrases: pl.DataFrame, reviews: int, apart: Collection[str], meaning: Meaning
) -> pl.DataFrame:
    """Makes a theme of each large topic that mostly fell under themes which say nothing of it."""
    is_loose = pl.col("theme").is_in(_CATCH_ALLS) | pl.col("category").is_null()
    loose = pl.col("count").filter(is_loose).sum()
    is_large = (loose >= max(_LARGE_COUNT, _LARGE_SHARE * reviews)) & (2 * loose > pl.sum("count"))
    named = phrases.filter(~pl.col("topic").is_in([UNSTATED, *apart]))
    large = named.group_by("topic").agg(is_large=is_large).filter("is_large")["topic"]
    specific = meaning.centres_of(t for t in meaning.themes if t not in (*_CATCH_ALLS, OVERALL))
    listed = np.vstack([specific, meaning.subjects([*_CATCH_ALLS, "works", "problems", "use"])])
    lacking = large.filter((meaning.subjects(large) @ listed.T).max(1) < _LISTED)
    is_moved = is_loose & pl.col("topic").is_in(lacking.implode()) & (pl.col("theme") != OVERALL)
    return phrases.with_columns(theme=pl.when(is_moved).then("topic").otherwise("theme"))


def with_own_themes(
    phrases: pl.DataFrame, examples: Mapping[str, Sequence[str]], meaning: Meaning
) -> pl.DataFrame:
    """Moves each phrase that is like the name and the examples of a user's theme to that theme."""

    def placed(vectors: Vectors, themes: Sequence[str]) -> Vectors:
        return normalised(vectors + _THEME_WEIGHT * meaning.centres_of(themes))

    samples = []
    for name, given in examples.items():
        worded = [name] * any(map(str.isalpha, name))
        vectors = meaning.subjects([folded(words) for words in (*worded, *given)] or [name])
        samples.append(placed(vectors, meaning.nearest_themes(vectors)))
    names, usual = np.array([*examples]), np.interp(len(examples), _OWN_THEMES, _LIKENESS)
    themes: list[str] = []
    for vectors, present in _vectors(phrases, meaning):
        vectors = placed(vectors, present)
        likeness = np.stack([_likeness(vectors, sample) for sample in samples], 1)
        needed = np.where(np.array(present) == OVERALL, max(_LIKENESS), usual)
        themes += np.where(likeness.max(1) >= needed, names[likeness.argmax(1)], present).tolist()
    return phrases.with_columns(theme=pl.Series(themes, dtype=pl.String))


def _likeness(vectors: Vectors, sample: Vectors) -> Vectors:
    """A theme's examples may be of several sorts, so the nearest counts as well as their mean."""
    return (vectors @ normalised(sample.sum(0)) + (vectors @ sample.T).max(1)) / 2


def _vectors(phrases: pl.DataFrame, meaning: Meaning) -> Iterator[tuple[Vectors, list[str]]]:
    """Yields the phrases' vectors and present themes, a part at a time."""
    for part in phrases.iter_slices(_PHRASES_AT_ONCE):
        themes = part["theme"].to_list() if "theme" in part else []
        yield meaning.subjects(part.select(_WORDS).to_series()), themes
