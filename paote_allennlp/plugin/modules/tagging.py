"""Tags terms as B, I and O with AllenNLP's CRF."""

import torch
from allennlp.modules.conditional_random_field.conditional_random_field import (
    ConditionalRandomField,
    allowed_transitions,
)
from torch import Tensor

from paote_allennlp.extraction.crf import Chain, tag_names
from paote_allennlp.extraction.findings import Term
from paote_allennlp.plugin.modules.indexing import select

_IMPOSSIBLE = 1e4


class ParallelCrf(ConditionalRandomField):
    """Computes the stock likelihood without its loop over words, whose tiny steps starve a GPU."""

    def _input_likelihood(self, logits: Tensor, transitions: Tensor, mask: Tensor) -> Tensor:
        # (batch, words, from, to): each word's step. The padding's stays where it is.
        stay = (torch.eye(self.num_tags, device=logits.device) - 1) * _IMPOSSIBLE
        first = self.start_transitions.expand(1, self.num_tags, -1)
        moves = torch.cat([first, transitions.expand(logits.size(1) - 1, -1, -1)])
        steps = torch.where(mask[..., None, None], moves + logits[:, :, None], stay)
        while steps.size(1) > 1:
            if steps.size(1) % 2:
                steps = torch.cat([steps, stay.expand(len(steps), 1, -1, -1)], 1)
            steps = (steps[:, ::2, :, :, None] + steps[:, 1::2, None]).logsumexp(3)
        return (steps[:, 0, 0] + self.end_transitions).logsumexp(-1)

    def _joint_likelihood(
        self, logits: Tensor, transitions: Tensor, tags: Tensor, mask: Tensor
    ) -> Tensor:
        moves = [self.start_transitions[tags[:, :1]], transitions[tags[:, :-1], tags[:, 1:]]]
        steps = torch.cat(moves, 1) + logits.gather(2, tags[..., None])[..., 0]
        return (steps * mask).sum(1) + self.end_transitions[select(tags, mask.sum(1) - 1)]


class Tagger(torch.nn.Module):
    """Projects words to tags, and holds a CRF over them."""

    def __init__(self, input_dim: int, kinds: int, labels: int = 0) -> None:
        super().__init__()
        names = dict(enumerate(tag_names(kinds)))
        self.projection = torch.nn.Linear(input_dim, len(names) + labels)
        self.crf = ParallelCrf(len(names), allowed_transitions("BIO", names))
        # The stock random start is large, and at a low learning rate it never wears off.
        for scores in (self.crf.transitions, self.crf.start_transitions, self.crf.end_transitions):
            torch.nn.init.zeros_(scores)

    def forward(self, words: Tensor) -> tuple[Tensor, Tensor]:
        """Returns emissions (batch, words, tags) and label logits (batch, words, labels)."""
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
    """Returns the best terms, by row and then by kind."""
    return chain_of(crf).terms(emissions.double().numpy(force=True), mask.numpy(force=True))


def bio_tags(words: int, *kinds: Tensor) -> Tensor:
    """Makes tags (batch, words) from each kind's ranges (batch, terms, 2), padded with -1.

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
