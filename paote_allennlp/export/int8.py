"""Replaces a model's layers by int8 stand-ins, to be traced into ONNX.

Each word's vector is quantised on a scale of its own. The runtime's stock dynamic quantisation
shares one scale across the batch, so a review's pairs would depend on its neighbours.
"""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn

from paote_allennlp.plugin.modules.head import Head
from paote_allennlp.plugin.modules.tagging import Tagger

_LIMIT = 127
_TINY = 1e-8
_MIN_OUTPUTS = 64  # A narrower layer costs next to nothing.


def quantise(model: nn.Module, exercise: Callable[[], object], fixed_scales: bool = False) -> None:
    """Replaces layers in place. `exercise` runs the model on sample text."""
    peaks: dict[nn.Module, Tensor] = {}

    def observe(layer: nn.Module, inputs: tuple[Tensor, ...]) -> None:
        peak = inputs[0].float().abs().flatten(end_dim=-2).amax(0)
        peaks[layer] = peak.maximum(peaks.get(layer, peak))

    # Logits stay exact, however many labels there are.
    exact = {head[-1] for head in model.modules() if isinstance(head, Head)}
    exact |= {tagger.projection for tagger in model.modules() if isinstance(tagger, Tagger)}
    linear = (layer for layer in model.modules() if type(layer) is nn.Linear)
    wide = [layer for layer in linear if layer.out_features >= _MIN_OUTPUTS and layer not in exact]
    hooks = [layer.register_forward_pre_hook(observe) for layer in wide]
    exercise()
    for hook in hooks:
        hook.remove()
    for name, layer in [*model.named_modules()]:
        if isinstance(layer, nn.Linear) and layer in peaks:
            model.set_submodule(
                name, (FixedInt8Linear if fixed_scales else Int8Linear)(layer, peaks[layer])
            )
        elif hasattr(layer, "set_input_embeddings"):
            transformer: Any = layer
            if type(table := transformer.get_input_embeddings()) is nn.Embedding:
                transformer.set_input_embeddings(Int8Embedding(table))


def _rounded(rows: Tensor) -> tuple[Tensor, Tensor]:
    scales = rows.abs().amax(-1).clamp(min=_TINY) / _LIMIT
    return (rows / scales[:, None]).round().to(torch.int8), scales


class Int8Embedding(nn.Module):
    def __init__(self, table: nn.Embedding) -> None:
        super().__init__()
        self.rows, self.scales = map(nn.Buffer, _rounded(table.weight.detach()))

    def forward(self, ids: Tensor) -> Tensor:
        return self.rows[ids].float() * self.scales[ids][..., None]


class Int8Linear(nn.Module):
    """Stands in for a linear layer, and multiplies in int8.

    A transformer has a few channels far larger than the rest, which would leave the others no
    precision. As in SmoothQuant (Xiao et al., 2023), half of that range moves into the weights.
    """

    def __init__(self, layer: nn.Linear, peaks: Tensor) -> None:
        super().__init__()
        spread = peaks.clamp(min=float(peaks.median()) + _TINY).sqrt()
        weight, scales = _rounded(layer.weight.detach() * spread)
        self.shrink = nn.Buffer(1 / spread)
        self.weight, self.scales = nn.Buffer(weight.T.contiguous()), nn.Buffer(scales)
        self.bias = layer.bias

    def forward(self, vectors: Tensor) -> Tensor:
        vectors = vectors * self.shrink
        steps = vectors.abs().amax(-1, keepdim=True) / _LIMIT + _TINY
        product = (
            _Product.apply(vectors * steps.reciprocal(), self.weight, self.scales, None) * steps
        )
        return product if self.bias is None else product + self.bias


class FixedInt8Linear(Int8Linear):
    """Quantises every word on one scale, which just holds the sample's largest values.

    That saves five of seven passes over the vectors, but only a small encoder keeps its precision.
    """

    def __init__(self, layer: nn.Linear, peaks: Tensor) -> None:
        super().__init__(layer, peaks)
        step = (peaks * self.shrink).max() / _LIMIT + _TINY
        self.shrink, self.scales = nn.Buffer(self.shrink / step), nn.Buffer(self.scales * step)

    def forward(self, vectors: Tensor) -> Tensor:
        return _Product.apply(vectors * self.shrink, self.weight, self.scales, self.bias)


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(
        context: Any, vectors: Tensor, weight: Tensor, scales: Tensor, bias: Tensor | None
    ) -> Tensor:
        product = vectors.round().clamp(-_LIMIT - 1, _LIMIT) @ weight.float() * scales
        return product if bias is None else product + bias

    @staticmethod
    def symbolic(graph: Any, vectors: Any, weight: Any, scales: Any, bias: Any) -> Any:
        one = graph.op("Constant", value_t=torch.tensor(1.0))
        zero = graph.op("Constant", value_t=torch.tensor(128, dtype=torch.uint8))
        rounded = graph.op("QuantizeLinear", vectors, one, zero)
        no_shift = graph.op("Constant", value_t=torch.tensor(0, dtype=torch.int8))
        added = [] if bias is None else [no_shift, bias]
        product = graph.op(
            "com.microsoft::MatMulIntegerToFloat", rounded, weight, one, scales, zero, *added
        )
        kind = vectors.type()
        return product.setType(kind.with_sizes([None] * kind.dim()) if kind.dim() else kind)
