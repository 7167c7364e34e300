"""TSMSA and MT-TSMSA (Feng et al., NAACL 2021) mark an aspect, and tag its opinions."""

from collections.abc import Sequence
from functools import partial
from typing import Any, Optional

import torch
from allennlp.common import Lazy
from allennlp.data import TextFieldTensors, Vocabulary
from allennlp.models import Model
from allennlp.modules import Seq2SeqEncoder, TextFieldEmbedder
from allennlp.nn.util import get_text_field_mask
from torch import Tensor

from paote_allennlp.extraction.batching import TOKEN_BUDGET
from paote_allennlp.extraction.findings import Findings
from paote_allennlp.extraction.two_stage import tagged_answers, with_pairs
from paote_allennlp.plugin.models.base import Gold, PairModel
from paote_allennlp.plugin.models.term_loss import tag_loss
from paote_allennlp.plugin.modules.labels import label_classes, label_loss
from paote_allennlp.plugin.modules.tagging import Tagger, bio_tags, tagged_terms
from paote_allennlp.plugin.modules.word_encoder import MarkingWordEncoder
from paote_allennlp.records import Range


@Model.register("tsmsa")
class Tsmsa(PairModel):
    """TSMSA reads a sentence once for each given aspect, and tags that aspect's opinions.

    Where the data has polarity or categories, an opinion's last word is what predicts them.

    Args:
        embedder: The text field embedder, which gives each word a vector.
        encoder: An encoder to run over the word vectors. It is told its input size.
        dropout: The dropout on the word vectors.
        token_budget: The most word pieces that are encoded at once, over all the marked sentences.
    """

    needs_aspects = True
    learnt_pairs: Tensor

    def __init__(
        self,
        vocab: Vocabulary,
        embedder: TextFieldEmbedder,
        encoder: Optional[Lazy[Seq2SeqEncoder]] = None,
        dropout: float = 0.1,
        token_budget: int = TOKEN_BUDGET,
        **kwargs: Any,
    ) -> None:
        super().__init__(vocab, **kwargs)
        self.word_encoder = MarkingWordEncoder(embedder, encoder, dropout)
        self.labels = label_classes(vocab)
        self.opinion_tagger = Tagger(self.word_encoder.output_dim, 1, self.labels.size)
        self.register_buffer("learnt_pairs", torch.tensor(False))
        self._token_budget = token_budget

    def encode(self, words: TextFieldTensors) -> TextFieldTensors:
        return self.word_encoder.with_shared(words)  # The rest depends on where the markers go.

    def loss(self, encoded: TextFieldTensors, gold: Gold) -> Tensor:
        is_asked = (gold.aspects[..., 0] >= 0) & gold.has_pairs[:, None]
        if not is_asked.any():
            # Every parameter needs a gradient, or distributed workers would fall out of step.
            return 0 * torch.stack([p.sum() for p in self.parameters() if p.requires_grad]).sum()
        self.learnt_pairs |= self.training
        # (marked,) and (marked, 2)
        rows, aspects = is_asked.nonzero()[:, 0], gold.aspects[is_asked]
        pairs = gold.pairs[rows]
        # (marked, pairs): an aspect's own pairs, less those whose opinion is implicit
        is_own = (pairs[..., :2] == aspects[:, None]).all(-1) & (pairs[..., 3] > 0)
        emissions, labels, mask = self._tag(encoded, rows, aspects)
        tags = bio_tags(mask.size(1), torch.where(is_own[..., None], pairs[..., 2:4], -1))
        own = pairs[is_own]
        labels = labels[is_own.nonzero()[:, 0], own[:, 3] - 1]
        likelihood = self.opinion_tagger.crf(emissions, tags, mask)
        return (label_loss(self.labels, labels, own[:, 4:]).sum() - likelihood) / len(is_asked)

    def answer(
        self, encoded: TextFieldTensors, aspects: Sequence[Sequence[Range]]
    ) -> list[Findings]:
        asked = [(row, *aspect) for row, ranges in enumerate(aspects) for aspect in ranges]
        if not (asked and self.learnt_pairs):
            return [Findings() for _ in aspects]
        table = torch.tensor(asked, device=self.learnt_pairs.device)
        emissions, labels, mask = self._tag(encoded, table[:, 0], table[:, 1:])
        found = tagged_terms(self.opinion_tagger.crf, emissions, mask)
        tagged = zip(found, labels.numpy(force=True), strict=True)
        return tagged_answers(aspects, tagged, self.labels)

    def scores(self, words: TextFieldTensors, aspects: Tensor) -> tuple[Tensor, ...]:
        """Returns emissions and label logits, with one aspect (batch, 2) marked in each row."""
        return self.opinion_tagger(self.word_encoder(words, aspects)[0])

    def _tag(
        self, words: TextFieldTensors, rows: Tensor, aspects: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        """Returns emissions, label logits and a mask for each of `rows`, with its aspect marked."""
        width = max(tensor.size(1) for tensors in words.values() for tensor in tensors.values())
        size = max(1, self._token_budget // (width + 2))
        parts = [
            self.scores(_take(words, part), marked)
            for part, marked in zip(rows.split(size), aspects.split(size), strict=True)
        ]
        emissions, labels = map(torch.cat, zip(*parts, strict=True))
        return emissions, labels, get_text_field_mask(words)[rows]


@Model.register("mt_tsmsa")
class MtTsmsa(Tsmsa):
    """MT-TSMSA is TSMSA with a further task, tagging the terms, so it finds its own aspects.

    Args:
        term_weight: The weight of the loss on terms, which is the paper's lambda.
    """

    needs_aspects = False

    def __init__(self, vocab: Vocabulary, term_weight: float = 1.0, **kwargs: Any) -> None:
        super().__init__(vocab, **kwargs)
        self.term_tagger = Tagger(self.word_encoder.output_dim, kinds=2)
        self._term_weight = term_weight

    def scores(
        self, words: TextFieldTensors, aspects: Optional[Tensor] = None
    ) -> tuple[Tensor, ...]:
        """Returns the scores of TSMSA, or without aspects the emissions for tagging terms."""
        if aspects is not None:
            return super().scores(words, aspects)
        return self.term_tagger(self.word_encoder(words)[0])[:1]

    def loss(self, encoded: TextFieldTensors, gold: Gold) -> Tensor:
        (emissions,), mask = self.scores(encoded), get_text_field_mask(encoded)
        term_loss = tag_loss(self.term_tagger.crf, emissions, mask, gold)
        return self._term_weight * term_loss + super().loss(encoded, gold)

    def find(self, encoded: TextFieldTensors) -> list[Findings]:
        (emissions,), mask = self.scores(encoded), get_text_field_mask(encoded)
        terms = [Findings(a, o) for a, o in tagged_terms(self.term_tagger.crf, emissions, mask)]
        return with_pairs(terms, partial(self.answer, encoded))


def _take(words: TextFieldTensors, rows: Tensor) -> TextFieldTensors:
    return {name: {key: t[rows] for key, t in tensors.items()} for name, tensors in words.items()}
