"""Draw why a model chose the pairs of one review."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from paote_allennlp.cli import options


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--text", required=True, help="the review")
    parser.add_argument("-o", "--output", type=Path, required=True, help="a page, ending in .html")
    parser.add_argument(
        "--aspect", action="append", help="ask about this aspect, as TSMSA needs; may be repeated"
    )
    options.add_model(parser)


def run(args: Namespace) -> None:
    from paote_allennlp.recipes.explaining import explain

    with options.without_needless_torch(args):
        review = explain(args.text, args.output, args.model, args.aspect)
    print(f"Wrote {args.output}. Pairs explained: {len(review.pairs or ())}.", file=sys.stderr)
