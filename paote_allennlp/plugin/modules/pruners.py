"""Which spans go on to be paired?"""

import math
from typing import Any

import torch
from allennlp.common import Lazy, Registrable
from allennlp.modules import FeedForward
from torch import Tensor
from torch.nn import functional

from paote_allennlp.plugin.modules.head import Head
from paote_allennlp.plugin.modules.term_scorers import RARE, binary_loss


class Pruner(torch.nn.Module, Registrable):
    """Keeps `spans_per_word` for each word of the sentence itself, and at least `min_spans`."""

    def __init__(self, spans_per_word: float, min_spans: int) -> None:
        super().__init__()
        self._spans_per_word = spans_per_word
        self._min_spans = min_spans

    def forward(self, spans: Tensor, term_log_odds: Tensor) -> Tensor:
        """(batch, spans, 2): priors as aspect and opinion, which rank and add to pair logits."""
        raise NotImplementedError

    def loss(self, priors: Tensor, is_paired: Tensor) -> Tensor:
        """(batch, spans), for a pruner with weights. `is_paired` marks the spans of gold pairs."""
        return torch.zeros_like(priors[..., 0])

    def best(self, ranks: Tensor, span_mask: Tensor, word_mask: Tensor) -> tuple[Tensor, Tensor]:
        """Indices (batch, kept) of the highest ranks, and the mask of each sentence's own share."""
        ranks = ranks.masked_fill(~span_mask, -torch.inf)
        shares = self._shares(ranks, word_mask).clamp(min=self._min_spans)
        # Sizes stay tensors, so that an export does not take them for constants.
        kept: Any = shares.max().long().clamp(max=ranks.size(1))
        indices = ranks.topk(kept).indices
        return indices, torch.arange(kept, device=ranks.device) < shares[:, None]

    def _shares(self, ranks: Tensor, word_mask: Tensor) -> Tensor:
        return (word_mask.sum(1) * self._spans_per_word).ceil()


@Pruner.register("terms")
class TermPruner(Pruner):
    """The likeliest aspects and the likeliest opinions, by their log-probabilities."""

    def forward(self, spans: Tensor, term_log_odds: Tensor) -> Tensor:
        return functional.logsigmoid(term_log_odds)


@Pruner.register("likely_terms")
class LikelyTermPruner(TermPruner):
    """Keeps every term whose chance is above `min_chance`, so a long list loses no item.

    `spans_per_word` is only a ceiling, for a model that has not learnt yet.
    """

    def __init__(self, min_chance: float, min_spans: int, spans_per_word: float = 1.0) -> None:
        super().__init__(spans_per_word, min_spans)
        self._min_rank = math.log(min_chance)

    def _shares(self, ranks: Tensor, word_mask: Tensor) -> Tensor:
        likely = (ranks > self._min_rank).float().sum(1)
        return likely.minimum(super()._shares(ranks, word_mask))


@Pruner.register("relation")
class RelationPruner(Pruner):
    """The paper's equation 13: a network of its own scores whether a span is in any pair."""

    def __init__(
        self, input_dim: int, feedforward: Lazy[FeedForward], spans_per_word: float, min_spans: int
    ) -> None:
        super().__init__(spans_per_word, min_spans)
        self.head = Head(feedforward, input_dim, 1)

    def forward(self, spans: Tensor, term_log_odds: Tensor) -> Tensor:
        return (self.head(spans) + RARE).expand(-1, -1, 2)

    def loss(self, priors: Tensor, is_paired: Tensor) -> Tensor:
        """Training keeps the gold spans anyway, so the pair loss alone would not rank them high."""
        return binary_loss(priors[..., 0], is_paired)
