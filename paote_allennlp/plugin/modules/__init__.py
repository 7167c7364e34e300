"""Registers the parts of models. Axes are named `batch, words, spans, kept, dim, tags`."""

from paote_allennlp.plugin.modules import (
    attention,
    elmo,
    late_marking,
    marker_scorer,
    pair_scorers,
    pruners,
    spans,
    term_scorers,
    transformer,
)

__all__ = [
    "attention",
    "elmo",
    "late_marking",
    "marker_scorer",
    "pair_scorers",
    "pruners",
    "spans",
    "term_scorers",
    "transformer",
]
