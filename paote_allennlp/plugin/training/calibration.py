"""Fits a model's scores to how often it is right on the dev split."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from allennlp.common.util import dump_metrics
from allennlp.training import GradientDescentTrainer, TrainerCallback
from scipy.optimize import minimize
from scipy.special import xlogy

from paote_allennlp.evaluation.calibration import Calibration, Calibrations, Verdict

# A positive slope keeps the pairs' order.
_BOUNDS = ((0.05, 5.0), (-10.0, 10.0))


def fit(judged: Sequence[Verdict]) -> Calibration:
    """Fits by maximum likelihood. A normal prior keeps a small dev split from moving scores far."""
    if not judged:
        return Calibration()
    scores, right = np.array(judged, dtype=float).T

    def loss(line: Any) -> float:
        chances = Calibration(*line)(scores).clip(1e-12, 1 - 1e-12)
        likelihood = xlogy(right, chances) + xlogy(1 - right, 1 - chances)
        return np.square(line - Calibration()).sum() / 2 - likelihood.sum()

    return Calibration(*minimize(loss, Calibration(), bounds=_BOUNDS).x.tolist())


@TrainerCallback.register("calibrate")
class Calibrate(TrainerCallback):
    """Fits the model's scores to the dev split after each epoch.

    The trainer validates, calls its callbacks, and only then saves. So each checkpoint, and the
    best weights, hold the fit for their own weights.
    """

    def on_epoch(
        self,
        trainer: GradientDescentTrainer,
        metrics: dict[str, Any],
        epoch: int,
        is_primary: bool = True,
        **kwargs: Any,
    ) -> None:
        model = trainer.model
        if model.f1.verdicts is None:
            return
        model.calibrations = Calibrations(*map(fit, model.f1.verdicts))
        # The trainer has already noted the calibration error of the previous epoch's fit.
        for name, value in model.calibration_figures().items():
            metrics[f"validation_{name}"] = value
            if metrics["best_epoch"] == epoch:
                metrics[f"best_validation_{name}"] = value
                trainer._metric_tracker.best_epoch_metrics[name] = value
        if is_primary:
            dump_metrics(str(Path(self.serialization_dir, f"metrics_epoch_{epoch}.json")), metrics)
