"""Builds the papers' simple baselines."""

from collections.abc import Sequence
from functools import partial
from typing import Any, Optional

from allennlp.common import Lazy
from allennlp.data import TextFieldTensors, Vocabulary
from allennlp.models import Model
from allennlp.modules import Seq2SeqEncoder, TextFieldEmbedder
from allennlp.modules.seq2seq_encoders import PassThroughEncoder
from allennlp_models.tagging import CrfTagger
from torch import Tensor

from paote_allennlp.extraction.crf import tag_names
from paote_allennlp.extraction.findings import Findings, Link, Term
from paote_allennlp.extraction.two_stage import with_pairs
from paote_allennlp.plugin.models.base import Gold, PairModel
from paote_allennlp.plugin.models.term_loss import tag_loss
from paote_allennlp.plugin.modules.tagging import tagged_terms
from paote_allennlp.records import Range

_NAMESPACE = "term_tags"


@Model.register("crf_terms")
class CrfTerms(PairModel):
    """Tags terms with allennlp-models' `crf_tagger`, and gives each aspect its nearest opinion.

    Args:
        embedder: The text field embedder, which gives each word a vector.
        encoder: An encoder to run over the word vectors. It is told its input size.
        dropout: The dropout on the word vectors, before and after the encoder.
    """

    def __init__(
        self,
        vocab: Vocabulary,
        embedder: TextFieldEmbedder,
        encoder: Optional[Lazy[Seq2SeqEncoder]] = None,
        dropout: float = 0.1,
        **kwargs: Any,
    ) -> None:
        super().__init__(vocab, **kwargs)
        vocab.add_tokens_to_namespace(tag_names(kinds=2), _NAMESPACE)
        size = embedder.get_output_dim()
        self.tagger = CrfTagger(
            vocab,
            embedder,
            encoder.construct(input_dim=size, input_size=size)
            if encoder
            else PassThroughEncoder(size),
            label_namespace=_NAMESPACE,
            label_encoding="BIO",
            calculate_span_f1=False,
            dropout=dropout,
        )

    def encode(self, words: TextFieldTensors) -> tuple[Tensor, Tensor]:
        """Returns the emissions and their mask."""
        output = self.tagger(words)
        return output["logits"], output["mask"]

    def loss(self, encoded: tuple[Tensor, Tensor], gold: Gold) -> Tensor:
        return tag_loss(self.tagger.crf, *encoded, gold)

    def find(self, encoded: tuple[Tensor, Tensor]) -> list[Findings]:
        terms = [Findings(a, o) for a, o in tagged_terms(self.tagger.crf, *encoded)]
        return with_pairs(terms, partial(self.answer, encoded))

    def answer(
        self, encoded: tuple[Tensor, Tensor], aspects: Sequence[Sequence[Range]]
    ) -> list[Findings]:
        found = tagged_terms(self.tagger.crf, *encoded)
        return [
            Findings(
                links=[Link(aspect, *_nearest(aspect, opinions)) for aspect in asked if opinions]
            )
            for asked, (_, opinions) in zip(aspects, found, strict=True)
        ]


def _nearest(aspect: Range, opinions: Sequence[Term]) -> Term:
    return min(opinions, key=lambda o: max(o.words[0] - aspect[1], aspect[0] - o.words[1]))


@Model.register("term_pipeline")
class Pipeline(PairModel):
    """Finds terms with one model, and their opinions with another. The two share no weights.

    Args:
        terms: The model that finds aspects and opinions, such as `crf_terms`.
        opinions: The model that finds the opinions of a given aspect, such as `tsmsa`.
    """

    def __init__(self, vocab: Vocabulary, terms: Model, opinions: Model, **kwargs: Any) -> None:
        super().__init__(vocab, **kwargs)
        self.terms = terms
        self.opinions = opinions

    def encode(self, words: TextFieldTensors) -> tuple[Any, Any]:
        return self.terms.encode(words), self.opinions.encode(words)

    def loss(self, encoded: tuple[Any, Any], gold: Gold) -> Tensor:
        return self.terms.loss(encoded[0], gold) + self.opinions.loss(encoded[1], gold)

    def find(self, encoded: tuple[Any, Any]) -> list[Findings]:
        return with_pairs(self.terms.find(encoded[0]), partial(self.answer, encoded))

    def answer(
        self, encoded: tuple[Any, Any], aspects: Sequence[Sequence[Range]]
    ) -> list[Findings]:
        return self.opinions.answer(encoded[1], aspects)
