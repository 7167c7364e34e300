"""Picking rows out of batched tensors."""

import torch
from torch import Tensor


def select(values: Tensor, indices: Tensor) -> Tensor:
    """(batch, items, ...) and (batch, ...) to the indexed items of each row."""
    rows = torch.arange(values.size(0), device=values.device)
    return values[rows.view(-1, *[1] * (indices.dim() - 1)), indices]


def matches(ranges: Tensor, listed: Tensor) -> Tensor:
    """(batch, ranges, 2) and (batch, listed, 2) to (batch, ranges, listed): which are equal."""
    return (ranges[:, :, None] == listed[:, None]).all(-1)
