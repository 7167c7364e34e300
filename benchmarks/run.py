"""Trains and tests each line of a queue that has no result yet: `python -m benchmarks.run QUEUE`.

A line is `CONFIG DATASET SEED`. A job runs from a clean copy of the commit at which it began, and
resumes from its last epoch after a kill. The queue is read again after each job, and several
runners can share it. Delete a line of results.jsonl to have it run again. A config in a folder
named `search` is scored on dev data alone.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from benchmarks.results import Job, read_results, record
from benchmarks.self_trained import raw_reviews
from paote_allennlp.errors import DataError
from paote_allennlp.files.saving import atomic, sole_writer
from paote_allennlp.files.text_files import errors_at_line, numbered_lines
from paote_allennlp.recipes.self_training import LABELS
from paote_allennlp.recipes.training import ARCHIVE, has_checkpoint

RUNS = Path("runs/benchmarks")
SELF_TRAINED = "training_config/spanmlt_self_trained.jsonnet"
"""The teachers of this config are three seeds of the best recipe, which must have run first."""
_TEACHER = "training_config/spanmlt.jsonnet"
_TICK_SECONDS = 1.0


def read_queue(path: Path) -> list[Job]:
    jobs = []
    for number, line in numbered_lines(path):
        with errors_at_line(path, number, line):
            if parts := line.partition("#")[0].split():
                if len(parts) != 3:
                    raise ValueError("expected CONFIG DATASET SEED")
                jobs.append(Job(parts[0], parts[1], int(parts[2])))
    return jobs


class Run:
    """A run is one job's folder, with its source, its training, its log and its state."""

    def __init__(self, job: Job) -> None:
        self.job = job
        name = job.config.removeprefix("training_config/").removesuffix(".jsonnet")
        self.folder = RUNS / "-".join([name, job.dataset, str(job.seed)]).replace("/", "_")
        self.output = self.folder / ("self" if job.config == SELF_TRAINED else "train")
        self.train = self.output / "student" if job.config == SELF_TRAINED else self.output
        self.archive = self.train / ARCHIVE
        self.state: dict[str, Any] = {}

    def claim(self, locks: ExitStack) -> bool:
        """Locks the job until `locks` closes, unless a runner or a trainer is at work on it."""
        try:
            locks.enter_context(sole_writer(self.folder))
            # A trainer locks its own output, and may have outlived a runner that was killed.
            with sole_writer(self.output):
                return True
        except DataError:
            return False

    def complete(self) -> None:
        self._begin_or_resume()
        if not self.state.get("trained"):
            self._call(*self._training())
            self._save(trained=True)
        minutes = round(self.state["seconds"] / 60, 1)
        scores = {"dev": _percentages(self.train / "metrics.json", prefix="best_validation_")}
        if not self.job.is_search:
            test, data = self.folder / "test.json", f"{self.job.dataset}:test"
            self._call("allennlp", "evaluate", self.archive, data, "--output-file", test)
            scores["test"] = _percentages(test)
        raw_text = {}
        if self.job.config == SELF_TRAINED:
            raw_text["reviews"] = [path.name for path in raw_reviews()]
        record(
            self.job,
            commit=self.state["commit"],
            minutes=minutes,
            threads=int(os.environ.get("OMP_NUM_THREADS") or os.cpu_count() or 1),
            gpu="peak_gpu_0_memory_MB" in (self.train / "metrics.json").read_text(),
            **raw_text,
            **scores,
        )
        (self.folder / "state.json").unlink()
        for weights in self.train.glob("*.th"):
            weights.unlink()  # The archive has the best ones.

    def _training(self) -> list[str | Path]:
        config = self.folder / "source" / self.job.config
        if self.job.config == SELF_TRAINED:
            teachers = (Run(Job(_TEACHER, self.job.dataset, seed)).archive for seed in (1, 2, 3))
            return ["benchmarks.self_trained", config, self.job.dataset, self.output, *teachers]
        mode = "--recover" if has_checkpoint(self.train) else "--force"
        return ["allennlp", "train", config, "-s", self.train, mode]

    def _begin_or_resume(self) -> None:
        if (self.folder / "state.json").exists():
            self.state = json.loads((self.folder / "state.json").read_text())
        # A run that has saved nothing may have failed on its commit, so it starts from HEAD.
        saved = [*self.train.glob("model_state_*.th"), *self.output.glob(LABELS)]
        if self.state and saved:
            return
        shutil.rmtree(self.folder, ignore_errors=True)
        (self.folder / "source").mkdir(parents=True)
        commit = subprocess.check_output(["git", "rev-parse", "--short", "HEAD"], text=True).strip()
        files = subprocess.check_output(["git", "archive", commit])
        subprocess.run(["tar", "-xC", self.folder / "source"], input=files, check=True)
        self._save(commit=commit, seconds=0.0, trained=False)

    def _call(self, *arguments: str | Path) -> None:
        environment = os.environ | {
            "PYTHONPATH": str((self.folder / "source").resolve()),
            "PAOTE_DATASET": self.job.dataset,
            "PAOTE_SEED": str(self.job.seed),
            "PAOTE_ENCODER": "",
            "PAOTE_LANGUAGE": "",
            "TQDM_MININTERVAL": "10",
        }
        command = [sys.executable, "-P", "-m", *arguments]
        with (
            (self.folder / "log.txt").open("a") as log,
            subprocess.Popen(command, env=environment, stdout=log, stderr=log) as process,
        ):
            # Counting ticks leaves out the time for which the queue was suspended.
            while process.poll() is None:
                time.sleep(_TICK_SECONDS)
                self._save(seconds=self.state["seconds"] + _TICK_SECONDS)
        if process.returncode:
            raise subprocess.CalledProcessError(process.returncode, command)

    def _save(self, **changes: Any) -> None:
        self.state |= changes
        with atomic(self.folder / "state.json") as draft:
            draft.write_text(json.dumps(self.state))


def _percentages(path: Path, prefix: str = "") -> dict[str, float]:
    figures = json.loads(path.read_text())
    names = [f"{task}_f1" for task in ("aspect", "opinion", "pair", "towe", "triplet", "quad")]
    # Scores are calibrated on the dev split, so only the test split can tell how well.
    names += ["invented_share"] + ["calibration_error"] * (not prefix)
    return {
        name: round(100 * figures[prefix + name], 2) for name in names if prefix + name in figures
    }


def run_queue(queue: Path) -> int:
    """Returns the number of jobs that failed."""
    RUNS.mkdir(parents=True, exist_ok=True)
    failed: set[Job] = set()
    taken: set[Job] = set()
    while True:
        passed = {*failed, *taken, *read_results()}
        if not (job := next((job for job in read_queue(queue) if job not in passed), None)):
            return len(failed)
        run = Run(job)
        with ExitStack() as locks:
            if not run.claim(locks):
                taken.add(job)
                continue
            taken.clear()  # By the end of this job, another runner may have died.
            print("started", *job, flush=True)
            try:
                run.complete()
                print("done", json.dumps(read_results()[job]), flush=True)
            except subprocess.CalledProcessError:
                failed.add(job)
                print("failed", *job, f"(see {run.folder / 'log.txt'})", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("queue", type=Path)
    args = parser.parse_args()
    try:
        sys.exit(bool(run_queue(args.queue)))
    except (DataError, FileNotFoundError) as error:
        sys.exit(f"error: {error}")
