"""Make a page of problems, praise and requests from extracted reviews, or from raw ones."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from paote_allennlp.cli import options
from paote_allennlp.report.dates import DATE_ORDERS


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "inputs", nargs="+", type=Path, help="the output of `paote extract`, or raw reviews"
    )
    parser.add_argument("-o", "--output", type=Path, required=True, help=".html, .csv or .json")
    parser.add_argument("--title", help="default: from the input's name")
    parser.add_argument(
        "--mentions", type=Path, metavar="FILE.csv", help="also write a row for each pair"
    )
    parser.add_argument("--topics", type=Path, help="a TOML file of your own themes and topics")
    parser.add_argument(
        "--product", action="append", default=[], help="report on this product; may be repeated"
    )
    parser.add_argument(
        "--language", action="append", default=[], help="such as de or German; may be repeated"
    )
    parser.add_argument("--rating", metavar="1-2", help="report on one rating, or on a range")
    parser.add_argument("--since", metavar="DAY", help="such as 2024-07-01, 2024-07 or 2024")
    parser.add_argument("--until", metavar="DAY", help="the last day, month or year to include")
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
    # Here, since the other commands need not wait for the library of tables.
    from paote_allennlp.recipes.reporting import ReportOptions, write_report

    chosen = ReportOptions(
        products=args.product,
        languages=args.language,
        rating=args.rating,
        since=args.since,
        until=args.until,
        topics=args.topics,
        date_order=args.dates,
        without=args.without,
        model=args.model,
        reading=options.reading(args),
    )
    with options.without_needless_torch(args):
        summary = write_report(
            args.inputs, args.output, chosen, title=args.title, mentions=args.mentions
        )
    print(summary, file=sys.stderr)
