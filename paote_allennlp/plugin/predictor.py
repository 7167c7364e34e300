"""Registers the predictor of every model here."""

from dataclasses import replace
from typing import Any

from allennlp.predictors import Predictor

from paote_allennlp.extraction.extractor import BaseExtractor
from paote_allennlp.plugin.backend import TorchBackend
from paote_allennlp.plugin.data.reader import ReviewReader
from paote_allennlp.plugin.models.base import PairModel
from paote_allennlp.records import Review


@Predictor.register("paote")
class PairPredictor(Predictor):
    """Runs any model here on texts or records, through an `Extractor`.

    Args:
        frozen: Whether to put the model in evaluation mode.
        keep: Further input fields to copy to the output.
        token_budget: The most word pieces in a batch. The default suits the device.
    """

    def __init__(
        self,
        model: PairModel,
        dataset_reader: ReviewReader,
        frozen: bool = True,
        keep: str | list[str] | None = None,
        token_budget: int | None = None,
    ) -> None:
        super().__init__(model, dataset_reader, frozen)
        self.backend = TorchBackend(model, dataset_reader)
        self.extractor = BaseExtractor(self.backend, token_budget)
        self.keep = [keep] if isinstance(keep, str) else keep or []

    def predict(self, text: str) -> dict[str, Any]:
        return self.predict_json({"text": text})

    def predict_json(self, inputs: dict[str, Any]) -> dict[str, Any]:
        return self.predict_batch_json([inputs])[0]

    def predict_batch_json(self, inputs: list[dict[str, Any]]) -> list[dict[str, Any]]:
        reviews = [self.extractor.parse(row, self.keep) for row in inputs]
        return [review.to_json() for review in self.extractor.stream(reviews)]

    def without_labels(self, source: str) -> list[Review]:
        """Reads a labelled dataset as input. It keeps its aspects only if the model needs them."""
        return [
            replace(review, aspects=review.aspects if self._model.needs_aspects else None)
            for review in self._dataset_reader.reviews(source)
        ]
