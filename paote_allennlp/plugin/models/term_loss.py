"""Computes the loss on terms, to which a kind of term that is not labelled adds nothing."""

import torch
from allennlp.modules import ConditionalRandomField
from torch import Tensor
from torch.nn.functional import one_hot, pad

from paote_allennlp.plugin.models.base import Gold
from paote_allennlp.plugin.modules.tagging import bio_tags
from paote_allennlp.plugin.modules.term_scorers import TermScorer, binary_loss

_RULED_OUT = -1e4


def span_loss(scorer: TermScorer, outputs: Tensor, chances: Tensor, gold: Gold) -> Tensor:
    """Returns each span's loss (batch, spans), from its gold chances (batch, spans, 2)."""
    is_labelled = gold.has_terms[:, None]
    one_kind = (binary_loss(scorer.log_odds(outputs), chances) * is_labelled).sum(-1)
    return torch.where(is_labelled.all(-1), scorer.loss(outputs, chances), one_kind)


def tag_loss(crf: ConditionalRandomField, emissions: Tensor, mask: Tensor, gold: Gold) -> Tensor:
    """Returns the mean loss of a row. Every tag sequence that agrees with the labels is right."""
    tags = bio_tags(mask.size(1), gold.aspects, gold.opinions)
    if gold.has_terms.all():
        return -crf(emissions, tags, mask) / len(mask)
    # (batch, tags): the B and the I of each kind that is not labelled
    is_open = pad(~gold.has_terms.repeat_interleave(2, -1), (1, 0))
    # (batch, words, tags)
    agrees = one_hot(tags, crf.num_tags).bool() | ((tags == 0)[..., None] & is_open[:, None])
    every, agreeing = (
        crf._input_likelihood(scores, crf.transitions, mask)
        for scores in (emissions, emissions.masked_fill(~agrees, _RULED_OUT))
    )
    return (every - agreeing).mean()
