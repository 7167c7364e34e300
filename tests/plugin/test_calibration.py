import numpy as np
import pytest

from paote_allennlp import Extractor
from paote_allennlp.evaluation.calibration import Calibration, Verdict, calibration_error
from paote_allennlp.plugin import backend
from paote_allennlp.plugin.training.calibration import fit


def test_the_error_is_the_weighted_gap_of_each_bin():
    judged = [Verdict(1.0, True), Verdict(0.9, False), Verdict(0.55, True), Verdict(0.55, True)]
    assert calibration_error(judged) == pytest.approx((0.9 + 0.9) / 4)


def test_the_fit_recovers_an_overconfident_models_line():
    random = np.random.default_rng(0)
    scores = 1 / (1 + np.exp(-random.uniform(0, 10, 20_000)))
    right = random.random(len(scores)) < Calibration(0.3, -0.5)(scores)
    assert fit([*map(Verdict, scores, right)]) == pytest.approx((0.3, -0.5), abs=0.05)


@pytest.mark.parametrize("right", [True, False])
def test_one_verdict_keeps_the_order_of_scores(right):
    low, high = fit([Verdict(0.9, right)])([0.6, 0.99])
    assert 0 < low < high < 1


def test_the_archive_holds_the_fit_and_prediction_applies_it(archive):
    loaded = backend.load(archive)
    assert Calibration() not in loaded.calibrations
    loaded.calibrations = loaded.calibrations._replace(found=Calibration(0, 1))
    (review,) = Extractor(loaded).extract("The zipper is flimsy.")
    assert [pair.score for pair in review.pairs] == [0.7311]
