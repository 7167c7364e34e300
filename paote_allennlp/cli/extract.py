"""Find the pairs in files of raw reviews."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from paote_allennlp.cli import options
from paote_allennlp.cli.show import show
from paote_allennlp.errors import DataError
from paote_allennlp.extraction.manifest import Manifest
from paote_allennlp.files.inputs import ReadOptions, files_in
from paote_allennlp.files.outputs import check_ending
from paote_allennlp.files.rows import parse_input
from paote_allennlp.files.saving import refuse_to_overwrite
from paote_allennlp.files.text_files import STANDARD_INPUT
from paote_allennlp.jobs.bulk import Reading, Summary, write_rows
from paote_allennlp.jobs.cluster import LOCAL, extract_on_ray
from paote_allennlp.jobs.resuming import extract_to, job_name


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("inputs", nargs="*", type=Path, help="files, folders, or - for a pipe")
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        help=".jsonl or .json, or .csv or .parquet for a row per pair (default: JSONL, printed)",
    )
    parser.add_argument("--text", help="show this one review, with its pairs highlighted")
    parser.add_argument(
        "--keep", action="append", default=[], metavar="FIELD", help="copy this field as well"
    )
    parser.add_argument(
        "--ray",
        nargs="?",
        const=LOCAL,
        metavar="ADDRESS",
        help="run on Ray, locally or on the cluster at ADDRESS; the output is a folder of parts",
    )
    options.add_model(parser)
    options.add_reading(parser)


def run(args: Namespace) -> None:
    if args.text is not None:
        if args.inputs or args.output:
            raise DataError("--text takes the place of the input and output files")
        show(options.load_model(args).extract(args.text)[0])
        return
    if not args.inputs and sys.stdin.isatty():
        raise DataError('name a file of reviews, or try --text "Crisp screen, flimsy stand."')
    files = files_in(args.inputs or [STANDARD_INPUT], with_extracted=False)
    reading = options.reading(args)
    rows, summary = (_on_ray if args.ray else _here)(args, files, reading)
    print(summary, rows, file=sys.stderr)
    if summary.errors:
        sys.exit(1)


def _here(args: Namespace, files: list[Path], reading: ReadOptions) -> tuple[Reading, Summary]:
    if args.output:
        check_ending(args.output)
        refuse_to_overwrite(args.output, *files, args.model)
    extractor = options.load_model(args)
    rows = Reading(files, reading, extractor.parse)
    if not args.output:
        return rows, write_rows(extractor, rows, None)
    job = job_name([*files, args.model], reading)
    return rows, extract_to(extractor, rows, args.output, job)


def _on_ray(args: Namespace, files: list[Path], reading: ReadOptions) -> tuple[Reading, Summary]:
    if not (args.output and all(file.is_file() for file in files)):
        raise DataError("--ray needs files to read and an output folder")
    Manifest.read(args.model)
    begun = Reading(files, reading, parse_input)
    return begun, extract_on_ray(args.model, files, reading, args.output, args.ray)
