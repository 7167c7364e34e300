"""A pretrained transformer that gives one vector for each word."""

from typing import Optional

import torch
from allennlp.modules import TokenEmbedder
from torch import Tensor
from transformers import AutoConfig, AutoModel
from transformers.initialization import no_init_weights

from paote_allennlp.plugin.encoder_files import encoder_files, restoring
from paote_allennlp.plugin.hardware import mixed_precision
from paote_allennlp.plugin.modules.indexing import select
from paote_allennlp.plugin.modules.markers import all_positions, moved, with_markers


@TokenEmbedder.register("transformer_words")
class TransformerWordsEmbedder(TokenEmbedder):
    """A word is its first piece. The transformer runs in bf16 where that is native.

    `train_embeddings: false` freezes the table of word pieces, a third of a base model's weights.
    """

    def __init__(
        self,
        model_name: str,
        train_parameters: bool = True,
        train_embeddings: bool = True,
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
        self._marker_id = files.marker_id

    def get_output_dim(self) -> int:
        return self.transformer.config.hidden_size

    def forward(
        self,
        piece_ids: Tensor,
        piece_mask: Tensor,
        word_bounds: Tensor,
        mask: Tensor,
        marked: Optional[Tensor] = None,
    ) -> Tensor:
        """(batch, words, dim). `marked` (batch, 2) is a range of words to draw attention to."""
        firsts = word_bounds[:, :-1]
        if marked is None:
            return select(self._run(piece_mask, input_ids=piece_ids), firsts)
        return self._run_marked(piece_ids, piece_mask, firsts, select(word_bounds, marked))

    def _run_marked(self, ids: Tensor, mask: Tensor, firsts: Tensor, marked: Tensor) -> Tensor:
        """The tokenizer's separator stands on each side of the marked pieces."""
        ids, mask = with_markers(ids, marked, self._marker_id), with_markers(mask, marked, True)
        return select(self._run(mask, input_ids=ids), moved(firsts, marked))

    def _run(self, attention_mask: Tensor, **inputs: Tensor) -> Tensor:
        with mixed_precision(attention_mask.device):
            output = self.transformer(attention_mask=attention_mask.long(), **inputs)
        return output.last_hidden_state.float()


@TokenEmbedder.register("target_fused_words")
class TargetFusedEmbedder(TransformerWordsEmbedder):
    """A baseline without markers: the aspect's mean embedding is added to that of every piece."""

    def _run_marked(self, ids: Tensor, mask: Tensor, firsts: Tensor, marked: Tensor) -> Tensor:
        pieces, positions = self.transformer.get_input_embeddings()(ids), all_positions(ids)
        inside = ((marked[:, :1] <= positions) & (positions < marked[:, 1:]))[..., None]
        target = (pieces * inside).sum(1, keepdim=True) / inside.sum(1, keepdim=True)
        return select(self._run(mask, inputs_embeds=pieces + target), firsts)
