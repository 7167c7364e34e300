import json
import os
import subprocess
import sys
import time

import pytest
import torch

from paote_allennlp import Extractor
from paote_allennlp.corpora import datasets
from paote_allennlp.evaluation.scoring import links
from paote_allennlp.files.saving import sole_writer
from paote_allennlp.plugin.training.checkpointer import AtomicCheckpointer
from paote_allennlp.plugin.training.speed import FusedMovingAverage
from tests.helpers import (
    FIXTURES,
    REVIEWS,
    allennlp,
    allennlp_here,
    labelled,
    paote,
    tiny_config,
    train,
    write_rows,
)

pytestmark = pytest.mark.slow


def weights(folder):
    return torch.load(folder / "best.th")


def test_one_seed_gives_the_same_weights_twice(tmp_path, monkeypatch):
    config = tiny_config(tmp_path, "spanmlt", "{epochs: 3, batch_size: 4, model+: {dropout: 0.2}}")
    for run, seed in {"a": "1", "b": "1", "c": "2"}.items():
        monkeypatch.setenv("PAOTE_SEED", seed)
        allennlp_here("train", config, "-s", tmp_path / run)
    a, b, c = (weights(tmp_path / run) for run in "abc")
    assert all(torch.equal(a[name], b[name]) for name in a)
    assert not all(torch.equal(a[name], c[name]) for name in a)


@pytest.mark.parametrize("config", ["spanmlt", "mt_tsmsa"])
def test_without_pair_labels_only_terms_are_learnt(tmp_path, monkeypatch, config):
    rows = [review.to_json() | {"pairs": []} for review in datasets.load(str(REVIEWS))]
    for split in ("train", "dev"):
        write_rows(tmp_path / f"{split}.jsonl", rows)
    monkeypatch.setenv("PAOTE_DATASET", str(tmp_path))
    metrics = train(tmp_path, config)
    assert metrics["best_validation_f1"] == 1 and "best_validation_pair_f1" not in metrics
    (review,) = Extractor.load(tmp_path / "run/model.tar.gz").extract("The zipper is flimsy.")
    assert (review.aspects[0].text, review.opinions[0].text, review.pairs) == (
        "zipper",
        "flimsy",
        (),
    )


def test_labels_out_of_reach_are_listed_and_the_loss_stays_finite(tmp_path, monkeypatch):
    reviews = [
        labelled("Good grips. Weak.", ("grip", "Weak"), (None, "Good"), ("s. W", "Good")),
        labelled("a b c d e f g h i j ok", ("a b c d e f g h i", "ok")),
        labelled("👍🏽 \u200b flim\u00adsy\ufe0f lid", ("lid", "flim\u00adsy")),
        labelled(""),
    ]
    for split in ("train", "dev"):
        write_rows(tmp_path / f"{split}.jsonl", [review.to_json() for review in reviews])
    monkeypatch.setenv("PAOTE_DATASET", str(tmp_path))
    metrics = train(tmp_path, "spanmlt", "{batch_size: 1, epochs: 30}")
    assert metrics["training_loss"] < 1
    assert metrics["best_validation_pair_recall"] == 2 / 5
    log = (tmp_path / "run/out.log").read_text()
    for line in (
        "1 terms that miss a word boundary, widened for training, count as misses: line 1: 'grip'",
        "1 terms that cross a sentence or a window count as misses: line 1: 's. W'",
        "1 terms of more than 8 words count as misses: line 2: 'a b c d e f g h i'",
        "2 pairs that cross a sentence or a window count as misses: line 1: 'grip / Weak'",
    ):
        assert line in log


@pytest.mark.parametrize("config", ["spanmlt", "mt_tsmsa"])
def test_a_script_without_spaces_keeps_its_offsets_and_its_language(tmp_path, monkeypatch, config):
    reviews = [
        labelled("👍🏽屏幕很清晰。但是支架不稳。", ("屏幕", "清晰"), ("支架", "不稳")),
        labelled("周五到了。电池太差", ("电池", "太差")),
    ]
    for split in ("train", "dev"):
        write_rows(tmp_path / f"{split}.jsonl", [review.to_json() for review in reviews])
    with monkeypatch.context() as patch:
        patch.setenv("PAOTE_DATASET", str(tmp_path))
        patch.setenv("PAOTE_LANGUAGE", "zh")
        train(tmp_path, config, "{epochs: 150, lr: 5e-3}")
    archive, folder = tmp_path / "run/model.tar.gz", tmp_path / "fast"
    paote("export", archive, "-o", folder, "--reviews", tmp_path / "dev.jsonl")
    for model in (archive, folder):
        found = Extractor.load(model).extract([review.text for review in reviews])
        assert [*map(links, found)] == [*map(links, reviews)]


def test_a_killed_run_recovers(tmp_path):
    arguments = ["train", str(FIXTURES / "spanmlt.jsonnet"), "-s", str(tmp_path)]
    with subprocess.Popen(
        [sys.executable, "-m", "allennlp", *arguments],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    ) as process:
        while process.poll() is None and not (tmp_path / "metrics_epoch_5.json").exists():
            time.sleep(0.01)
        process.kill()
    assert not (tmp_path / "model.tar.gz").exists()
    early = (tmp_path / "metrics_epoch_0.json").read_text()
    allennlp_here(*arguments, "--recover")
    assert json.loads((tmp_path / "metrics.json").read_text())["best_validation_pair_f1"] == 1
    assert (tmp_path / "metrics_epoch_0.json").read_text() == early


def test_a_kill_while_saving_leaves_the_last_checkpoint(tmp_path, monkeypatch):
    save = torch.save

    def cut_short(content, path):
        save(content, path)
        if "model_state_e3" in str(path):
            os.truncate(path, 100)
            save(content, "/dev/full")

    with monkeypatch.context() as patch, pytest.raises(SystemExit, match="no room for the weights"):
        patch.setattr(torch, "save", cut_short)
        train(tmp_path, "spanmlt", "{epochs: 4}")
    assert [path.name for path in tmp_path.glob("run/*model_state*")] == ["model_state_e2_b0.th"]
    allennlp_here("train", tmp_path / "config.jsonnet", "-s", tmp_path / "run", "--recover")
    assert json.loads((tmp_path / "run/metrics.json").read_text())["epoch"] == 3


def test_a_recovered_run_goes_on_averaging_the_models_own_weights(tmp_path):
    train(tmp_path, "spanmlt", "{epochs: 1}")
    (last,) = tmp_path.glob("run/training_state_*.th")
    state = torch.load(last, weights_only=False)["moving_average"]
    name, shadow = next(iter(state["shadows"].items()))
    weight = torch.nn.Parameter(shadow + 1)
    average = FusedMovingAverage([(name, weight)], decay=0.75)
    average.load_state_dict(state)
    average.apply(1000)
    average.assign_average_value()
    torch.testing.assert_close(weight.data, shadow + 0.25)


def test_a_kill_before_the_best_weights_are_written_loses_nothing(tmp_path):
    train(tmp_path, "spanmlt", "{epochs: 1}")
    best = weights(tmp_path / "run")
    (tmp_path / "run/best.th").unlink()
    allennlp_here("train", tmp_path / "config.jsonnet", "-s", tmp_path / "run", "--recover")
    assert all(torch.equal(best[name], value) for name, value in weights(tmp_path / "run").items())


def test_short_epochs_share_a_checkpoint_which_keeps_its_own_best_weights(tmp_path):
    metrics = train(tmp_path, "tsmsa", "{epochs: 6, trainer+: {checkpointer+: {min_seconds: 600}}}")
    run = tmp_path / "run"
    saved = sorted(path.name for path in run.glob("model_state_*"))
    assert saved == ["model_state_e1_b0.best.th", "model_state_e1_b0.th"]
    assert metrics["best_epoch"] > 0
    first, kept, best = (torch.load(run / name) for name in (*saved, "best.th"))
    name = "opinion_tagger.projection.weight"
    assert first[name].equal(kept[name]) and not first[name].equal(best[name])
    AtomicCheckpointer(serialization_dir=run).load_checkpoint()
    assert torch.load(run / "best.th")[name].equal(first[name])


def test_a_second_job_cannot_touch_a_running_one(tmp_path):
    train(tmp_path, "spanmlt", "{epochs: 1}")
    for flag in ("--force", "--recover"):
        with (
            sole_writer(tmp_path / "run"),
            pytest.raises(SystemExit, match="another job is writing"),
        ):
            allennlp_here("train", tmp_path / "config.jsonnet", "-s", tmp_path / "run", flag)
    assert (tmp_path / "run/model.tar.gz").exists()


def test_force_deletes_only_a_training_run(tmp_path):
    train(tmp_path, "spanmlt", "{epochs: 1}")
    config = tmp_path / "config.jsonnet"
    (tmp_path / "config.json").write_text("{}")
    with pytest.raises(SystemExit, match="not a training run"):
        allennlp_here("train", config, "-s", tmp_path, "--force")
    (tmp_path / "run/stale").touch()
    allennlp_here("train", config, "-s", tmp_path / "run", "--force")
    assert config.exists() and not (tmp_path / "run/stale").exists()


@pytest.mark.parametrize("config", ["spanmlt", "tsmsa", "mt_tsmsa"])
def test_two_workers_report_the_figures_of_the_whole_dev_split(tmp_path, config):
    changes = "{epochs: 6, batch_size: 1, lr: 3e-3, distributed: {cuda_devices: [-1, -1]}}"
    allennlp("train", tiny_config(tmp_path, config, changes), "-s", tmp_path / "run")
    trained = json.loads((tmp_path / "run/metrics.json").read_text())
    output = tmp_path / "figures.json"
    allennlp_here("evaluate", tmp_path / "run/model.tar.gz", REVIEWS, "--output-file", output)
    figures = json.loads(output.read_text())
    del figures["loss"]
    assert 0 < figures["f1"] < 1
    assert {name: trained[f"best_validation_{name}"] for name in figures} == figures
