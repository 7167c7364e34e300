"""Defines what every model here shares: its inputs, its metric, and loading from an archive."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Optional

import torch
from allennlp.data import TextFieldTensors, Vocabulary
from allennlp.models import Model
from torch import Tensor

from paote_allennlp.confinement import confined
from paote_allennlp.evaluation.calibration import Calibration, Calibrations, calibration_error
from paote_allennlp.extraction.findings import Findings
from paote_allennlp.plugin.data.examples import Example
from paote_allennlp.plugin.models.metric import ExtractionF1
from paote_allennlp.records import Range


class Gold(NamedTuple):
    """Holds a batch's labels as half-open ranges of words, padded with -1."""

    aspects: Tensor  # (batch, terms, 2)
    opinions: Tensor  # (batch, terms, 2)
    pairs: Tensor  # (batch, pairs, 4 + heads): see PairsField
    chances: Tensor  # (batch, pairs): 1, or a teacher's score for a soft label
    has_terms: Tensor  # (batch, 2): false where aspects, or opinions, are not labelled
    has_pairs: Tensor  # (batch,): false where pairs are not labelled
    has_implicit: Tensor  # (batch, 2): false where implicit aspects, or opinions, are not


class PairModel(Model):
    """A subclass encodes a batch once, and then learns, finds or answers from that encoding."""

    default_predictor = "paote"
    needs_aspects = False
    """This is true for a model that can only `answer`."""
    threshold = 0.5
    """A term or a pair needs this score. A tagger has no use for it."""
    sums_overlaps = False
    calibration_lines: Tensor

    def __init__(self, vocab: Vocabulary, **kwargs: Any) -> None:
        super().__init__(vocab, **kwargs)
        self.f1 = ExtractionF1()
        self.register_buffer("calibration_lines", torch.tensor(Calibrations()))

    @property
    def calibrations(self) -> Calibrations:
        return Calibrations(*(Calibration(*line) for line in self.calibration_lines.tolist()))

    @calibrations.setter
    def calibrations(self, calibrations: Calibrations) -> None:
        self.calibration_lines.copy_(torch.tensor(calibrations))

    def encode(self, words: TextFieldTensors) -> Any:
        raise NotImplementedError

    def loss(self, encoded: Any, gold: Gold) -> Tensor:
        raise NotImplementedError

    def find(self, encoded: Any) -> list[Findings]:
        """Returns the terms and pairs of each window."""
        raise NotImplementedError

    def answer(self, encoded: Any, aspects: Sequence[Sequence[Range]]) -> list[Findings]:
        """Returns the pairs of each window's given aspects, which is the TOWE task."""
        raise NotImplementedError

    def forward(
        self, words: TextFieldTensors, examples: Optional[list[Example]] = None, **gold: Tensor
    ) -> dict[str, Any]:
        encoded = self.encode(words)
        output: dict[str, Any] = {"loss": self.loss(encoded, Gold(**gold))} if gold else {}
        if not self.training:
            if not self.needs_aspects:
                output["findings"] = self.find(encoded)
            if examples:
                answered = self.answer(encoded, [[*example.asked] for example in examples])
                self.f1(examples, output.get("findings"), answered)
        return output

    def get_metrics(self, reset: bool = False) -> dict[str, float]:
        figures = self.f1.get_metric(reset)
        return figures and figures | self.calibration_figures()

    def calibration_figures(self) -> dict[str, float]:
        """Measures the present calibration on the pairs found in the last pass over a dataset."""
        if not (self.f1.verdicts and self.f1.verdicts.found):
            return {}
        scale = self.calibrations.found
        scaled = [v._replace(score=scale(v.score)) for v in self.f1.verdicts.found]
        return {"calibration_error": calibration_error(scaled)}

    @classmethod
    def _load(cls, *args: Any, **kwargs: Any) -> Model:
        with confined():
            return super()._load(*args, **kwargs)
