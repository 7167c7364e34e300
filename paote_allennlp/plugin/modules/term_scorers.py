"""Is a span an aspect, an opinion, or neither?"""

import torch
from allennlp.common import Lazy, Registrable
from allennlp.modules import FeedForward
from torch import Tensor
from torch.nn import functional

from paote_allennlp.plugin.modules.head import Head

ASPECT, OPINION = 0, 1
RARE = -4.0  # The starting logit: few spans are terms.


class TermScorer(torch.nn.Module, Registrable):
    """`forward` takes span vectors to (batch, spans, classes), which the other methods read."""

    def log_odds(self, outputs: Tensor) -> Tensor:
        """(batch, spans, 2): of being an aspect, and of being an opinion."""
        raise NotImplementedError

    def loss(self, outputs: Tensor, gold: Tensor) -> Tensor:
        """(batch, spans), where `gold` holds chances and is shaped like the log-odds."""
        raise NotImplementedError


@TermScorer.register("sigmoid")
class SigmoidTermScorer(TermScorer):
    """Two separate questions, so a span may be both."""

    def __init__(self, input_dim: int, feedforward: Lazy[FeedForward]) -> None:
        super().__init__()
        self.head = Head(feedforward, input_dim, 2)

    def forward(self, spans: Tensor) -> Tensor:
        return self.head(spans) + RARE

    def log_odds(self, outputs: Tensor) -> Tensor:
        return outputs

    def loss(self, outputs: Tensor, gold: Tensor) -> Tensor:
        return binary_loss(outputs, gold).sum(-1)


@TermScorer.register("softmax")
class SoftmaxTermScorer(TermScorer):
    """The paper's three classes. A span that is labelled as both counts as an aspect."""

    def __init__(self, input_dim: int, feedforward: Lazy[FeedForward]) -> None:
        super().__init__()
        self.head = Head(feedforward, input_dim, 3)

    def forward(self, spans: Tensor) -> Tensor:
        return self.head(spans) + spans.new_tensor([RARE, RARE, 0.0])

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
