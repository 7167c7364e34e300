"""Runs some of the layers of a transformer that is built like BERT."""

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor

_BERT_LIKE = ("bert", "roberta", "xlm-roberta", "camembert")


def layers_of(transformer: Any) -> list[torch.nn.Module]:
    """Returns the layers, or none if the transformer is of a kind that cannot be run in parts."""
    return [*transformer.encoder.layer] if transformer.config.model_type in _BERT_LIKE else []


def run_layers(layers: Iterable[torch.nn.Module], pieces: Tensor, sees: Tensor) -> Tensor:
    """`sees` (batch, pieces or 1, pieces) tells which pieces each piece may attend to."""
    blocked = ~sees[:, None] * -1e9
    for layer in layers:
        pieces = layer(pieces, blocked)
    return pieces
