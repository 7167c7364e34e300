"""BIO tagging with AllenNLP's CRF."""

import torch
from allennlp.modules.conditional_random_field.conditional_random_field import (
    ConditionalRandomField,
    allowed_transitions,
)
from torch import Tensor

from paote_allennlp.extraction.crf import Chain, tag_names
from paote_allennlp.extraction.findings import Term


class Tagger(torch.nn.Module):
    """A projection to tags, and a CRF over them."""

    def __init__(self, input_dim: int, kinds: int, labels: int = 0) -> None:
        super().__init__()
        names = dict(enumerate(tag_names(kinds)))
        self.projection = torch.nn.Linear(input_dim, len(names) + labels)
        self.crf = ConditionalRandomField(len(names), allowed_transitions("BIO", names))
        # The stock random start is large, and at a low learning rate it never wears off.
        for scores in (self.crf.transitions, self.crf.start_transitions, self.crf.end_transitions):
            torch.nn.init.zeros_(scores)

    def forward(self, words: Tensor) -> tuple[Tensor, Tensor]:
        """Emissions (batch, words, tags), and each word's label logits (batch, words, labels)."""
        outputs = self.projection(words)
        return outputs[..., : self.crf.num_tags], outputs[..., self.crf.num_tags :]


def chain_of(crf: ConditionalRandomField) -> Chain:
    tags, forbidden = crf.num_tags, crf._constraint_mask == 0
    parts = (
        crf.start_transitions.masked_fill(forbidden[tags, :tags], -torch.inf),
        crf.transitions.masked_fill(forbidden[:tags, :tags], -torch.inf),
        crf.end_transitions.masked_fill(forbidden[:tags, tags + 1], -torch.inf),
    )
    return Chain(*(part.double().numpy(force=True) for part in parts))


def tagged_terms(
    crf: ConditionalRandomField, emissions: Tensor, mask: Tensor
) -> list[list[list[Term]]]:
    """The best terms, by row and then by kind."""
    return chain_of(crf).terms(emissions.double().numpy(force=True), mask.numpy(force=True))


def bio_tags(words: int, *kinds: Tensor) -> Tensor:
    """Tags (batch, words) from each kind's ranges (batch, terms, 2), which are padded with -1.

    One sequence cannot hold overlapping terms, so a term that overlaps an earlier kind is left out.
    """
    positions = torch.arange(words, device=kinds[0].device)
    tags = positions.new_zeros(len(kinds[0]), words)
    for kind, ranges in enumerate(kinds):
        starts, ends = ranges[..., :1], ranges[..., 1:]
        # (batch, terms, words)
        covers = (starts <= positions) & (positions < ends)
        covers &= ~(covers & (tags[:, None] > 0)).any(-1, keepdim=True)
        tags = tags.masked_fill(covers.any(1), 2 * kind + 2)
        tags = tags.masked_fill((covers & (positions == starts)).any(1), 2 * kind + 1)
    return tags
