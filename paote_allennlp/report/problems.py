"""Merges the wordings of a theme's complaints, or of its requests, by their meaning."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl
from more_itertools import constrained_batches
from numpy.typing import NDArray

from paote_allennlp.report.foreign import IS_BLAME, spelling_vectors
from paote_allennlp.report.meaning import Meaning, Vectors, normalised
from paote_allennlp.report.themes import OVERALL

MAX_PROBLEMS_OF_A_THEME = 50

_ALIKE = 0.68
# Two groups merge if their centres are this alike: within a theme, and across two.
_SAME, _SAME_ELSEWHERE = 0.68, 0.86
_CANDIDATES, _PHRASES_AT_ONCE = 1200, 30_000
_BLAME = ("terrible", "bad", "poor", "sucks", "disappointed", "not good", "weird", "annoying")
"""Such an opinion names no problem, whatever its aspect. A vague one names none by itself."""
_VAGUE = (
    "useless",
    "does not work",
    "not working",
    "problems",
    "issues",
    "please fix",
    "needs work",
)
_AS_VAGUE = 0.88
_UNFIT_AS_A_NAME = r"\d|\b(me|us|it|to|be)$"
"""Such a phrase fits only one case, or is cut short."""
_DEGREE = r"\b(a (little|bit|tad)|slightly|very|really|so|way|keeps?|kept|constantly|always)\b"
_WISH = (
    r"\b(please|pls|plz|add|wish|would|be nice|like|love|needs?|should|could|hope|want|to|an?|the"
    r"|it|they|there|was|were|had|have)\b"
)


@dataclass
class _Group:
    theme: str
    centre: Vectors
    rows: NDArray[np.int64]
    leader: int
    size: int


def with_problems(
    phrases: pl.DataFrame, apart: Collection[str], movable: Collection[str], meaning: Meaning
) -> pl.DataFrame:
    """Adds `leader`, the phrase that names each one's problem or request, where it has one.

    Where two `movable` themes have the same problem, the smaller part joins the larger.
    """
    subject = pl.when(pl.col("topic").is_in([*apart])).then(pl.lit("")).otherwise("topic")
    opinion = pl.col("opinion").str.replace_all(_DEGREE, "")
    said = pl.when("request").then(opinion.str.replace_all(_WISH, "")).otherwise(opinion)
    grouped = phrases.filter(
        pl.col("theme") != OVERALL, pl.col("request") | (pl.col("polarity") == "negative")
    ).with_columns(
        subject=subject, words=pl.concat_str(subject, said, separator=" ").str.strip_chars()
    )
    themes, leaders = phrases["theme"].to_numpy().copy(), np.full(len(phrases), -1)
    blame = _mere_blame(grouped.filter(is_foreign=False)["opinion"], meaning)
    grouped = grouped.filter(
        ~pl.when("is_foreign").then(IS_BLAME).otherwise(pl.col("opinion").is_in(blame))
    )
    vague = meaning.statements(_BLAME + _VAGUE)
    for kind in grouped.filter(pl.col("words") != "").partition_by("request"):
        groups = (group for part in _by_theme(kind, meaning) for group in _groups(*part))
        telling = [group for group in groups if (vague @ group.centre).max() < _AS_VAGUE]
        for group, larger in _merged(telling, movable):
            themes[group.rows], leaders[group.rows] = larger.theme, larger.leader
    return phrases.with_columns(
        theme=pl.Series(themes.tolist(), dtype=pl.String),
        leader=pl.Series(leaders).replace(-1, None),
    )


def _mere_blame(opinions: pl.Series, meaning: Meaning) -> list[str]:
    short = opinions.filter(opinions.str.count_matches(" ") < 3).unique()
    likeness = meaning.statements(short) @ meaning.statements(_BLAME).T
    return short.filter(likeness.max(1) >= _AS_VAGUE).to_list()


def _by_theme(phrases: pl.DataFrame, meaning: Meaning) -> Iterator[tuple[pl.DataFrame, Vectors]]:
    """Yields each theme's phrases, the commonest first. Small themes are encoded together."""
    parts = phrases.sort("count", descending=True, maintain_order=True).partition_by("theme")
    for batch in constrained_batches(parts, _PHRASES_AT_ONCE, strict=False):
        vectors = _vectors(pl.concat(batch), meaning)
        ends = np.cumsum([len(part) for part in batch])
        yield from zip(batch, np.split(vectors, ends[:-1]), strict=True)


def _vectors(phrases: pl.DataFrame, meaning: Meaning) -> Vectors:
    is_foreign = phrases["is_foreign"].to_numpy()
    english = meaning.statements(phrases.filter(is_foreign=False)["words"])
    vectors = np.empty((len(phrases), english.shape[1]), np.float32)
    foreign = phrases.filter(is_foreign=True)
    vectors[~is_foreign] = english
    vectors[is_foreign] = spelling_vectors(foreign["subject"], foreign["opinion"], english.shape[1])
    return vectors


def _groups(phrases: pl.DataFrame, vectors: Vectors) -> Iterator[_Group]:
    """Divides a theme's phrases. Each joins the nearest centre, if that is near enough."""
    counts = phrases["count"].to_numpy().astype(np.float32)
    centres = np.stack([*_dense_places(vectors[:_CANDIDATES], counts[:_CANDIDATES])])
    likeness = vectors @ centres.T
    nearest = np.where(likeness.max(1) >= _ALIKE, likeness.argmax(1), -1)
    rows = phrases["phrase"].to_numpy().astype(np.int64)
    # A name should be common, central and short, and reads best as a few words that stood together.
    is_readable = phrases["words"].str.contains(" ") & phrases["is_close"]
    lengths = phrases["words"].str.len_chars().to_numpy()
    merits = np.log(counts) + 8 * likeness.max(1) + 1.5 * is_readable.to_numpy() - lengths / 20
    merits -= 3 * phrases["words"].str.contains(_UNFIT_AS_A_NAME).to_numpy()
    for number, centre in enumerate(centres):
        if len(own := np.flatnonzero(nearest == number)):
            leader = rows[own[merits[own].argmax()]]
            yield _Group(phrases["theme"][0], centre, rows[own], leader, counts[own].sum())


def _dense_places(vectors: Vectors, counts: Vectors) -> Iterator[Vectors]:
    """Yields the mean of the largest set of alike phrases, and then does the same with the rest."""
    is_alike = (vectors @ vectors.T >= _ALIKE).astype(np.float32)
    left = counts.copy()
    for _ in range(MAX_PROBLEMS_OF_A_THEME):
        if not left.any():
            return
        densest = np.argmax((is_alike @ left) * (left > 0))
        centre = normalised((is_alike[densest] * left) @ vectors)
        left[(is_alike[densest] > 0) | (vectors @ centre >= _ALIKE)] = 0
        yield centre


def _merged(groups: list[_Group], movable: Collection[str]) -> Iterator[tuple[_Group, _Group]]:
    """Pairs each group with the largest that means the same, which may be itself."""
    groups = sorted(groups, key=lambda group: (-group.size, group.leader))
    centres = np.array([group.centre for group in groups])
    themes = np.array([group.theme for group in groups])
    is_movable = np.isin(themes, [*movable])
    is_kept = np.zeros(len(groups), bool)
    for number, group in enumerate(groups):
        likeness = centres[:number] @ group.centre
        same = np.flatnonzero(is_kept[:number] & (likeness >= _SAME))
        may_move = is_movable[same] & is_movable[number] & (likeness[same] >= _SAME_ELSEWHERE)
        same = same[may_move | (themes[same] == group.theme)]
        is_kept[number] = not len(same)
        yield group, groups[same[0]] if len(same) else group
