"""Score predictions against gold labels, or compare two sets of them."""

import json
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from paote_allennlp.corpora import datasets
from paote_allennlp.evaluation.comparison import Comparison
from paote_allennlp.evaluation.inventions import invented, silent_sentences
from paote_allennlp.evaluation.mistakes import KINDS
from paote_allennlp.text.segmenter import Segmenter

_SHARES = (
    "complaints_heard",
    "complaints_true",
    "requests_heard",
    "requests_true",
    "categories_right",
)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("gold", help="a labelled file, or DATASET:SPLIT")
    parser.add_argument("predicted", type=Path, help="JSONL with one row for each gold review")
    parser.add_argument("other", type=Path, nargs="?", help="a second prediction file to compare")
    parser.add_argument("--examples", type=int, default=3, help="mistakes to show of each kind")
    parser.add_argument("--overlap", action="store_true", help="also score triplets by overlap")
    parser.add_argument(
        "--invented", action="store_true", help="count the sentences without a pair that get one"
    )
    parser.add_argument("--json", action="store_true", help="print JSON, with figures from 0 to 1")


def run(args: Namespace) -> None:
    gold = datasets.load(args.gold)
    first = Comparison.read(gold, args.predicted, args.overlap)
    report: dict[str, Any] = {
        "reviews": len(gold),
        "error_rows": first.error_rows,
        "aspects_as_in_gold": first.aspects_as_in_gold,
        "tasks": first.figures(),
        **{name: share.value for name, share in first.shares().items()},
        "calibration_error": first.calibration_error(),
        "mistakes": first.mistakes(args.examples),
    }
    if args.overlap:
        report["words_per_term"] = first.words_per_term()
    if args.invented:
        report["invented"] = _invented(first)
    if args.other:
        other = Comparison.read(gold, args.other, args.overlap)
        report["other"] = first.against(other)
        report["aspects_as_in_gold"] |= other.aspects_as_in_gold
    page = json.dumps(report, indent=2) if args.json else "\n".join(_lines(report))
    sys.stdout.buffer.write(f"{page}\n".encode())


def _invented(comparison: Comparison) -> dict[str, int]:
    segmenter = Segmenter()
    given = [
        has_pair
        for gold, predicted in comparison.reviews
        for has_pair in invented(silent_sentences(gold, segmenter), predicted)
    ]
    return {"sentences": len(given), "given_a_pair": sum(given)}


def _lines(report: dict[str, Any]) -> Iterator[str]:
    yield f"{report['reviews']:,} reviews"
    if report["error_rows"]:
        yield f"{report['error_rows']:,} error rows count as finding nothing."
    if report["aspects_as_in_gold"]:
        yield "A file has exactly the gold aspects. If they were given, only TOWE is a fair score."
    yield f"\n{'':8}{'precision':>10}{'recall':>8}{'F1':>8}   95% interval"
    for task, row in report["tasks"].items():
        figures = f"{100 * row['precision']:10.2f}{100 * row['recall']:8.2f}{100 * row['f1']:8.2f}"
        yield f"{task:8}{figures}   {_range(row['interval'])}"
    if measures := [name for name in _SHARES if name in report]:
        yield ""
        for name in measures:
            yield f"{name.replace('_', ' ').capitalize()}: {100 * report[name]:.2f}"
    if report["calibration_error"] is not None:
        yield f"\nCalibration error: {100 * report['calibration_error']:.2f}"
    if silent := report.get("invented"):
        yield "\n{given_a_pair:,} of {sentences:,} sentences without a pair got one.".format(
            **silent
        )
    if lengths := report.get("words_per_term"):
        yield "\nWords per term: {predicted:.2f} predicted, {gold:.2f} gold.".format(**lengths)
    if "other" in report:
        yield f"\n{'other':8}{'F1':>10}{'gain':>8}{'p':>8}   95% interval of the gain"
        for task, row in report["other"].items():
            figures = f"{100 * row['f1']:10.2f}{100 * row['gain']:+8.2f}{row['p_value']:8.3f}"
            yield f"{task:8}{figures}   {_range(row['interval'])}"
    for kind, found in report["mistakes"].items():
        yield f"\n{kind}, {found['count']:,}: {KINDS[kind]}"
        for case in found["examples"]:
            sides = (f"{side} {tuple(case[side])}" for side in ("gold", "predicted") if case[side])
            yield f"  review {case['review']}: {', '.join(sides)}\n    {case['context']!r}"


def _range(interval: tuple[float, float]) -> str:
    return f"{100 * interval[0]:.2f} to {100 * interval[1]:.2f}"
