"""Chooses the ready model's threshold on dev data."""

from collections.abc import Sequence
from pathlib import Path

from paote_allennlp.extraction import exported
from paote_allennlp.extraction.extractor import BaseExtractor
from paote_allennlp.extraction.manifest import Manifest
from paote_allennlp.records import Review
from ready_model.scoring import scores

_THRESHOLDS = (0.25, 0.3, 0.35, 0.4, 0.45, 0.5, 0.55, 0.6)
_SHOWN = ("complaints_heard", "complaints_true", "overlap")
_TOLERANCE = 0.5


def best_threshold(model: Path, dev: Sequence[Review]) -> float:
    """Returns the lowest threshold whose overlap F1 is within half a point of the best.

    A missed complaint costs a reader more than a doubtful pair, which still shows its low score.
    """
    merits = {}
    for threshold in _THRESHOLDS:
        manifest = Manifest.read(model).model_copy(update={"threshold": threshold})
        figures = scores(BaseExtractor(exported.SpanBackend(model, manifest)), dev)
        print(f"threshold {threshold}:", *(f"{figures[name]:.1f}" for name in _SHOWN))
        merits[threshold] = figures["overlap"]
    return min(t for t, merit in merits.items() if merit >= max(merits.values()) - _TOLERANCE)
