import json

import numpy as np
import pytest
import torch
from allennlp.data.data_loaders import SimpleDataLoader
from allennlp.training.util import evaluate

from paote_allennlp import Extractor
from paote_allennlp.evaluation.calibration import Calibration, Verdict
from paote_allennlp.plugin import backend
from paote_allennlp.plugin.training.calibration import fit
from tests.helpers import REVIEWS, train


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


@pytest.mark.slow
def test_each_checkpoint_and_the_best_weights_hold_their_own_fit(tmp_path):
    trainer = "{moving_average: null, checkpointer+: {keep_most_recent_by_count: 3}}"
    metrics = train(tmp_path, "spanmlt", f"{{epochs: 20, trainer+: {trainer}}}")
    run = tmp_path / "run"
    loaded = backend.load(run / "model.tar.gz")
    model, dev = loaded.model, SimpleDataLoader([*loaded.reader.read(REVIEWS)], 32)
    dev.index_with(model.vocab)
    epochs = {f"model_state_e{epoch + 1}_b0.th": epoch for epoch in (17, 18, 19)}
    for name, epoch in (epochs | {"best.th": metrics["best_epoch"]}).items():
        model.load_state_dict(torch.load(run / name))
        error = evaluate(model, dev)["calibration_error"]
        own = np.array([*map(fit, model.f1.verdicts)])
        assert np.array(model.calibrations) == pytest.approx(own, abs=1e-4)
        noted = json.loads((run / f"metrics_epoch_{epoch}.json").read_text())
        assert noted["validation_calibration_error"] == pytest.approx(error, abs=1e-5)
    assert metrics["best_validation_calibration_error"] == pytest.approx(error, abs=1e-5)
