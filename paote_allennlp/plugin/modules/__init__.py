"""The parts that models are built from. Axes are named `batch, words, spans, kept, dim, tags`."""

from paote_allennlp.plugin.modules import (
    attention,
    elmo,
    pair_scorers,
    pruners,
    spans,
    term_scorers,
    transformer,
)

__all__ = ["attention", "elmo", "pair_scorers", "pruners", "spans", "term_scorers", "transformer"]
