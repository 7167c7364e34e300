"""Gets one vector for each word from a pretrained transformer."""

from typing import Optional

import torch
from allennlp.data import Vocabulary
from allennlp.modules import TokenEmbedder
from torch import Tensor
from transformers import AutoModel
from transformers.initialization import no_init_weights

from paote_allennlp.confinement import is_confined
from paote_allennlp.plugin.data.fields import CONVENTION_NAMESPACE, namespace_ids
from paote_allennlp.plugin.encoder_files import encoder_files, stored_config
from paote_allennlp.plugin.hardware import mixed_precision
from paote_allennlp.plugin.modules.indexing import select
from paote_allennlp.plugin.modules.markers import is_marked, marked_positions, with_markers


@TokenEmbedder.register("transformer_words")
class TransformerWordsEmbedder(TokenEmbedder):
    """Embeds each word as its first piece in a transformer, in bf16 where that is native.

    Where the training data has several conventions, each has a vector that is added to every piece.

    Args:
        model_name: The transformer's name on the Hugging Face Hub, or its folder.
        train_parameters: Whether the transformer's weights are trained.
        train_embeddings: Whether the table of word pieces is trained too. It is a third of a base
            model's weights.
        mask_share: The share of pieces that is hidden in training, so that the context must tell.
        use_dropout: Whether the transformer's own dropout is on in training. It is slow on a CPU.
    """

    def __init__(
        self,
        vocab: Vocabulary,
        model_name: str,
        train_parameters: bool = True,
        train_embeddings: bool = True,
        mask_share: float = 0.0,
        use_dropout: bool = True,
        serialization_dir: Optional[str] = None,
    ) -> None:
        super().__init__()
        files = encoder_files(model_name, serialization_dir)
        # In bf16, fused attention rounds differently as the padding changes, so a review's pairs
        # would depend on its batch. Eager attention does not, and is as fast on sentences.
        options = {"attn_implementation": "eager", "dtype": torch.float32}
        if is_confined():  # A stored model has weights of its own.
            with no_init_weights():
                config = stored_config(files.folder)
                self.transformer = AutoModel.from_config(config, trust_remote_code=False, **options)
        else:
            self.transformer = AutoModel.from_pretrained(model_name, **options)
        if hasattr(self.transformer, "pooler"):
            self.transformer.pooler = None  # Distributed training refuses unused parameters.
        self.transformer.requires_grad_(train_parameters)
        self.transformer.get_input_embeddings().requires_grad_(
            train_parameters and train_embeddings
        )
        for layer in self.transformer.modules():
            if isinstance(layer, torch.nn.Dropout) and not use_dropout:
                layer.p = 0.0
        self._marker_id, self._mask_id = files.marker_id, files.mask_id
        self._mask_share = mask_share
        self.conventions: Optional[Tensor] = None
        if (count := len(namespace_ids(vocab, CONVENTION_NAMESPACE))) > 1:
            size = self.transformer.get_input_embeddings().embedding_dim
            self.conventions = torch.nn.Parameter(torch.zeros(count, size))

    def get_output_dim(self) -> int:
        return self.transformer.config.hidden_size

    def forward(
        self,
        piece_ids: Tensor,
        piece_mask: Tensor,
        word_bounds: Tensor,
        mask: Tensor,
        convention: Tensor,
        marked: Optional[Tensor] = None,
    ) -> Tensor:
        """Returns (batch, words, dim). `marked` (batch, 2) is a range of words to point out."""
        piece_ids, firsts = self._partly_hidden(piece_ids), word_bounds[:, :-1]
        if marked is None:
            pieces = self.transformer.get_input_embeddings()(piece_ids)
        else:
            marked = select(word_bounds, marked)
            pieces, piece_mask, firsts = self._mark(piece_ids, piece_mask, firsts, marked)
        pieces = self._in_convention(pieces, convention)
        with mixed_precision(pieces.device):
            output = self.transformer(inputs_embeds=pieces, attention_mask=piece_mask.long())
        return select(output.last_hidden_state.float(), firsts)

    def _partly_hidden(self, piece_ids: Tensor) -> Tensor:
        if not (self.training and self._mask_share):
            return piece_ids
        hidden = torch.rand_like(piece_ids, dtype=torch.float) < self._mask_share
        return piece_ids.masked_fill(hidden, self._mask_id)

    def _in_convention(self, pieces: Tensor, convention: Tensor) -> Tensor:
        return pieces if self.conventions is None else pieces + self.conventions[convention]

    def _mark(
        self, ids: Tensor, mask: Tensor, firsts: Tensor, marked: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        """The tokenizer's separator stands on each side of the marked pieces."""
        pieces = self.transformer.get_input_embeddings()(with_markers(ids, marked, self._marker_id))
        return pieces, with_markers(mask, marked, True), marked_positions(firsts, marked)


@TokenEmbedder.register("target_fused_words")
class TargetFusedEmbedder(TransformerWordsEmbedder):
    """Points out an aspect without markers, by adding its mean embedding to every piece."""

    def _mark(
        self, ids: Tensor, mask: Tensor, firsts: Tensor, marked: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        pieces = self.transformer.get_input_embeddings()(ids)
        inside = is_marked(ids, marked)[..., None]
        target = (pieces * inside).sum(1, keepdim=True) / inside.sum(1, keepdim=True)
        return pieces + target, mask, firsts
