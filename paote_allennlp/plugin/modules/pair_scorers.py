"""Scores whether an opinion belongs to an aspect."""

import torch
from allennlp.common import Lazy, Registrable
from allennlp.modules import FeedForward
from torch import Tensor

from paote_allennlp.plugin.hardware import mixed_precision
from paote_allennlp.plugin.modules.head import Head
from paote_allennlp.plugin.modules.indexing import select, sent_to
from paote_allennlp.plugin.modules.spans import Spans

_DISTANCE_BOUNDS = (-32, -16, -8, -5, -4, -3, -2, -1, 0, 1, 2, 3, 4, 7, 15, 31)


class PairScorer(torch.nn.Module, Registrable):
    def forward(self, aspects: Spans, opinions: Spans, words: Tensor, mask: Tensor) -> Tensor:
        """Returns (batch, kept, kept, outputs), with each pair's logit and then its labels'.

        `words` is (batch, words, dim), and `mask` (batch, words) is false at its padding.
        """
        raise NotImplementedError


@PairScorer.register("product")
class ProductPairScorer(PairScorer):
    """Scores a pair from both spans and their product, as in the paper's equation 14.

    Args:
        feedforward: The hidden layers of the scoring network, which are told their input size.
    """

    def __init__(self, input_dim: int, outputs: int, feedforward: Lazy[FeedForward]) -> None:
        super().__init__()
        self.head = Head(feedforward, 3 * input_dim, outputs)

    def forward(self, aspects: Spans, opinions: Spans, words: Tensor, mask: Tensor) -> Tensor:
        return self.head(torch.cat(_spans_and_product(aspects.vectors, opinions.vectors), -1))


@PairScorer.register("context")
class ContextPairScorer(PairScorer):
    """Scores a pair from both spans, their product, the words between and their signed distance.

    Args:
        feedforward: The hidden layers of the scoring network, which are told their input size.
        dim: The size to which spans and words are first projected, which keeps the grid of pairs
            small.
        distance_dim: The size of the embedding of the distance.
    """

    def __init__(
        self,
        input_dim: int,
        word_dim: int,
        outputs: int,
        feedforward: Lazy[FeedForward],
        dim: int,
        distance_dim: int = 64,
    ) -> None:
        super().__init__()
        self.aspect = torch.nn.Linear(input_dim, dim)
        self.opinion = torch.nn.Linear(input_dim, dim)
        self.word = torch.nn.Linear(word_dim, dim)
        self.distance = torch.nn.Embedding(len(_DISTANCE_BOUNDS) + 1, distance_dim)
        self.head = Head(feedforward, 4 * dim + distance_dim, outputs)

    def forward(self, aspects: Spans, opinions: Spans, words: Tensor, mask: Tensor) -> Tensor:
        # (batch, kept, 1) and (batch, 1, kept)
        aspect_start, aspect_end = aspects.ranges[:, :, None].unbind(-1)
        opinion_start, opinion_end = opinions.ranges[:, None].unbind(-1)
        # (batch, kept, kept). Neighbours are 1 apart, and overlapping spans 0.
        gap_start = torch.minimum(aspect_end, opinion_end)
        gap_end = torch.maximum(aspect_start, opinion_start)
        distance = (gap_end - gap_start + 1).clamp(min=0) * (opinion_start - aspect_start).sign()
        # (batch, kept, kept, dim) each
        with mixed_precision(words.device):
            features = (
                *_spans_and_product(self.aspect(aspects.vectors), self.opinion(opinions.vectors)),
                range_max(self.word(words), gap_start, gap_end),
                self.distance(torch.bucketize(distance, sent_to(distance, _DISTANCE_BOUNDS))),
            )
        return self.head(torch.cat(features, -1))


def _spans_and_product(aspects: Tensor, opinions: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    aspects, opinions = aspects[:, :, None], opinions[:, None]
    product = aspects * opinions
    return aspects.expand_as(product), opinions.expand_as(product), product


def range_max(words: Tensor, starts: Tensor, ends: Tensor) -> Tensor:
    """Returns the max-pool of each half-open range of words, or zero for an empty one.

    A range is the union of two runs whose length is a power of two. Pooling those runs once avoids
    a tensor with an axis for the words of every pair.
    """
    length = words.size(1)
    runs = [words]
    for level in range(int(length).bit_length() - 1):
        runs.append(torch.maximum(runs[-1], runs[-1].roll(-(2**level), 1)))
    # (batch, levels * words, dim)
    table = torch.cat(runs, 1)
    powers = sent_to(starts, [2**level for level in range(len(runs))])
    levels = ((ends - starts)[..., None] >= powers[1:]).sum(-1)
    first, second = (
        select(table, levels * length + start.clamp(0, length - 1))
        for start in (starts, ends - powers[levels])
    )
    return torch.maximum(first, second) * (starts < ends)[..., None]
