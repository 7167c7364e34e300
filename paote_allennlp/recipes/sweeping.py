"""Trains a config with each of several settings, and compares their dev scores."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from itertools import product
from math import prod
from os import PathLike
from pathlib import Path
from statistics import fmean, stdev
from typing import Any, NamedTuple

from allennlp.common import Params
from matplotlib.figure import Figure
from more_itertools import map_reduce

from paote_allennlp.errors import DataError
from paote_allennlp.files.pair_tables import write_csv
from paote_allennlp.files.saving import atomic
from paote_allennlp.recipes.training import train

MAX_RUNS = 1_000


class SweepPoint(NamedTuple):
    """A point is one choice of settings, with the dev score of each seed's best epoch."""

    settings: dict[str, Any]
    scores: list[float]

    @property
    def mean(self) -> float:
        return fmean(self.scores)

    @property
    def spread(self) -> float:
        return stdev(self.scores) if len(self.scores) > 1 else 0.0


def sweep(
    config: str | PathLike[str],
    values: Mapping[str, Sequence[Any]],
    output: str | PathLike[str],
    seeds: Sequence[int] = (1,),
    metric: str = "f1",
    packages: Sequence[str] = (),
) -> list[SweepPoint]:
    """Trains every combination of the values, as `paote sweep` does, and scores each on dev data.

    The output gets `sweep.csv`, `sweep.svg` and a folder for each run. A finished run is kept, so
    a repeat trains only what is missing.

    Args:
        config: A Jsonnet or JSON config.
        values: The values to try for each key, which is written as in AllenNLP's overrides. The
            first key is the plot's axis.
        output: The sweep's folder.
        seeds: The random seeds with which each combination is trained.
        metric: The dev figure to compare, such as `pair_f1` or `towe_f1`.
        packages: The modules to import first, which register parts of your own.
    """
    config, output = Path(config), Path(output)
    if not (values and 0 < prod(map(len, values.values())) * len(seeds) <= MAX_RUNS):
        raise DataError(f"a sweep needs a key, values for each key, and at most {MAX_RUNS:,} runs")
    points = []
    for combination in product(*values.values()):
        settings = dict(zip(values, combination, strict=True))
        scores = []
        for seed in seeds:
            folder = output / f"{_run_name(config, settings)}-seed{seed}"
            train(config, folder, {"PAOTE_SEED": str(seed)}, packages, settings)
            scores.append(_score(folder, metric))
        points.append(SweepPoint(settings, scores))
    rows = (p.settings | {metric: round(p.mean, 4), "spread": round(p.spread, 4)} for p in points)
    with atomic(output / "sweep.csv") as draft:
        write_csv(draft, [*values, metric, "spread"], rows)
    with atomic(output / "sweep.svg") as draft:
        _plot(points, metric).savefig(draft, format="svg")
    return points


def _run_name(config: Path, settings: Mapping[str, Any]) -> str:
    """A run is reused only for the same config, settings, data and encoder."""
    whole = json.dumps([Params.from_file(config).params, settings], sort_keys=True)
    return hashlib.sha256(whole.encode()).hexdigest()[:10]


def _score(run: Path, metric: str) -> float:
    metrics, prefix = json.loads((run / "metrics.json").read_bytes()), "best_validation_"
    if prefix + metric not in metrics:
        known = ", ".join(key.removeprefix(prefix) for key in metrics if key.startswith(prefix))
        raise DataError(f"the run has no dev figure {metric!r}; choose one of {known}")
    return metrics[prefix + metric]


def _plot(points: Sequence[SweepPoint], metric: str) -> Figure:
    """Draws the first key's values at even steps, with a line for each choice of the other keys."""
    axis, *others = points[0].settings
    figure = Figure(figsize=(6, 3.5), layout="constrained")
    plot = figure.subplots()
    lines = map_reduce(points, lambda p: ", ".join(f"{key} = {p.settings[key]}" for key in others))
    for label, own in lines.items():
        steps = [str(point.settings[axis]) for point in own]
        means, spreads = [point.mean for point in own], [point.spread for point in own]
        plot.errorbar(steps, means, spreads, marker="o", capsize=3, label=label)
    plot.set(xlabel=axis, ylabel=f"dev {metric}")
    if others:
        plot.legend()
    return figure
