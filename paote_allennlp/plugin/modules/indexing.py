"""Picks rows out of batched tensors."""

import torch
from torch import Tensor


def select(values: Tensor, indices: Tensor) -> Tensor:
    """Takes from each row of (batch, items, ...) the items that `indices` (batch, ...) names."""
    rows = torch.arange(values.size(0), device=values.device)
    return values[rows.view(-1, *[1] * (indices.dim() - 1)), indices]


def sent_to(like: Tensor, values: object) -> Tensor:
    """Puts values on the device of `like`. Unlike `new_tensor`, it does not wait for a GPU."""
    return torch.as_tensor(values).to(like.device, non_blocking=True)


def masked_sum(values: Tensor, mask: Tensor) -> Tensor:
    """Indexing by the mask would wait for a GPU to count its elements."""
    return torch.where(mask, values, 0).sum()


def matches(ranges: Tensor, listed: Tensor) -> Tensor:
    """Tells which of (batch, ranges, 2) equal which of (batch, listed, 2), on those three axes."""
    return (ranges[:, :, None] == listed[:, None]).all(-1)
