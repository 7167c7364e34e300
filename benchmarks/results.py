"""Reads and writes `results.jsonl`, which has the current run of each config, dataset and seed."""

import json
from pathlib import Path
from typing import Any, NamedTuple

from filelock import FileLock

from paote_allennlp.files.saving import atomic

RESULTS = Path("benchmarks/results.jsonl")


class Job(NamedTuple):
    config: str
    dataset: str
    seed: int

    @property
    def is_search(self) -> bool:
        return Path(self.config).parent.name == "search"


def read_results() -> dict[Job, dict[str, Any]]:
    rows = map(json.loads, RESULTS.read_text().splitlines() if RESULTS.exists() else [])
    return {Job(row["config"], row["dataset"], row["seed"]): row for row in rows}


def record(job: Job, **details: Any) -> None:
    with FileLock("runs/results.lock"), atomic(RESULTS) as draft:
        results = read_results() | {job: job._asdict() | details}
        draft.write_text("".join(json.dumps(results[key]) + "\n" for key in sorted(results)))
