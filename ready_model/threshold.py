"""Chooses the ready model's threshold on dev data."""

from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

from paote_allennlp.extraction import exported
from paote_allennlp.extraction.extractor import BaseExtractor
from paote_allennlp.extraction.manifest import Manifest
from paote_allennlp.records import Review
from ready_model.scoring import scores

_THRESHOLDS = (0.3, 0.35, 0.4, 0.45, 0.5, 0.55, 0.6)


def best_threshold(model: Path, dev: Sequence[Review]) -> float:
    """Returns the one with the best mean of complaints heard, complaints true and overlap F1."""

    def merit(threshold: float) -> float:
        manifest = Manifest.read(model).model_copy(update={"threshold": threshold})
        figures = scores(BaseExtractor(exported.SpanBackend(model, manifest)), dev)
        measures = [figures[name] for name in ("complaints_heard", "complaints_true", "overlap")]
        print(f"threshold {threshold}:", *(f"{measure:.1f}" for measure in measures))
        return fmean(measures)

    return max(_THRESHOLDS, key=merit)
