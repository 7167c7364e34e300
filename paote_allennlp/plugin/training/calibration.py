"""Fitting a model's scores to how often it is right on the dev split."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from allennlp.training import GradientDescentTrainer, TrainerCallback
from scipy.optimize import minimize
from scipy.special import xlogy

from paote_allennlp.evaluation.calibration import Calibration, Verdict

# A positive slope keeps the pairs' order.
_BOUNDS = ((0.05, 5.0), (-10.0, 10.0))


def fit(judged: Sequence[Verdict]) -> Calibration:
    """Maximum likelihood. A normal prior keeps a small dev split from moving the scores far."""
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
    """The model fits as it validates, so each checkpoint holds the fit for its own weights."""

    def on_start(self, trainer: GradientDescentTrainer, *args: Any, **kwargs: Any) -> None:
        super().on_start(trainer, *args, **kwargs)
        trainer.model.is_calibrating = True

    def on_end(self, trainer: GradientDescentTrainer, *args: Any, **kwargs: Any) -> None:
        trainer.model.is_calibrating = False
