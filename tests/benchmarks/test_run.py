import os
import shutil
import signal
import subprocess
import sys
import time

from benchmarks.results import Job
from benchmarks.run import SELF_TRAINED, Run
from tests.helpers import ROOT, read_rows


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
