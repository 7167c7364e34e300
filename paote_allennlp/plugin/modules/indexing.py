"""Picking rows out of batched tensors."""

import torch
from torch import Tensor


def select(values: Tensor, indices: Tensor) -> Tensor:
    """(batch, items, ...) and (batch, ...) to the indexed items of each row."""
    rows = torch.arange(values.size(0), device=values.device)
    return values[rows.view(-1, *[1] * (indices.dim() - 1)), indices]


def is_among(items: Tensor, listed: Tensor) -> Tensor:
    """(batch, items, n) and (batch, listed, n) to (batch, items): which items are listed."""
    return (items[:, :, None] == listed[:, None]).all(-1).any(-1)
