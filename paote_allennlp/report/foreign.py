"""Groups the phrases of reviews that are not in English, whose meaning the report cannot read."""

import zlib
from collections.abc import Mapping, Sequence
from functools import cache

import numpy as np
import polars as pl

from paote_allennlp.records import UNSPACED
from paote_allennlp.report.meaning import Vectors, normalised
from paote_allennlp.report.topics import folded

IS_BLAME = pl.col("opinion").str.contains(
    "^(mal[oae]?s?|mau|má|ruim|p[eé]s+im[oaie]s?|horr[ií][bv](le|el|is)s?|terr[ií][bv]i?(le|el)s?"
    "|mauvaise?s?|nulle?s?|décevante?s?|déçue?s?|decepciona\\w+|delu(s|dent)[oaie]|scadent[ei]"
    "|(schlecht|schrecklich|furchtbar|enttäuschend|mies)(e[rsnm]?)?|slechte?|teleurstellende?"
    "|(słab|kiepsk|fataln|okropn|beznadziejn)\\w{1,2}|(плох|ужасн|отвратительн)\\w{1,2}"
    "|差|差劲|不好|糟糕|失望|悪い|悪かった|最悪|ひどい|残念|いまいち|イマイチ)$"
)
"""Such an opinion names no problem, whatever its aspect."""

_SUBJECT_SHARE = 0.4
_ROWS = 4096
_EDGE = rf"[\W{UNSPACED}]"


def spelling_vectors(subjects: pl.Series, opinions: pl.Series, dim: int) -> Vectors:
    """Gives vectors that are near each other only if the phrases are spelt nearly alike."""
    parts = (_SUBJECT_SHARE, subjects), (1 - _SUBJECT_SHARE, opinions)
    return normalised(np.hstack([share**0.5 * _letters(words, dim // 2) for share, words in parts]))


def _letters(phrases: pl.Series, dim: int) -> Vectors:
    """Adds up a random vector for each run of three bytes, which is about a Chinese character."""
    distinct = phrases.unique()
    sums = np.zeros((len(distinct), dim), np.float32)
    for row, phrase in enumerate(distinct):
        padded = f" {phrase} ".encode()
        runs = [zlib.crc32(padded[i : i + 3]) % _ROWS for i in range(len(padded) - 2)]
        sums[row] = _random_vectors(dim)[runs].sum(0)
    rows = phrases.replace_strict(distinct, range(len(distinct)), return_dtype=pl.Int64)
    return normalised(sums)[rows.to_numpy().astype(int)]


@cache
def _random_vectors(dim: int) -> Vectors:
    return np.random.default_rng(0).standard_normal((_ROWS, dim), np.float32)


def in_own_themes(
    foreign: pl.DataFrame, english: pl.DataFrame, examples: Mapping[str, Sequence[str]]
) -> pl.DataFrame:
    """Moves a phrase that holds an example to the user's theme that has it.

    Any other goes where most of the English mentions of its category went.
    """
    went = english.drop_nulls("category").group_by("category", "theme").agg(pl.sum("count"))
    is_most = 2 * pl.col("count") > pl.sum("count").over("category")
    most = went.filter(is_most, pl.col("theme").is_in([*examples]))
    theme = pl.col("category").replace_strict(
        most["category"], most["theme"], default=pl.col("theme"), return_dtype=pl.String
    )
    words = pl.concat_str("topic", "opinion", separator=" ")
    for name, given in reversed([*examples.items()]):
        if listed := "|".join(map(pl.escape_regex, filter(None, map(folded, given)))):
            holds = words.str.contains(f"(^|{_EDGE})({listed})($|{_EDGE})")
            theme = pl.when(holds).then(pl.lit(name)).otherwise(theme)
    return foreign.with_columns(theme=theme)
