import json

import pytest

from paote_allennlp.recipes.sweeping import sweep
from tests.helpers import allennlp_here, paote, tiny_config

pytestmark = pytest.mark.slow


def test_short_names_can_be_overridden_and_curves_are_written(tmp_path):
    changes = '{epochs: 2, encoder_lr: 0.25, "transformer.mask_share": 0.5, "model.threshold": 0.3}'
    allennlp_here("train", tiny_config(tmp_path, "spanmlt"), "-s", tmp_path / "run", "-o", changes)
    config = json.loads((tmp_path / "run/config.json").read_text())
    model, trainer = config["model"], config["trainer"]
    assert (trainer["num_epochs"], model["threshold"]) == (2, 0.3)
    assert trainer["optimizer"]["parameter_groups"][0][1] == {"lr": 0.25}
    assert model["embedder"]["token_embedders"]["words"]["mask_share"] == 0.5
    (events,) = tmp_path.glob("run/log/validation/events.*")
    assert events.read_bytes().count(b"pair_f1") == 2


def test_a_sweep_compares_its_runs_and_repeats_none(tmp_path, capsys):
    config, output = tiny_config(tmp_path, "spanmlt"), tmp_path / "sweep"
    paote("sweep", config, "--vary", "epochs", 1, 60, "--vary", "model.dropout", 0, "-o", output)
    table = (output / "sweep.csv").read_text("utf-8-sig").splitlines()
    assert table == ["epochs,model.dropout,f1,spread", "1,0,0.0,0.0", "60,0,1.0,0.0"]
    assert "| 60 | 0 | 1.0000 |" in capsys.readouterr().out
    assert "model.dropout = 0" in (output / "sweep.svg").read_text()

    times = {path: path.stat().st_mtime for path in output.glob("*/model.tar.gz")}
    values = {"epochs": [60], "model.dropout": [0]}
    assert [point.scores for point in sweep(config, values, output, metric="pair_f1")] == [[1]]
    with pytest.raises(ValueError, match=r"no dev figure 'f2'; choose one of .*pair_f1"):
        sweep(config, values, output, metric="f2")
    assert {path: path.stat().st_mtime for path in output.glob("*/model.tar.gz")} == times
