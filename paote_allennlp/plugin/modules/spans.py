"""Lists candidate spans, and makes their vectors."""

from typing import NamedTuple, Optional

import torch
from allennlp.common import Lazy
from allennlp.modules.span_extractors import SpanExtractor
from torch import Tensor

from paote_allennlp.plugin.hardware import mixed_precision
from paote_allennlp.plugin.modules.indexing import select, sent_to


class Spans(NamedTuple):
    ranges: Tensor  # (batch, spans, 2), half-open
    mask: Tensor  # (batch, spans)
    vectors: Tensor  # (batch, spans, dim)

    @classmethod
    def extract(
        cls, extractor: SpanExtractor, words: Tensor, word_mask: Tensor, ranges: Tensor
    ) -> "Spans":
        """Makes the spans' vectors. A range that is negative or past its sentence is padding."""
        mask = (ranges[..., 0] >= 0) & (ranges[..., 1] <= word_mask.sum(1, keepdim=True))
        # AllenNLP's spans include their end. This is the one place that knows.
        inclusive = (ranges - sent_to(ranges, [0, 1])) * mask[..., None]
        return cls(ranges, mask, extractor(words.contiguous(), inclusive, word_mask, mask))

    def take(self, indices: Tensor, mask: Tensor) -> "Spans":
        ranges, own_mask, vectors = (select(part, indices) for part in self)
        return Spans(ranges, own_mask & mask, vectors)


def all_ranges(word_mask: Tensor, max_width: int) -> Tensor:
    """Returns every run of up to `max_width` words in the padded length, as (batch, spans, 2)."""
    batch, words = word_mask.shape
    starts = torch.arange(words)[:, None]
    ends = starts + torch.arange(1, max_width + 1)
    ranges = torch.stack([starts.expand_as(ends), ends], -1)[ends <= words]
    return ranges.to(word_mask.device, non_blocking=True).expand(batch, -1, -1)


@SpanExtractor.register("joined")
class JoinedSpanExtractor(SpanExtractor):
    """Joins the vectors of several extractors end to end.

    Args:
        extractors: The extractors to join. Each is told its input size.
    """

    def __init__(self, input_dim: int, extractors: list[Lazy[SpanExtractor]]) -> None:
        super().__init__()
        self._input_dim = input_dim
        self.extractors = torch.nn.ModuleList(e.construct(input_dim=input_dim) for e in extractors)

    def get_input_dim(self) -> int:
        return self._input_dim

    def get_output_dim(self) -> int:
        return sum(extractor.get_output_dim() for extractor in self.extractors)  # type: ignore[operator]

    def forward(
        self,
        sequence_tensor: Tensor,
        span_indices: Tensor,
        sequence_mask: Optional[Tensor] = None,
        span_indices_mask: Optional[Tensor] = None,
    ) -> Tensor:
        inputs = sequence_tensor, span_indices, sequence_mask, span_indices_mask
        return torch.cat([extractor(*inputs) for extractor in self.extractors], -1)


@SpanExtractor.register("summed_endpoints")
class SummedEndpointExtractor(SpanExtractor):
    """Adds up features of a span's first word, of its last word and of its width.

    The words are projected before spans are made of them, so a span costs next to nothing.

    Args:
        dim: The size of a span's vector.
        widths: The number of width embeddings. Wider spans share the last one.
    """

    def __init__(self, input_dim: int, dim: int, widths: int = 10) -> None:
        super().__init__()
        self.first = torch.nn.Linear(input_dim, dim)
        self.last = torch.nn.Linear(input_dim, dim)
        self.width = torch.nn.Embedding(widths, dim)
        torch.nn.init.normal_(self.width.weight, std=0.1)
        self._input_dim = input_dim

    def get_input_dim(self) -> int:
        return self._input_dim

    def get_output_dim(self) -> int:
        return self.width.embedding_dim

    def forward(
        self,
        sequence_tensor: Tensor,
        span_indices: Tensor,
        sequence_mask: Optional[Tensor] = None,
        span_indices_mask: Optional[Tensor] = None,
    ) -> Tensor:
        # (batch, spans) each
        firsts, lasts = span_indices.unbind(-1)
        widths = (lasts - firsts).clamp(max=self.width.num_embeddings - 1)
        with mixed_precision(sequence_tensor.device):
            as_first, as_last = self.first(sequence_tensor), self.last(sequence_tensor)
        return (
            select(as_first.float(), firsts) + select(as_last.float(), lasts) + self.width(widths)
        )
