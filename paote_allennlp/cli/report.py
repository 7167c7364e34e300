"""Make a page of pros, cons and requests from extracted reviews, or from raw ones."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from paote_allennlp.cli import options
from paote_allennlp.recipes.reporting import write_report
from paote_allennlp.report.dates import DATE_ORDERS


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "inputs", nargs="+", type=Path, help="the output of `paote extract`, or raw reviews"
    )
    parser.add_argument("-o", "--output", type=Path, required=True, help=".html, .csv or .json")
    parser.add_argument("--title", help="default: from the input's name")
    parser.add_argument("--topics", type=Path, help="a TOML file that merges, renames or hides")
    parser.add_argument(
        "--product", action="append", default=[], help="report on this product; may be repeated"
    )
    parser.add_argument("--dates", choices=DATE_ORDERS, help="how to read 01/02/24")
    parser.add_argument(
        "--without",
        action="append",
        default=[],
        choices=["ratings", "dates"],
        help="leave that column unread; may be repeated",
    )
    options.add_model(parser)
    options.add_reading(parser)


def run(args: Namespace) -> None:
    with options.without_needless_torch(args):
        summary = write_report(
            args.inputs,
            args.output,
            title=args.title,
            topics=args.topics,
            products=args.product,
            date_order=args.dates,
            without=args.without,
            model=args.model,
            reading=options.reading(args),
        )
    print(summary, file=sys.stderr)
