"""Records where a model's attention goes from an aspect, by layer and head."""

from collections.abc import Iterator
from contextlib import ExitStack
from itertools import chain
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from paote_allennlp.plugin.backend import TorchBackend
from paote_allennlp.plugin.models.tsmsa import Tsmsa
from paote_allennlp.plugin.modules.late_marking import LateMarkedEmbedder, marks_late
from paote_allennlp.plugin.modules.markers import marked_positions
from paote_allennlp.plugin.modules.transformer import TargetFusedEmbedder, TransformerWordsEmbedder
from paote_allennlp.records import Range
from paote_allennlp.text.windows import Window


def attention_from(
    backend: TorchBackend, window: Window, aspect: Range
) -> list[NDArray[np.float32]]:
    """Gives (heads, words) for each layer, the lowest first. A tagger has the aspect marked."""
    maps: list[Tensor] = []
    is_marked = isinstance(backend.model, Tsmsa)

    def of_transformer(embedder: TransformerWordsEmbedder) -> Iterator[Any]:
        bounds: list[Tensor] = []
        has_markers = is_marked and not isinstance(embedder, TargetFusedEmbedder)
        yield embedder.register_forward_pre_hook(
            lambda _, args, kwargs: bounds.append(kwargs["word_bounds"][0]), with_kwargs=True
        )
        yield _asking(embedder.transformer, output_attentions=True)
        yield embedder.transformer.register_forward_hook(
            lambda _, args, output: maps.extend(
                _by_word(layer[0], bounds[-1], aspect, has_markers) for layer in output.attentions
            )
        )

    def of_late_marked(embedder: LateMarkedEmbedder) -> Iterator[Any]:
        seen: list[Tensor] = []
        for layer in embedder.transformer.encoder.layer:
            yield layer.attention.self.register_forward_hook(
                lambda _, args, output: seen.append(output[1][0])
            )
        yield embedder.register_forward_hook(
            lambda _, args, kwargs, output: maps.extend(
                _by_word(weights, kwargs["word_bounds"][0], aspect, False) for weights in seen
            ),
            with_kwargs=True,
        )

    def of_layer(layer: torch.nn.MultiheadAttention) -> Iterator[Any]:
        bounds = torch.arange(len(window.words) + 1)
        yield _asking(layer, need_weights=True, average_attn_weights=False)
        yield layer.register_forward_hook(
            lambda _, args, output: maps.append(_by_word(output[1][0], bounds, aspect, is_marked))
        )

    parts = [*backend.model.modules()]
    with ExitStack() as stack:
        for hook in chain(
            *(
                of_late_marked(p) if marks_late(p) else of_transformer(p)
                for p in parts
                if isinstance(p, TransformerWordsEmbedder)
            ),
            *(of_layer(p) for p in parts if isinstance(p, torch.nn.MultiheadAttention)),
        ):
            stack.enter_context(hook)
        backend.answer([(window, [aspect])])
    return [layer.numpy() for layer in maps]


def _asking(module: torch.nn.Module, **options: bool) -> Any:
    return module.register_forward_pre_hook(
        lambda _, args, kwargs: (args, kwargs | options), with_kwargs=True
    )


def _by_word(weights: Tensor, bounds: Tensor, aspect: Range, has_markers: bool) -> Tensor:
    """Takes (heads, pieces, pieces) to (heads, words): the mean from the aspect, summed by word."""
    weights, bounds = weights.float().cpu(), bounds.cpu()
    pieces, marked = torch.arange(int(bounds[-1])), bounds[[*aspect]]
    if has_markers:
        pieces = marked_positions(pieces[None], marked[None])[0]
    drawn = weights[:, pieces[marked[0] : marked[1]]].mean(1)[:, pieces]
    return torch.stack([part.sum(1) for part in drawn.tensor_split(bounds, 1)[1:-1]], 1)
