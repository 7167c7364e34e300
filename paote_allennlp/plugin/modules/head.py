"""The feed-forward network with a linear output that every scorer uses."""

import torch
from allennlp.common import Lazy
from allennlp.modules import FeedForward


def head(feedforward: Lazy[FeedForward], input_dim: int, outputs: int) -> torch.nn.Sequential:
    hidden = feedforward.construct(input_dim=input_dim)
    return torch.nn.Sequential(hidden, torch.nn.Linear(hidden.get_output_dim(), outputs))
