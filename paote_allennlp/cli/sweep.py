"""Train a config with several values of its keys, and compare the dev scores."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from paote_allennlp.errors import DataError


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("config", type=Path)
    parser.add_argument(
        "--vary",
        nargs="+",
        action="append",
        required=True,
        metavar=("KEY", "VALUE"),
        help="a key, as in `allennlp train -o`, and its values; may be repeated",
    )
    parser.add_argument("-o", "--output", type=Path, required=True, help="the sweep's folder")
    parser.add_argument("--seeds", nargs="+", type=int, default=[1])
    parser.add_argument("--metric", default="f1", help="such as pair_f1 or towe_f1 (default: f1)")


def run(args: Namespace) -> None:
    from paote_allennlp.recipes.sweeping import sweep

    values = {key: [*map(_value, written)] for key, *written in args.vary}
    if len(values) < len(args.vary):
        raise DataError("give each key once, with all its values after it")
    points = sweep(args.config, values, args.output, args.seeds, args.metric, args.include_package)
    print("|", " | ".join([*values, f"dev {args.metric}"]), "|")
    print("| --- " * (len(values) + 1) + "|")
    for point in points:
        spread = f" ± {point.spread:.4f}" * (len(args.seeds) > 1)
        print(
            "|", *(f"{value} |" for value in point.settings.values()), f"{point.mean:.4f}{spread} |"
        )
    print(f"The table and the plot are in {args.output}")


def _value(written: str) -> Any:
    try:
        return json.loads(written)
    except ValueError:
        return written
