"""Defines the feed-forward network with a linear output that every scorer uses."""

import torch
from allennlp.common import Lazy
from allennlp.modules import FeedForward
from torch import Tensor

from paote_allennlp.plugin.hardware import mixed_precision


class Head(torch.nn.Sequential):
    """The hidden layers may run in bf16. The logits are always fp32."""

    def __init__(self, feedforward: Lazy[FeedForward], input_dim: int, outputs: int) -> None:
        hidden = feedforward.construct(input_dim=input_dim)
        super().__init__(hidden, torch.nn.Linear(hidden.get_output_dim(), outputs))

    def forward(self, input: Tensor) -> Tensor:
        hidden, output = self
        with mixed_precision(input.device):
            features = hidden(input)
        return output(features.float())
