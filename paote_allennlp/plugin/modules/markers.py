"""Inserts markers around an aspect, by position."""

import torch
from torch import Tensor


def marked_positions(positions: Tensor, marked: Tensor) -> Tensor:
    """Returns where positions (batch, n) stand with a marker at each end of `marked` (batch, 2)."""
    return positions + (positions[..., None] >= marked[:, None]).sum(-1)


def with_markers(values: Tensor, marked: Tensor, marker: Tensor | int) -> Tensor:
    """Lengthens (batch, length, ...) by two, with a marker at each end of `marked` (batch, 2)."""
    batch, length, *rest = values.shape
    longer = torch.as_tensor(marker).to(values).repeat(batch, length + 2, *[1] * len(rest))
    rows = torch.arange(batch, device=values.device)[:, None]
    longer[rows, marked_positions(all_positions(values), marked)] = values
    return longer


def is_marked(values: Tensor, marked: Tensor) -> Tensor:
    """Tells which positions of (batch, length, ...) lie within `marked` (batch, 2)."""
    positions = all_positions(values)
    return (marked[:, :1] <= positions) & (positions < marked[:, 1:])


def all_positions(values: Tensor) -> Tensor:
    return torch.arange(values.size(1), device=values.device).expand(values.shape[:2])
