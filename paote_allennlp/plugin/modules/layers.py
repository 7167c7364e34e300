"""Runs some of the layers of a transformer that is built like BERT."""

from collections.abc import Iterable
from typing import Any

import torch
from allennlp.common.checks import ConfigurationError
from torch import Tensor

_BERT_LIKE = ("bert", "roberta", "xlm-roberta", "camembert")


def layers_of(transformer: Any) -> list[torch.nn.Module]:
    if (kind := transformer.config.model_type) not in _BERT_LIKE:
        raise ConfigurationError(
            f"this model runs the encoder's layers apart, which works for {', '.join(_BERT_LIKE)}, "
            f"but not for {kind}"
        )
    return [*transformer.encoder.layer]


def run_layers(layers: Iterable[torch.nn.Module], pieces: Tensor, sees: Tensor) -> Tensor:
    """`sees` (batch, pieces or 1, pieces) tells which pieces each piece may attend to."""
    blocked = ~sees[:, None] * -1e9
    for layer in layers:
        pieces = layer(pieces, blocked)
    return pieces
