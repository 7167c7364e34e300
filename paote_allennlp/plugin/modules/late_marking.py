"""Reads a sentence once in a transformer's lower layers, for all of its aspects."""

from typing import Any, Optional, TypeGuard

import torch
from allennlp.modules import TokenEmbedder
from torch import Tensor

from paote_allennlp.plugin.hardware import mixed_precision
from paote_allennlp.plugin.modules.indexing import select
from paote_allennlp.plugin.modules.layers import layers_of, run_layers
from paote_allennlp.plugin.modules.markers import is_marked
from paote_allennlp.plugin.modules.transformer import TransformerWordsEmbedder


@TokenEmbedder.register("late_marked_words")
class LateMarkedEmbedder(TransformerWordsEmbedder):
    """Points out an aspect only to the top layers, by adding a learnt vector to its pieces.

    A tagger then runs the layers below them once for a sentence, and not again for each aspect. A
    transformer that is not built like BERT or RoBERTa gets markers, as in `transformer_words`.
    So does one that has no lower layers.

    Args:
        marked_layers: How many of the top layers see the aspect.
    """

    def __init__(self, marked_layers: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.shared_layers = max(0, len(layers_of(self.transformer)) - marked_layers)
        if self.shared_layers:
            self.mark = torch.nn.Parameter(torch.randn(self.get_output_dim()) / 4)

    def shared(
        self, piece_ids: Tensor, piece_mask: Tensor, convention: Tensor, **_: Tensor
    ) -> Tensor:
        """Returns the pieces' vectors (batch, pieces, dim) as they leave the lower layers."""
        pieces = self.transformer.get_input_embeddings()(self._partly_hidden(piece_ids))
        with mixed_precision(pieces.device):
            pieces = self.transformer.embeddings(
                inputs_embeds=self._in_convention(pieces, convention)
            )
            lower = layers_of(self.transformer)[: self.shared_layers]
            return run_layers(lower, pieces, piece_mask[:, None])

    def forward(
        self,
        piece_ids: Tensor,
        piece_mask: Tensor,
        word_bounds: Tensor,
        mask: Tensor,
        convention: Tensor,
        marked: Optional[Tensor] = None,
        shared: Optional[Tensor] = None,
    ) -> Tensor:
        if not self.shared_layers:
            return super().forward(piece_ids, piece_mask, word_bounds, mask, convention, marked)
        pieces = self.shared(piece_ids, piece_mask, convention) if shared is None else shared
        if marked is not None:
            pieces = (
                pieces + self.mark * is_marked(piece_ids, select(word_bounds, marked))[..., None]
            )
        with mixed_precision(pieces.device):
            upper = layers_of(self.transformer)[self.shared_layers :]
            return select(
                run_layers(upper, pieces, piece_mask[:, None]).float(), word_bounds[:, :-1]
            )


def marks_late(embedder: object) -> TypeGuard[LateMarkedEmbedder]:
    return isinstance(embedder, LateMarkedEmbedder) and embedder.shared_layers > 0
