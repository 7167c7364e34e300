import pytest

from paote_allennlp.evaluation.calibration import Verdict, calibration_error


def test_the_error_is_the_weighted_gap_of_each_bin():
    judged = [Verdict(1.0, True), Verdict(0.9, False), Verdict(0.55, True), Verdict(0.55, True)]
    assert calibration_error(judged) == pytest.approx((0.9 + 0.9) / 4)
