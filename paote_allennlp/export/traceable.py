"""Stands in for the stock encoders' parts whose traces would keep the sizes of the sample."""

from typing import Any

import torch
from allennlp.modules.seq2seq_encoders import PytorchSeq2SeqWrapper
from torch import Tensor, nn
from torch.nn.functional import linear
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence


def make_traceable(model: nn.Module) -> None:
    """Changes the parts in place. Their weights keep their names."""
    for part in model.modules():
        if isinstance(part, PytorchSeq2SeqWrapper) and isinstance(part._module, nn.RNNBase):
            part.__class__ = _Recurrent
        elif type(part) is nn.MultiheadAttention and part.in_proj_weight is not None:
            part.__class__ = _Attention


class _Recurrent(PytorchSeq2SeqWrapper):
    def forward(self, words: Tensor, mask: Tensor) -> Tensor:
        packed = pack_padded_sequence(words, mask.sum(1), batch_first=True, enforce_sorted=False)
        return pad_packed_sequence(self._module(packed)[0], batch_first=True)[0]


class _Attention(nn.MultiheadAttention):
    def forward(  # type: ignore[override]
        self, query: Tensor, key: Tensor, value: Tensor, key_padding_mask: Any = None, **_: Any
    ) -> tuple[Tensor, None]:
        order = (0, 2, 1, 3) if self.batch_first else (1, 2, 0, 3)
        # (batch, heads, words, dim) each
        queries, keys, values = (
            linear(words, self.in_proj_weight, self.in_proj_bias)
            .chunk(3, -1)[number]
            .reshape(words.size(0), words.size(1), self.num_heads, -1)
            .permute(order)
            for number, words in enumerate((query, key, value))
        )
        logits = queries @ keys.transpose(2, 3) / self.head_dim**0.5
        if key_padding_mask is not None:
            logits = logits.masked_fill(key_padding_mask[:, None, None].bool(), -torch.inf)
        mixed = (logits.softmax(-1) @ values).transpose(1, 2).flatten(2)
        return self.out_proj(mixed if self.batch_first else mixed.transpose(0, 1)), None
