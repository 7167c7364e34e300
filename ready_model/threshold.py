"""Chooses the ready model's threshold on dev data."""

from collections.abc import Sequence
from pathlib import Path

from paote_allennlp.extraction import exported
from paote_allennlp.extraction.extractor import BaseExtractor
from paote_allennlp.extraction.manifest import Manifest
from paote_allennlp.records import Review
from ready_model.scoring import scores

_THRESHOLDS = (0.3, 0.35, 0.4, 0.45, 0.5, 0.55, 0.6)
_GOALS = {"complaints_heard": 82, "complaints_true": 88, "overlap": 74}


def best_threshold(model: Path, dev: Sequence[Review]) -> float:
    """Returns the threshold whose weakest measure comes nearest to its goal."""

    def merit(threshold: float) -> float:
        manifest = Manifest.read(model).model_copy(update={"threshold": threshold})
        figures = scores(BaseExtractor(exported.SpanBackend(model, manifest)), dev)
        print(f"threshold {threshold}:", *(f"{figures[name]:.1f}" for name in _GOALS))
        return min(figures[name] - goal for name, goal in _GOALS.items())

    return max(_THRESHOLDS, key=merit)
