"""Runs an embedder and an optional encoder, from indexed words to their vectors in context."""

from typing import Optional

import torch
from allennlp.common import Lazy
from allennlp.common.checks import ConfigurationError, check_dimensions_match
from allennlp.data import TextFieldTensors
from allennlp.modules import Seq2SeqEncoder, TextFieldEmbedder
from allennlp.nn.util import get_text_field_mask
from torch import Tensor

from paote_allennlp.plugin.modules.indexing import select
from paote_allennlp.plugin.modules.late_marking import marks_late
from paote_allennlp.plugin.modules.markers import all_positions, marked_positions, with_markers
from paote_allennlp.plugin.modules.transformer import TransformerWordsEmbedder


class WordEncoder(torch.nn.Module):
    """Encodes words. The encoder is told its input size, so a config need not state it."""

    def __init__(
        self, embedder: TextFieldEmbedder, encoder: Optional[Lazy[Seq2SeqEncoder]], dropout: float
    ) -> None:
        super().__init__()
        self.embedder = embedder
        self.dropout = torch.nn.Dropout(dropout)
        self.output_dim = size = embedder.get_output_dim()
        self.encoder = encoder.construct(input_dim=size, input_size=size) if encoder else None
        if self.encoder:
            check_dimensions_match(size, self.encoder.get_input_dim(), "embedder", "encoder input")
            self.output_dim = self.encoder.get_output_dim()

    def forward(self, words: TextFieldTensors) -> tuple[Tensor, Tensor]:
        """Returns vectors (batch, words, dim) and their mask (batch, words)."""
        mask = get_text_field_mask(words)
        vectors = self.dropout(self.embedder(words))
        return self.encoder(vectors, mask) if self.encoder else vectors, mask


class MarkingWordEncoder(WordEncoder):
    """Encodes words with an aspect marked, among a transformer's pieces and for the encoder."""

    def __init__(
        self, embedder: TextFieldEmbedder, encoder: Optional[Lazy[Seq2SeqEncoder]], dropout: float
    ) -> None:
        super().__init__(embedder, encoder, dropout)
        if self.encoder:
            self.marker = torch.nn.Parameter(torch.randn(embedder.get_output_dim()))
        elif not any(isinstance(part, TransformerWordsEmbedder) for part in embedder.modules()):
            raise ConfigurationError(
                "nothing in this model would see the aspect's markers: "
                "use the transformer_words embedder, or add an encoder"
            )

    def with_shared(self, words: TextFieldTensors) -> TextFieldTensors:
        """Adds to an embedder's inputs what it can work out before it is told the aspect."""
        return {
            key: tensors | {"shared": part.shared(**tensors)}
            if marks_late(part := getattr(self.embedder, f"token_embedder_{key}", None))
            else tensors
            for key, tensors in words.items()
        }

    def forward(
        self, words: TextFieldTensors, marked: Optional[Tensor] = None
    ) -> tuple[Tensor, Tensor]:
        """The markers' own vectors are left out, so the output lines up with the words."""
        if marked is None:
            return super().forward(words)
        mask = get_text_field_mask(words)
        vectors = self.dropout(self.embedder(words, marked=marked))
        if self.encoder:
            longer = with_markers(vectors, marked, self.marker), with_markers(mask, marked, True)
            vectors = select(self.encoder(*longer), marked_positions(all_positions(mask), marked))
        return vectors, mask
