import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import ExitStack

import pytest

from benchmarks import self_trained
from benchmarks.results import Job, read_results
from benchmarks.run import SELF_TRAINED, Run
from paote_allennlp.files.saving import sole_writer
from tests.helpers import ROOT, read_rows


@pytest.mark.slow
def test_a_killed_queue_resumes_from_a_clean_commit(tmp_path):
    ignored = shutil.ignore_patterns("results.jsonl", "__pycache__")
    for folder in ("paote_allennlp", "training_config", "fixtures", "benchmarks"):
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=ignored)
    (tmp_path / "fixtures/reviews/dev.jsonl").rename(tmp_path / "fixtures/reviews/test.jsonl")
    git = ["git", "-C", tmp_path, "-c", "user.name=test", "-c", "user.email=test@example.com"]
    for step in (["init"], ["add", "."], ["commit", "-m", "Start"]):
        subprocess.run([*git, *step], check=True, capture_output=True)
    (tmp_path / "paote_allennlp/plugin/__init__.py").write_text("raise RuntimeError('uncommitted')")
    (tmp_path / "queue.txt").write_text("# Tiny\nfixtures/spanmlt.jsonnet fixtures/reviews 7\n")
    command = [sys.executable, "-m", "benchmarks.run", "queue.txt"]

    with subprocess.Popen(command, cwd=tmp_path, start_new_session=True) as runner:
        while runner.poll() is None and not any(
            tmp_path.glob("runs/*/*/train/metrics_epoch_3.json")
        ):
            time.sleep(0.02)
        os.killpg(runner.pid, signal.SIGKILL)
    time.sleep(0.5)  # For the killed trainer to let go of its lock.
    subprocess.run(command, cwd=tmp_path, check=True)

    (log,) = tmp_path.glob("runs/*/*/log.txt")
    assert "Recovering from prior training" in log.read_text()
    (result,) = read_rows(tmp_path / "benchmarks/results.jsonl")
    commit = subprocess.check_output([*git, "rev-parse", "--short", "HEAD"], text=True).strip()
    assert (result["dataset"], result["seed"], result["commit"]) == ("fixtures/reviews", 7, commit)
    assert result["test"].keys() == {
        *("aspect_f1", "opinion_f1", "pair_f1", "towe_f1", "invented_share", "calibration_error")
    }
    assert subprocess.check_output(command, cwd=tmp_path) == b""


def test_the_teachers_labels_outlast_a_student_that_saved_nothing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run = Run(Job(SELF_TRAINED, "starter", 1))
    run.train.mkdir(parents=True)
    (run.folder / "state.json").write_text('{"commit": "abc"}')
    (labels := run.train.with_name("labels.jsonl")).write_text("labels")
    run._begin_or_resume()
    assert (labels.read_text(), run.state) == ("labels", {"commit": "abc"})


@pytest.mark.parametrize("holder", ["folder", "output"])
def test_a_job_is_left_to_its_runner_or_to_a_trainer_that_outlived_it(
    tmp_path, monkeypatch, holder
):
    monkeypatch.chdir(tmp_path)
    run = Run(Job("tiny.jsonnet", "starter", 1))
    with sole_writer(getattr(run, holder)), ExitStack() as locks:
        assert not run.claim(locks)
    with ExitStack() as locks:
        assert run.claim(locks)


def test_a_config_under_search_is_scored_on_dev_alone(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run = Run(job := Job("training_config/search/idea.jsonnet", "starter", 1))
    run.train.mkdir(parents=True)
    (tmp_path / "benchmarks").mkdir()
    (run.folder / "state.json").write_text('{"commit": "abc", "seconds": 6, "trained": true}')
    (run.train / "model_state_e1_b0.th").touch()
    (run.train / "metrics.json").write_text('{"best_validation_pair_f1": 0.5}')
    run.complete()
    result = read_results()[job]
    assert result["dev"] == {"pair_f1": 50} and "test" not in result


def test_self_training_is_given_three_teachers_and_every_raw_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PAOTE_DATA_DIR", str(tmp_path))
    (tmp_path / "reviews").mkdir()
    (raw := tmp_path / "reviews/pots.jsonl").touch()
    calls = []
    monkeypatch.setattr(self_trained, "self_train", lambda *arguments: calls.append(arguments))
    run = Run(Job(SELF_TRAINED, "starter", 1))
    module, *arguments = map(str, run._training())
    self_trained.main(*arguments)
    teachers = [
        Run(Job("training_config/spanmlt.jsonnet", "starter", n)).archive for n in (1, 2, 3)
    ]
    config = run.folder / "source" / SELF_TRAINED
    assert module == self_trained.__name__
    assert calls == [(config, "starter", [raw], run.train.parent, teachers, 0.5)]
