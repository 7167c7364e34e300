"""Chooses which spans go on to be paired."""

import math
from typing import Any

import torch
from allennlp.common import Lazy, Registrable
from allennlp.modules import FeedForward
from torch import Tensor
from torch.nn import functional

from paote_allennlp.plugin.modules.head import Head
from paote_allennlp.plugin.modules.term_scorers import START_LOGIT, binary_loss


class Pruner(torch.nn.Module, Registrable):
    """Keeps the best spans of each sentence, in proportion to its length.

    Args:
        spans_per_word: How many aspects, and how many opinions, are kept for each word.
        min_spans: The fewest that are kept, however short the sentence.
    """

    def __init__(self, spans_per_word: float, min_spans: int) -> None:
        super().__init__()
        self._spans_per_word = spans_per_word
        self._min_spans = min_spans

    def forward(self, spans: Tensor, term_log_odds: Tensor) -> Tensor:
        """Returns (batch, spans, 2) priors as aspect and opinion, to rank by and add to logits."""
        raise NotImplementedError

    def loss(self, priors: Tensor, is_paired: Tensor) -> Tensor:
        """Returns a loss (batch, spans) on the priors. `is_paired` marks the gold pairs' spans."""
        return torch.zeros_like(priors[..., 0])

    def best(self, ranks: Tensor, span_mask: Tensor, word_mask: Tensor) -> tuple[Tensor, Tensor]:
        """Returns the indices (batch, kept) of the best ranks, and a mask of each row's share."""
        ranks = ranks.masked_fill(~span_mask, -torch.inf)
        shares = self._shares(ranks, word_mask).clamp(min=self._min_spans)
        # Sizes stay tensors, so that an export does not take them for constants.
        kept: Any = self._most(shares, word_mask).long().clamp(max=ranks.size(1))
        indices = ranks.topk(kept).indices
        return indices, torch.arange(kept, device=ranks.device) < shares[:, None]

    def _shares(self, ranks: Tensor, word_mask: Tensor) -> Tensor:
        return (word_mask.sum(1) * self._spans_per_word).ceil()

    def _most(self, shares: Tensor, word_mask: Tensor) -> Tensor:
        """Works out the largest share from the batch's width, without waiting for a GPU."""
        words = torch.ones(word_mask.size(1)).sum()
        return (words * self._spans_per_word).ceil().clamp(min=self._min_spans)


@Pruner.register("terms")
class TermPruner(Pruner):
    """Keeps the likeliest aspects and the likeliest opinions, as the term scorer ranks them."""

    def forward(self, spans: Tensor, term_log_odds: Tensor) -> Tensor:
        return functional.logsigmoid(term_log_odds)


@Pruner.register("likely_terms")
class LikelyTermPruner(TermPruner):
    """Keeps every term that is likely enough, so that a long list loses no item.

    Args:
        min_chance: The probability above which a term is kept.
        spans_per_word: The most that are kept for each word, which matters before the model has
            learnt.
    """

    def __init__(self, min_chance: float, min_spans: int, spans_per_word: float = 1.0) -> None:
        super().__init__(spans_per_word, min_spans)
        self._min_rank = math.log(min_chance)

    def _shares(self, ranks: Tensor, word_mask: Tensor) -> Tensor:
        likely = (ranks > self._min_rank).float().sum(1)
        return likely.minimum(super()._shares(ranks, word_mask))

    def _most(self, shares: Tensor, word_mask: Tensor) -> Tensor:
        return shares.max()


@Pruner.register("relation")
class RelationPruner(Pruner):
    """Keeps the spans that a network of its own finds likeliest to be in a pair (equation 13).

    Args:
        feedforward: The hidden layers of the scoring network, which are told their input size.
    """

    def __init__(
        self, input_dim: int, feedforward: Lazy[FeedForward], spans_per_word: float, min_spans: int
    ) -> None:
        super().__init__(spans_per_word, min_spans)
        self.head = Head(feedforward, input_dim, 1)

    def forward(self, spans: Tensor, term_log_odds: Tensor) -> Tensor:
        return (self.head(spans) + START_LOGIT).expand(-1, -1, 2)

    def loss(self, priors: Tensor, is_paired: Tensor) -> Tensor:
        """Teaches the ranking, which the pair loss would not, since training keeps gold spans."""
        return binary_loss(priors[..., 0], is_paired)
