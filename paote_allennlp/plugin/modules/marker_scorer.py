"""Scores pairs by reading the sentence again, with markers for each candidate."""

from copy import deepcopy
from typing import Any

import torch
from allennlp.common.checks import ConfigurationError
from allennlp.modules import TextFieldEmbedder
from torch import Tensor

from paote_allennlp.plugin.hardware import mixed_precision
from paote_allennlp.plugin.modules.indexing import select
from paote_allennlp.plugin.modules.layers import layers_of, run_layers
from paote_allennlp.plugin.modules.pair_scorers import ContextPairScorer, PairScorer
from paote_allennlp.plugin.modules.spans import Spans
from paote_allennlp.plugin.modules.transformer import TransformerWordsEmbedder


@PairScorer.register("markers")
class MarkerPairScorer(ContextPairScorer):
    """Adds to the `context` scorer a second reading, with two markers for each candidate pair.

    All the markers are packed into one pass, as in PURE (Zhong and Chen, NAACL 2021). A marker sees
    the words and its partner, and no word sees a marker, so the pairs do not affect one another.

    Args:
        layers: How many of the transformer's top layers are copied for the second reading.
    """

    def __init__(
        self,
        word_embedder: TextFieldEmbedder,
        word_dim: int,
        outputs: int,
        layers: int,
        **kwargs: Any,
    ) -> None:
        super().__init__(word_dim=word_dim, outputs=outputs, **kwargs)
        parts = [
            part for part in word_embedder.modules() if isinstance(part, TransformerWordsEmbedder)
        ]
        own = layers_of(parts[0].transformer) if parts else []
        if not own or parts[0].get_output_dim() != word_dim:
            raise ConfigurationError(
                "the markers scorer needs one transformer like BERT or RoBERTa"
            )
        # Under this name, the copies learn at the encoder's rate.
        self.transformer = torch.nn.ModuleList(deepcopy(own[-layers:]))
        self.kinds = torch.nn.Parameter(torch.randn(2, word_dim) / 4)
        self.verdict = torch.nn.Linear(2 * word_dim, outputs)

    def forward(self, aspects: Spans, opinions: Spans, words: Tensor, mask: Tensor) -> Tensor:
        sides = _at_edges(aspects, words)[:, :, None], _at_edges(opinions, words)[:, None]
        # (batch, kept, kept, 2, dim)
        markers = torch.stack(torch.broadcast_tensors(*sides), 3) + self.kinds
        packed = torch.cat([words, markers.flatten(1, 3)], 1)
        # Each position's pair. The words come before the first, and see only one another.
        pair = (torch.arange(packed.size(1), device=words.device) - words.size(1)) // 2
        is_word = torch.cat([mask, torch.zeros_like(packed[:, words.size(1) :, 0]).bool()], 1)
        sees = is_word[:, None] | ((pair[:, None] == pair) & (pair >= 0))
        with mixed_precision(words.device):
            read = run_layers(self.transformer, packed, sees)[:, words.size(1) :]
        verdicts = self.verdict(read.float().reshape_as(markers).flatten(3))
        return super().forward(aspects, opinions, words, mask) + verdicts


def _at_edges(spans: Spans, words: Tensor) -> Tensor:
    """A marker starts as the mean of its span's first and last word, or as zero if it has none."""
    starts, ends = (spans.ranges * spans.mask[..., None]).unbind(-1)
    edges = select(words, starts) + select(words, (ends - 1).clamp(min=0))
    return edges / 2 * (ends > 0)[..., None]
