"""TSMSA and MT-TSMSA (Feng et al., NAACL 2021): mark an aspect, and tag its opinions."""

from collections.abc import Sequence
from typing import Any, Optional

import torch
from allennlp.common import Lazy
from allennlp.data import TextFieldTensors, Vocabulary
from allennlp.models import Model
from allennlp.modules import Seq2SeqEncoder, TextFieldEmbedder
from allennlp.nn.util import get_text_field_mask
from torch import Tensor

from paote_allennlp.data.records import Range
from paote_allennlp.extraction.batching import TOKEN_BUDGET
from paote_allennlp.extraction.findings import Findings, Link
from paote_allennlp.plugin.models.base import Gold, PairModel
from paote_allennlp.plugin.modules.labels import label_loss, label_names
from paote_allennlp.plugin.modules.tagging import Tagger, bio_tags, tagged_terms
from paote_allennlp.plugin.modules.word_encoder import MarkingWordEncoder


@Model.register("tsmsa")
class Tsmsa(PairModel):
    """Reads a sentence once for each aspect, `token_budget` pieces at a time.

    Where the data has polarity or categories, an opinion's last word is what predicts them.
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
        self._labels = label_names(vocab)
        self.opinion_tagger = Tagger(self.word_encoder.output_dim, 1, self._labels.size)
        self.register_buffer("learnt_pairs", torch.tensor(False))
        self._token_budget = token_budget

    def encode(self, words: TextFieldTensors) -> TextFieldTensors:
        return words  # Nothing can be encoded until it is known where the markers go.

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
        return (label_loss(self._labels, labels, own[:, 4:]) - likelihood) / len(is_asked)

    def answer(
        self, encoded: TextFieldTensors, aspects: Sequence[Sequence[Range]]
    ) -> list[Findings]:
        links: list[list[Link]] = [[] for _ in aspects]
        asked = [(row, *aspect) for row, ranges in enumerate(aspects) for aspect in ranges]
        if asked and self.learnt_pairs:
            table = torch.tensor(asked, device=self.opinion_tagger.projection.weight.device)
            emissions, labels, mask = self._tag(encoded, table[:, 0], table[:, 1:])
            found = tagged_terms(self.opinion_tagger.crf, emissions, mask)
            for (row, start, end), (opinions,), logits in zip(
                asked, found, labels.numpy(force=True), strict=True
            ):
                links[row] += [
                    Link((start, end), words, score, *self._labels.best(logits[words[1] - 1]))
                    for words, score in opinions
                ]
        return [Findings(links=row_links) for row_links in links]

    def _tag(
        self, words: TextFieldTensors, rows: Tensor, aspects: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        """Emissions, label logits and mask for each of `rows`, with its aspect marked."""
        width = max(tensor.size(1) for tensors in words.values() for tensor in tensors.values())
        size = max(1, self._token_budget // (width + 2))
        parts = [
            self.opinion_tagger(self.word_encoder(_take(words, part), marked)[0])
            for part, marked in zip(rows.split(size), aspects.split(size), strict=True)
        ]
        emissions, labels = map(torch.cat, zip(*parts, strict=True))
        return emissions, labels, get_text_field_mask(words)[rows]


@Model.register("mt_tsmsa")
class MtTsmsa(Tsmsa):
    """Adds task 0, tagging terms in the plain sentence. `term_weight` is the paper's lambda."""

    needs_aspects = False

    def __init__(self, vocab: Vocabulary, term_weight: float = 1.0, **kwargs: Any) -> None:
        super().__init__(vocab, **kwargs)
        self.term_tagger = Tagger(self.word_encoder.output_dim, kinds=2)
        self._term_weight = term_weight

    def loss(self, encoded: TextFieldTensors, gold: Gold) -> Tensor:
        vectors, mask = self.word_encoder(encoded)
        tags = bio_tags(mask.size(1), gold.aspects, gold.opinions)
        term_loss = -self.term_tagger.crf(self.term_tagger(vectors)[0], tags, mask) / len(mask)
        return self._term_weight * term_loss + super().loss(encoded, gold)

    def find(self, encoded: TextFieldTensors) -> list[Findings]:
        vectors, mask = self.word_encoder(encoded)
        found = tagged_terms(self.term_tagger.crf, self.term_tagger(vectors)[0], mask)
        return self.paired(encoded, [Findings(aspects, opinions) for aspects, opinions in found])


def _take(words: TextFieldTensors, rows: Tensor) -> TextFieldTensors:
    return {name: {key: t[rows] for key, t in tensors.items()} for name, tensors in words.items()}
