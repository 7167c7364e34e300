"""Gives short English phrases vectors that are near each other when their meanings are.

A phrase is the sum of its word pieces' vectors, passed through one small layer, which is far
cheaper than a transformer. `ready_model/phrases.py` trains it.
"""

from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from paote_allennlp.extraction.manifest import READY, TOKENIZER, Manifest
from paote_allennlp.text.pieces import WordPieces

Vectors = NDArray[np.float32]

WEIGHTS = Path(__file__).with_name("meaning.npz")

_LAYER = ("direct", "hidden", "bias", "output")
_WORD = r"\w+(?:'\w+)?"
_PHRASES_AT_ONCE = 20_000


def normalised(vectors: Vectors) -> Vectors:
    return vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-9)


@cache
def word_pieces() -> WordPieces:
    return WordPieces(READY / TOKENIZER, Manifest.read(READY).unknown_id)


def pieces_of(phrases: Iterable[str]) -> pl.Series:
    """Gives the ids of each phrase's word pieces. A phrase without a word has the unknown piece."""
    pieces = word_pieces()
    words = pl.Series("word", phrases, pl.String).str.extract_all(_WORD).to_frame()
    words = words.with_row_index().explode("word", empty_as_null=True).fill_null("")
    distinct = words.select(pl.col("word").unique())
    ids = pl.Series([*map(pieces.of, distinct["word"])], dtype=pl.List(pl.UInt32))
    return (
        words.join(distinct.with_columns(ids=ids), on="word", maintain_order="left")
        .explode("ids")
        .group_by("index", maintain_order=True)
        .agg("ids")["ids"]
    )


class Meaning:
    """Encodes phrases as (phrases, dim) vectors of length 1, and knows each theme's centre."""

    def __init__(self, weights: Path = WEIGHTS) -> None:
        with np.load(weights) as stored:
            self._arrays = dict(stored)
        self._table = self._arrays["pieces"] * self._arrays["scales"][:, None]
        self.themes: list[str] = self._arrays["themes"].tolist()
        self._centres: Vectors = self._arrays["centres"]
        self._rows = {theme: row for row, theme in enumerate(self.themes)}

    def subjects(self, phrases: Sequence[str] | pl.Series) -> Vectors:
        """Gives vectors of what the phrases are about: "too long" is near "too short"."""
        return self._encoded(phrases, {"subject": 1})

    def statements(self, phrases: Sequence[str] | pl.Series) -> Vectors:
        """Gives vectors that also hold what is said: "too long" is far from "too short"."""
        return self._encoded(phrases, {"subject": 0.35, "statement": 0.65})

    def nearest_themes(self, subjects: Vectors) -> list[str]:
        return [self.themes[row] for row in (subjects @ self._centres.T).argmax(1)]

    def centres_of(self, themes: Iterable[str | None]) -> Vectors:
        """Gives each theme's centre, which is zero for a theme that is not on the list."""
        rows = [self._rows.get(theme or "", -1) for theme in themes]
        return np.pad(self._centres, ((0, 1), (0, 0)))[rows]

    def _encoded(self, phrases: Sequence[str] | pl.Series, shares: dict[str, float]) -> Vectors:
        """Joins the outputs of several heads, each with its share of the length."""
        vectors = np.empty((len(phrases), len(shares) * self._centres.shape[1]), np.float32)
        for start in range(0, len(phrases), _PHRASES_AT_ONCE):
            ids = pieces_of(phrases[start : start + _PHRASES_AT_ONCE])
            lengths = ids.list.len().to_numpy().astype(int)
            rows = self._table[ids.explode().to_numpy()]
            sums = normalised(np.add.reduceat(rows, lengths.cumsum() - lengths))
            parts = [share**0.5 * self._head(name, sums) for name, share in shares.items()]
            vectors[start : start + len(ids)] = np.hstack(parts)
        return vectors

    def _head(self, name: str, sums: Vectors) -> Vectors:
        direct, hidden, bias, output = (self._arrays[f"{name}.{part}"] for part in _LAYER)
        return normalised(sums @ direct + np.maximum(sums @ hidden + bias, 0) @ output)
