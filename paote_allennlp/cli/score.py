"""Score predictions against gold labels, or compare two sets of them."""

import json
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from paote_allennlp.corpora import datasets
from paote_allennlp.evaluation.score_sheet import EXAMPLES, as_text, score_predictions


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("gold", help="a labelled file, or DATASET:SPLIT")
    parser.add_argument("predicted", type=Path, help="JSONL with one row for each gold review")
    parser.add_argument("other", type=Path, nargs="?", help="a second prediction file to compare")
    parser.add_argument(
        "--examples", type=int, default=EXAMPLES, help="mistakes to show of each kind"
    )
    parser.add_argument("--overlap", action="store_true", help="also score triplets by overlap")
    parser.add_argument(
        "--invented", action="store_true", help="count the sentences without a pair that get one"
    )
    parser.add_argument("--json", action="store_true", help="print JSON, with figures from 0 to 1")


def run(args: Namespace) -> None:
    options = args.other, args.examples, args.overlap, args.invented
    scores = score_predictions(datasets.load(args.gold), args.predicted, *options)
    page = json.dumps(scores, indent=2) if args.json else as_text(scores)
    sys.stdout.buffer.write(f"{page}\n".encode())
