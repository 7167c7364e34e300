"""SpanMlt (Zhao et al., ACL 2020) scores every span as a term, and the best spans as pairs."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Optional

import torch
from allennlp.common import Lazy
from allennlp.data import TextFieldTensors, Vocabulary
from allennlp.models import Model
from allennlp.modules import Seq2SeqEncoder, TextFieldEmbedder
from allennlp.modules.span_extractors import SpanExtractor
from torch import Tensor
from torch.nn.functional import pad

from paote_allennlp.extraction.findings import Findings, padded_ranges
from paote_allennlp.extraction.span_choice import SpanChooser, SpanScores
from paote_allennlp.plugin.data.fields import IMPLICIT_NAMESPACE, SIDES, namespace_ids
from paote_allennlp.plugin.models.base import Gold, PairModel
from paote_allennlp.plugin.models.term_loss import span_loss
from paote_allennlp.plugin.modules.implicit import ImplicitSpan
from paote_allennlp.plugin.modules.indexing import masked_sum, matches, select
from paote_allennlp.plugin.modules.labels import label_classes, label_loss
from paote_allennlp.plugin.modules.pair_scorers import PairScorer
from paote_allennlp.plugin.modules.pruners import Pruner
from paote_allennlp.plugin.modules.spans import Spans, all_ranges
from paote_allennlp.plugin.modules.term_scorers import ASPECT, OPINION, TermScorer, binary_loss
from paote_allennlp.plugin.modules.word_encoder import WordEncoder
from paote_allennlp.records import Range

_CERTAIN = 1e4


class Encoded(NamedTuple):
    words: Tensor  # (batch, words, dim)
    word_mask: Tensor  # (batch, words)
    spans: Spans
    terms: Tensor  # (batch, spans, classes): the term scorer's output
    priors: Tensor  # (batch, spans, 2): the pruner's output


class Kept(NamedTuple):
    spans: Spans
    priors: Tensor  # (batch, kept)


@Model.register("spanmlt")
class SpanMlt(PairModel):
    """SpanMlt scores every span as a term, and the best spans as pairs.

    Polarity, categories, requests and implicit terms are learnt if the training data has them. A
    head that has learnt nothing, for want of labels or of weight, reports nothing. Each component
    is told its input size, so a config states none.

    Args:
        embedder: The text field embedder, which gives each word a vector.
        span_extractor: The part that makes a span's vector from those of its words.
        term_scorer: The part that scores each span as an aspect and as an opinion.
        pruner: The part that chooses which spans go on to be paired.
        pair_scorer: The part that scores each kept aspect with each kept opinion.
        encoder: An encoder to run over the word vectors. It is told its input size.
        max_span_width: The most words that a term can have.
        dropout: The dropout on the word vectors.
        term_weight: The weight of the loss on terms, which is the paper's first lambda.
        pair_weight: The weight of the loss on pairs, which is the paper's second lambda.
        threshold: The score above which a term or a pair is reported, before calibration.
        sums_overlaps: Whether the scores of overlapping opinions are added up first, so that an
            opinion whose boundary is unsure is not lost.
    """

    learnt_pairs: Tensor

    def __init__(
        self,
        vocab: Vocabulary,
        embedder: TextFieldEmbedder,
        span_extractor: Lazy[SpanExtractor],
        term_scorer: Lazy[TermScorer],
        pruner: Lazy[Pruner],
        pair_scorer: Lazy[PairScorer],
        encoder: Optional[Lazy[Seq2SeqEncoder]] = None,
        max_span_width: int = 8,
        dropout: float = 0.1,
        term_weight: float = 1.0,
        pair_weight: float = 1.0,
        threshold: float = 0.5,
        sums_overlaps: bool = False,
        **kwargs: Any,
    ) -> None:
        super().__init__(vocab, **kwargs)
        self.word_encoder = WordEncoder(embedder, encoder, dropout)
        word_dim = self.word_encoder.output_dim
        self.span_extractor = span_extractor.construct(input_dim=word_dim)
        span_dim = self.span_extractor.get_output_dim()
        self.term_scorer = term_scorer.construct(input_dim=span_dim)
        self.pruner = pruner.construct(input_dim=span_dim)
        self.labels = label_classes(vocab)
        self.pair_scorer = pair_scorer.construct(
            word_embedder=embedder,
            input_dim=span_dim,
            word_dim=word_dim,
            outputs=1 + self.labels.size,
        )
        unsaid = namespace_ids(vocab, IMPLICIT_NAMESPACE)
        self.implicit = torch.nn.ModuleDict(
            {side: ImplicitSpan(word_dim, span_dim) for side in SIDES if side in unsaid}
        )
        self.register_buffer("learnt_pairs", torch.tensor(False))
        self._max_span_width = max_span_width
        self._term_weight = term_weight
        self._pair_weight = pair_weight
        self.threshold = threshold
        self.sums_overlaps = sums_overlaps

    def encode(self, words: TextFieldTensors) -> Encoded:
        vectors, mask = self.word_encoder(words)
        ranges = all_ranges(mask, self._max_span_width)
        spans = Spans.extract(self.span_extractor, vectors, mask, ranges)
        terms = self.term_scorer(spans.vectors)
        priors = self.pruner(spans.vectors, self.term_scorer.log_odds(terms))
        return Encoded(vectors, mask, spans, terms, priors)

    def loss(self, encoded: Encoded, gold: Gold) -> Tensor:
        ranges, mask, _ = encoded.spans
        # (batch, spans, 2)
        is_term = torch.stack(
            [matches(ranges, g).any(-1) for g in (gold.aspects, gold.opinions)], -1
        )
        # (batch, spans, 2): a term of soft pairs is as likely as those are together
        sides = gold.pairs[..., :2], gold.pairs[..., 2:4]
        paired = torch.stack([_chance(matches(ranges, s), gold.chances) for s in sides], -1)
        term_chances = torch.where(paired > 0, paired, is_term)
        term_loss = masked_sum(span_loss(self.term_scorer, encoded.terms, term_chances, gold), mask)
        is_paired = paired.amax(-1)
        pruner_loss = masked_sum(
            self.pruner.loss(encoded.priors, is_paired), mask & gold.has_pairs[:, None]
        )
        pair_loss = pruner_loss + self._pair_loss(encoded, gold, is_term)
        if self.training and self._pair_weight:
            self.learnt_pairs |= gold.has_pairs.any()
        return (self._term_weight * term_loss + self._pair_weight * pair_loss) / len(mask)

    def _pair_loss(self, encoded: Encoded, gold: Gold, is_term: Tensor) -> Tensor:
        # Gold terms are always kept, so that the pair scorer learns from the first step.
        aspects, opinions = (self._keep(encoded, kind, is_term) for kind in (ASPECT, OPINION))
        logits, labels, mask = self._score_pairs(encoded, aspects, opinions)
        # (batch, kept, kept, pairs): which candidate is which gold pair
        same = (
            matches(aspects.spans.ranges, gold.pairs[..., :2])[:, :, None]
            & matches(opinions.spans.ranges, gold.pairs[..., 2:4])[:, None]
            & mask[..., None]
        )
        # (batch, kept) each: an implicit side counts only where the source labels such sides
        labelled_aspects, labelled_opinions = (
            (kept.spans.ranges[..., 1] > 0) | gold.has_implicit[:, kind, None]
            for kind, kept in ((ASPECT, aspects), (OPINION, opinions))
        )
        is_labelled = (
            labelled_aspects[:, :, None] & (labelled_opinions & gold.has_pairs[:, None])[:, None]
        )
        link_loss = masked_sum(binary_loss(logits, _chance(same, gold.chances)), mask & is_labelled)
        # (batch, pairs) each: whether a gold pair is among the candidates, and which one it is
        is_kept, place = same.flatten(1, 2).max(1)
        own_labels = select(labels.flatten(1, 2), place).flatten(0, 1)
        label_losses = label_loss(self.labels, own_labels, gold.pairs[..., 4:].flatten(0, 1))
        return link_loss + masked_sum(label_losses.view_as(place) * gold.chances, is_kept)

    def find(self, encoded: Encoded) -> list[Findings]:
        return self._findings(self.scores(encoded))

    def answer(self, encoded: Encoded, aspects: Sequence[Sequence[Range]]) -> list[Findings]:
        given = torch.tensor(padded_ranges(aspects), device=encoded.words.device)
        return self._findings(self.scores(encoded, given), aspects_given=True)

    def scores(self, encoded: Encoded, given: Optional[Tensor] = None) -> tuple[Tensor, ...]:
        """Returns the fields of `SpanScores`, for its own aspects or `given` (batch, kept, 2)."""
        aspects = self._keep(encoded, ASPECT) if given is None else self._given(encoded, given)
        opinions = self._keep(encoded, OPINION, implicit=given is None)
        logits, labels, mask = self._score_pairs(encoded, aspects, opinions)
        term_mask = encoded.spans.mask[..., None] * float(bool(self._term_weight))
        return (
            encoded.spans.ranges,
            self.term_scorer.log_odds(encoded.terms).sigmoid() * term_mask,
            aspects.spans.ranges,
            opinions.spans.ranges,
            logits.sigmoid() * (mask & self.learnt_pairs),
            labels,
        )

    def _given(self, encoded: Encoded, ranges: Tensor) -> Kept:
        spans = Spans.extract(self.span_extractor, encoded.words, encoded.word_mask, ranges)
        priors = self.pruner(spans.vectors, torch.full_like(ranges, _CERTAIN, dtype=torch.float))
        return Kept(spans, priors[..., ASPECT])

    def _keep(
        self, encoded: Encoded, kind: int, forced: Optional[Tensor] = None, implicit: bool = True
    ) -> Kept:
        priors = encoded.priors[..., kind]
        ranks = priors if forced is None else priors.masked_fill(forced[..., kind], _CERTAIN)
        indices, mask = self.pruner.best(ranks, encoded.spans.mask, encoded.word_mask)
        spans, priors = encoded.spans.take(indices, mask), select(priors, indices)
        if implicit and SIDES[kind] in self.implicit:
            spans = self.implicit[SIDES[kind]](spans, encoded.words, encoded.word_mask)
            priors = pad(priors, (0, 1))
        return Kept(spans, priors)

    def _score_pairs(
        self, encoded: Encoded, aspects: Kept, opinions: Kept
    ) -> tuple[Tensor, Tensor, Tensor]:
        """Returns pair logits (batch, kept, kept), label logits for each pair, and their mask."""
        outputs = self.pair_scorer(aspects.spans, opinions.spans, encoded.words, encoded.word_mask)
        logits = outputs[..., 0] + aspects.priors[:, :, None] + opinions.priors[:, None]
        mask = aspects.spans.mask[:, :, None] & opinions.spans.mask[:, None]
        return logits, outputs[..., 1:], mask

    def _findings(self, tensors: tuple[Tensor, ...], aspects_given: bool = False) -> list[Findings]:
        scores = SpanScores(*(tensor.numpy(force=True) for tensor in tensors))
        return SpanChooser(self.labels, self.threshold, self.sums_overlaps)(scores, aspects_given)


def _chance(is_pair: Tensor, chances: Tensor) -> Tensor:
    """Adds up the chances (batch, pairs) of the gold pairs that (batch, ..., pairs) marks."""
    return torch.einsum("b...p,bp->b...", is_pair.float(), chances).clamp(max=1)
