"""Gives each mention its theme, and each complaint or request its problem."""

from collections.abc import Collection

import polars as pl

from paote_allennlp.report.edits import TopicEdits
from paote_allennlp.report.foreign import in_own_themes
from paote_allennlp.report.meaning import Meaning
from paote_allennlp.report.mentions import END, START
from paote_allennlp.report.problems import with_problems
from paote_allennlp.report.themes import (
    own_names,
    with_large_topics,
    with_listed_themes,
    with_own_themes,
)
from paote_allennlp.report.topics import folded
from paote_allennlp.text.language import language_of

_PHRASE = ("topic", "opinion", "category", "polarity", "request", "is_foreign")
_TEXTS_TO_TELL = 30
_SHORT_GAP = 15
_LONGEST_NAME = 80
_LATER_START = pl.max_horizontal("aspect_start", "opinion_start").cast(pl.Int64)
_GAP = (_LATER_START - pl.min_horizontal("aspect_end", "opinion_end")).fill_null(0)


def grouped(
    mentions: pl.DataFrame, reviews: pl.DataFrame, edits: TopicEdits
) -> tuple[pl.DataFrame, list[str]]:
    """Adds `theme` and `problem` to the mentions, and lists the topics that name the product."""
    is_foreign = _is_foreign(reviews)[mentions["review"]]
    phrases = (
        mentions.with_columns(is_foreign=is_foreign)
        .select(*_PHRASE, gap=_GAP)
        .with_row_index("mention")
        .group_by(_PHRASE, maintain_order=True)
        .agg(
            "mention",
            count=pl.len(),
            closest=pl.col("mention").get(pl.col("gap").arg_min()),
            is_close=pl.min("gap") <= _SHORT_GAP,
        )
        .cast(dict.fromkeys(("topic", "opinion", "category"), pl.String))
        .with_row_index("phrase")
    )
    meaning = Meaning()
    english, foreign = (phrases.filter(is_foreign=side) for side in (False, True))
    english, foreign = with_listed_themes(english, meaning), with_listed_themes(foreign, None)
    apart = own_names(pl.concat([english, foreign]), reviews["product"])
    english = with_large_topics(english, len(reviews), apart, meaning)
    if edits.themes:
        english = with_own_themes(english, edits.themes, meaning)
        foreign = in_own_themes(foreign, english, edits.themes)
    phrases = pl.concat([english, foreign]).sort("phrase")
    phrases = with_problems(phrases, apart, {*meaning.themes} - edits.themes.keys(), meaning)

    leaders = phrases[phrases["leader"].drop_nulls().unique()]
    names = _names(mentions[leaders["closest"]].with_columns(gap=_GAP), reviews, apart)
    problem = pl.col("leader").replace_strict(leaders["phrase"], names, default=None)
    labels = phrases.select("theme", problem=problem).cast(pl.Categorical)
    own_phrase = phrases.select("phrase", "mention").explode("mention").sort("mention")["phrase"]
    return mentions.hstack(labels[own_phrase]), apart


def _is_foreign(reviews: pl.DataFrame) -> pl.Series:
    """The reviews that do not say their language are taken to share one, which a sample tells."""
    unsaid = reviews.filter(pl.col("language").is_null())["text"]
    sample = unsaid.gather_every(len(unsaid) // _TEXTS_TO_TELL + 1)
    others = sum(language_of(text.split()) not in ("en", None) for text in sample)
    return (reviews["language"] != "en").fill_null(2 * others > len(sample))


def _names(mentions: pl.DataFrame, reviews: pl.DataFrame, apart: Collection[str]) -> pl.Series:
    """Names each mention in its reviewer's words, less the product's own name."""
    as_written = pl.col("text").str.slice(START, END - START)
    name = (
        pl.when(pl.col("topic").is_in([*apart]) & (pl.col("opinion") != ""))
        .then(pl.col("opinion").cast(pl.String))
        .when(pl.col("gap") <= _SHORT_GAP)
        .then(as_written)
        .otherwise(pl.concat_str("aspect", "opinion", separator=": "))
    )
    names = mentions.with_columns(reviews["text"][mentions["review"]]).select(name).to_series()
    return pl.Series([folded(name)[:_LONGEST_NAME] for name in names], dtype=pl.String)
