"""Make a page of pros and cons from extracted reviews, or from raw ones."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from typing import Any

from tqdm import tqdm

from paote_allennlp.cli import options
from paote_allennlp.errors import DataError
from paote_allennlp.files.inputs import files_in
from paote_allennlp.files.rows import is_error_row, parse_input, parse_labelled
from paote_allennlp.files.saving import atomic, refuse_to_overwrite
from paote_allennlp.jobs.bulk import read_files
from paote_allennlp.records import ErrorRow, Review
from paote_allennlp.report.mentions import gather
from paote_allennlp.report.topics import TopicEdits
from paote_allennlp.report.writing import WRITERS


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("inputs", nargs="+", type=Path, help="extracted JSONL, or raw reviews")
    parser.add_argument("-o", "--output", type=Path, required=True, help=".html, .csv or .json")
    parser.add_argument("--title", help="default: from the input's name")
    parser.add_argument("--topics", type=Path, help="a TOML file that merges, renames or hides")
    parser.add_argument("--product", help="report on this product alone")
    parser.add_argument("--dates", choices=["dmy", "mdy"], help="how to read 01/02/2024")
    options.add_model(parser)
    options.add_reading(parser)


def run(args: Namespace) -> None:
    if not (write := WRITERS.get(args.output.suffix.lower())):
        raise DataError(f"the output's name must end in one of {', '.join(WRITERS)}")
    files = files_in(args.inputs)
    refuse_to_overwrite(args.output, *files)
    edits = TopicEdits.read(args.topics) if args.topics else TopicEdits()
    rows = _extracted(read_files(files, options.reading(args), _parse), args)
    counted = gather(rows, edits, args.dates and args.dates == "dmy", args.product)
    if not counted.sources and counted.left_out["other_languages"]:
        raise DataError("no review is in the model's language; train a model for theirs")
    if not counted.sources:
        raise DataError("there is no review" + (f" of {args.product!r}" if args.product else ""))
    title = args.title or f"What reviews say: {args.product or args.inputs[0].name.split('.')[0]}"
    with atomic(args.output) as draft:
        write(counted, title, draft)
    errors = counted.left_out["error_rows"]
    unread = f" {errors:,} rows could not be read." if errors else ""
    print(f"Wrote {args.output} from {len(counted.sources):,} reviews.{unread}", file=sys.stderr)


def _parse(row: Any, keep: Collection[str]) -> Review:
    if is_error_row(row):
        raise ValueError(row["error"])
    is_extracted = isinstance(row, Mapping) and isinstance(row.get("pairs"), list)
    return parse_labelled(row) if is_extracted else parse_input(row)


def _extracted(rows: Iterator[Review | ErrorRow], args: Namespace) -> Iterator[Review | ErrorRow]:
    """Rows that have their pairs pass. A model is loaded only if any other turns up."""
    raw = []
    for row in rows:
        if isinstance(row, Review) and row.pairs is None:
            raw.append(row)
        else:
            yield row
    if raw:
        yield from tqdm(options.load_model(args).stream(raw), total=len(raw), disable=None)
