"""Stands in for an aspect or an opinion that the text leaves unsaid."""

import torch
from allennlp.nn.util import masked_mean
from torch import Tensor

from paote_allennlp.extraction.findings import IMPLICIT
from paote_allennlp.plugin.modules.indexing import sent_to
from paote_allennlp.plugin.modules.spans import Spans


class ImplicitSpan(torch.nn.Module):
    """Adds a candidate to each sentence: an empty range, whose vector sums up the sentence."""

    def __init__(self, word_dim: int, span_dim: int) -> None:
        super().__init__()
        self.project = torch.nn.Linear(word_dim, span_dim)

    def forward(self, spans: Spans, words: Tensor, word_mask: Tensor) -> Spans:
        vector = self.project(masked_mean(words, word_mask[..., None], dim=1, keepdim=True))
        ranges = sent_to(words, IMPLICIT).expand(words.size(0), 1, 2)
        added = Spans(ranges, word_mask[:, :1], vector)
        return Spans(*(torch.cat(parts, 1) for parts in zip(spans, added, strict=True)))
