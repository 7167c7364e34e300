"""Scores whether a span is an aspect, an opinion, or neither."""

import torch
from allennlp.common import Lazy, Registrable
from allennlp.modules import FeedForward
from torch import Tensor
from torch.nn import functional

from paote_allennlp.plugin.modules.head import Head
from paote_allennlp.plugin.modules.indexing import sent_to

ASPECT, OPINION = 0, 1
START_LOGIT = -4.0  # Few spans are terms.


class TermScorer(torch.nn.Module, Registrable):
    """`forward` takes span vectors to (batch, spans, classes), which the other methods read."""

    def log_odds(self, outputs: Tensor) -> Tensor:
        """Returns the log-odds (batch, spans, 2) of being an aspect, and of being an opinion."""
        raise NotImplementedError

    def loss(self, outputs: Tensor, gold: Tensor) -> Tensor:
        """Returns a loss (batch, spans). `gold` holds chances, shaped like the log-odds."""
        raise NotImplementedError


@TermScorer.register("sigmoid")
class SigmoidTermScorer(TermScorer):
    """Scores a span as an aspect and as an opinion separately, so that it may be both.

    Args:
        feedforward: The hidden layers of the scoring network, which are told their input size.
    """

    def __init__(self, input_dim: int, feedforward: Lazy[FeedForward]) -> None:
        super().__init__()
        self.head = Head(feedforward, input_dim, 2)

    def forward(self, spans: Tensor) -> Tensor:
        return self.head(spans) + START_LOGIT

    def log_odds(self, outputs: Tensor) -> Tensor:
        return outputs

    def loss(self, outputs: Tensor, gold: Tensor) -> Tensor:
        return binary_loss(outputs, gold).sum(-1)


@TermScorer.register("softmax")
class SoftmaxTermScorer(TermScorer):
    """Chooses among aspect, opinion and neither, as the paper does.

    A span that is labelled as both an aspect and an opinion counts as an aspect.

    Args:
        feedforward: The hidden layers of the scoring network, which are told their input size.
    """

    def __init__(self, input_dim: int, feedforward: Lazy[FeedForward]) -> None:
        super().__init__()
        self.head = Head(feedforward, input_dim, 3)

    def forward(self, spans: Tensor) -> Tensor:
        return self.head(spans) + sent_to(spans, [START_LOGIT, START_LOGIT, 0.0])

    def log_odds(self, outputs: Tensor) -> Tensor:
        aspect, opinion, neither = outputs.unbind(-1)
        rivals = torch.stack([opinion, aspect], -1) - neither[..., None]
        return outputs[..., :2] - neither[..., None] - functional.softplus(rivals)

    def loss(self, outputs: Tensor, gold: Tensor) -> Tensor:
        is_aspect, is_opinion = (gold > 0.5).unbind(-1)
        classes = torch.where(is_aspect, ASPECT, torch.where(is_opinion, OPINION, 2))
        return functional.cross_entropy(outputs.transpose(1, 2), classes, reduction="none")


def binary_loss(logits: Tensor, gold: Tensor) -> Tensor:
    return functional.binary_cross_entropy_with_logits(logits, gold.float(), reduction="none")
