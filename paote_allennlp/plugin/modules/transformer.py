"""A pretrained transformer that gives one vector for each word."""

from typing import Optional

import torch
from allennlp.data import Vocabulary
from allennlp.modules import TokenEmbedder
from torch import Tensor
from transformers import AutoConfig, AutoModel
from transformers.initialization import no_init_weights

from paote_allennlp.plugin.data.fields import CONVENTION_NAMESPACE, namespace_ids
from paote_allennlp.plugin.encoder_files import encoder_files, restoring
from paote_allennlp.plugin.hardware import mixed_precision
from paote_allennlp.plugin.modules.indexing import select
from paote_allennlp.plugin.modules.markers import all_positions, moved, with_markers


@TokenEmbedder.register("transformer_words")
class TransformerWordsEmbedder(TokenEmbedder):
    """A word is its first piece. The transformer runs in bf16 where that is native.

    `train_embeddings: false` freezes the table of word pieces, a third of a base model's weights.
    `mask_share` hides that share of the pieces in training, so that the context must tell.
    `use_dropout: false` turns the transformer's dropout off, which saves a CPU a fifth of its time.
    Where the training data has several conventions, each has a vector that is added to every piece.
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
        if restoring.get():
            with no_init_weights():
                config = AutoConfig.from_pretrained(files.folder, trust_remote_code=False)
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
        """(batch, words, dim). `marked` (batch, 2) is a range of words to draw attention to."""
        firsts = word_bounds[:, :-1]
        if self.training and self._mask_share:
            hidden = torch.rand_like(piece_ids, dtype=torch.float) < self._mask_share
            piece_ids = piece_ids.masked_fill(hidden, self._mask_id)
        if marked is None:
            pieces = self.transformer.get_input_embeddings()(piece_ids)
        else:
            marked = select(word_bounds, marked)
            pieces, piece_mask, firsts = self._mark(piece_ids, piece_mask, firsts, marked)
        if self.conventions is not None:
            pieces = pieces + self.conventions[convention]
        with mixed_precision(pieces.device):
            output = self.transformer(inputs_embeds=pieces, attention_mask=piece_mask.long())
        return select(output.last_hidden_state.float(), firsts)

    def _mark(
        self, ids: Tensor, mask: Tensor, firsts: Tensor, marked: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        """The tokenizer's separator stands on each side of the marked pieces."""
        pieces = self.transformer.get_input_embeddings()(with_markers(ids, marked, self._marker_id))
        return pieces, with_markers(mask, marked, True), moved(firsts, marked)


@TokenEmbedder.register("target_fused_words")
class TargetFusedEmbedder(TransformerWordsEmbedder):
    """A baseline without markers: the aspect's mean embedding is added to that of every piece."""

    def _mark(
        self, ids: Tensor, mask: Tensor, firsts: Tensor, marked: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        pieces, positions = self.transformer.get_input_embeddings()(ids), all_positions(ids)
        inside = ((marked[:, :1] <= positions) & (positions < marked[:, 1:]))[..., None]
        target = (pieces * inside).sum(1, keepdim=True) / inside.sum(1, keepdim=True)
        return pieces + target, mask, firsts
