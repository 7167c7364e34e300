"""Writes docs/results.md from results.jsonl, the published scores and the configs' comments."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile
from pathlib import Path
from statistics import fmean, stdev
from typing import Any

from benchmarks.results import read_results
from paote_allennlp.corpora.catalogue import BENCHMARKS, YEARS

PAGE = Path("docs/results.md")
PAPER = "training_config/paper"
_METRICS = {"aspect_f1": "Aspects", "opinion_f1": "Opinions", "pair_f1": "Pairs", "towe_f1": "TOWE"}
_FURTHER = {
    "triplet_f1": "Triplets",
    "quad_f1": "Quads",
    "invented_share": "Invented",
    "calibration_error": "Calibration error",
}
_MISSING = "not measured"


class Tables:
    def __init__(self) -> None:
        self._runs: dict[tuple[str, str], list[dict[str, float]]] = defaultdict(list)
        for job, row in read_results().items():
            if not job.is_search:
                self._runs[job.config, job.dataset].append(row["test"])

    def page(self) -> str:
        published = json.loads(Path("benchmarks/published.json").read_text())
        papers = (self._by_set(t) if "corpus" in t else self._by_metric(t) for t in published)
        template = Path("benchmarks/results_template.md").read_text()
        return template.format(
            records=self._records(),
            ours=self._ours(),
            papers="\n\n".join(
                f"### {table['title']}\n\n{body}"
                for table, body in zip(published, papers, strict=True)
            ),
            departures="\n\n".join(_departures()),
        )

    def _scores(self, config: str, dataset: str, metric: str) -> list[float]:
        return [run[metric] for run in self._runs.get((config, dataset), []) if metric in run]

    def _paper_score(self, name: str, dataset: str, metric: str) -> float | None:
        scores = self._scores(f"{PAPER}/{name}.jsonnet", dataset, metric)
        return fmean(scores) if scores else None

    def _records(self) -> str:
        rows = []
        for record in json.loads(Path("benchmarks/records.json").read_text()):
            config, metric = f"training_config/{record['config']}.jsonnet", record["metric"]
            sets = [
                self._scores(config, d, metric) for d in BENCHMARKS if d.startswith(record["data"])
            ]
            by_seed = [fmean(scores) for scores in zip(*sets, strict=False)]
            ours = _spread(by_seed, len(by_seed)) or _MISSING
            what = (
                f"`{record['config']}`",
                record["data"].rstrip("/"),
                (_METRICS | _FURTHER)[metric],
            )
            rows.append([*what, ours, f"{record['best']} ({record['by']})"])
        return markdown_table(
            ["Config", "Data", "Metric", "Ours", "Best that we could check"], rows
        )

    def _ours(self) -> str:
        ours = {key: runs for key, runs in self._runs.items() if not key[0].startswith(PAPER)}
        measured = {metric for runs in ours.values() for run in runs for metric in run}
        columns = _METRICS | {m: title for m, title in _FURTHER.items() if m in measured}
        rows = [
            [f"`{Path(config).stem}`", dataset, str(len(runs))]
            + [_spread(self._scores(config, dataset, metric), len(runs)) for metric in columns]
            for (config, dataset), runs in ours.items()
        ]
        return markdown_table(["Config", "Data", "Seeds", *columns.values()], rows)

    def _by_set(self, table: dict[str, Any]) -> str:
        rows = []
        for name, theirs in table["rows"].items():
            sets = YEARS[: len(theirs)]
            ours = [
                self._paper_score(name, f"{table['corpus']}/{s}", table["metric"]) for s in sets
            ]
            measured = [score for score in ours if score is not None]
            mean = fmean(measured) if len(measured) == len(sets) else None
            rows.append([f"`{name}`", *map(_beside, [*ours, mean], [*theirs, fmean(theirs)])])
        return markdown_table(["Config", *sets, "Mean"], rows)

    def _by_metric(self, table: dict[str, Any]) -> str:
        rows = [
            [f"`{name}`"]
            + [
                _beside(self._paper_score(name, table["dataset"], m), theirs[m])
                if m in theirs
                else ""
                for m in _METRICS
            ]
            for name, theirs in table["rows"].items()
        ]
        return markdown_table(["Config", *_METRICS.values()], rows)


def _beside(ours: float | None, theirs: float | None) -> str:
    mine = _MISSING if ours is None else f"**{ours:.2f}**"
    return mine if theirs is None else f"{mine} ({theirs + 1e-9:.2f})"  # Halves round up.


def _spread(scores: Sequence[float], seeds: int) -> str:
    if not scores:
        return ""
    deviation = f" ± {stdev(scores):.2f}" if len(scores) > 1 else ""
    part = f" ({len(scores)} of the seeds)" if len(scores) < seeds else ""
    return f"{fmean(scores):.2f}{deviation}{part}"


def markdown_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *rows])


def _departures() -> Iterator[str]:
    for path in sorted(Path(PAPER).rglob("*.jsonnet"), key=lambda path: (len(path.parts), path)):
        yield f"**`{path.relative_to(PAPER).with_suffix('')}`**: {_comment(path)}"


def _comment(config: Path) -> str:
    lines = takewhile(lambda line: line.startswith("//"), config.read_text().splitlines())
    return "\n".join(line[3:] for line in lines)


if __name__ == "__main__":
    PAGE.write_text(Tables().page())
