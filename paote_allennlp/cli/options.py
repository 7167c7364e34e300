"""Arguments that several commands share."""

import codecs
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from paote_allennlp.errors import DataError
from paote_allennlp.extraction.manifest import READY
from paote_allennlp.files.inputs import CONTAINERS, ReadOptions
from paote_allennlp.files.rows import COLUMNS
from paote_allennlp.loading import Extractor


def add_model(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--model",
        type=Path,
        default=READY,
        help="an archive, or a folder from `paote export` (default: the ready English model)",
    )


def load_model(args: Namespace) -> Extractor:
    """spaCy imports torch wherever that is installed, which takes longer than all the rest."""
    hide = args.model.is_dir() and not {"torch", "spacy"} & sys.modules.keys()
    if hide:
        sys.modules["torch"] = None  # type: ignore[assignment]
    try:
        return Extractor.load(args.model)
    finally:
        if hide:
            del sys.modules["torch"]


def add_reading(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("for a file that does not speak for itself")
    group.add_argument("--format", choices=CONTAINERS, help="default: by the file's ending")
    group.add_argument("--encoding", help="such as cp1252 (default: UTF-8, or UTF-16 or 32)")
    group.add_argument("--sheet", help="of a workbook")
    for role in COLUMNS:
        group.add_argument(f"--{role}-column", metavar="NAME")


def reading(args: Namespace) -> ReadOptions:
    try:
        codecs.lookup(args.encoding or "utf-8")
    except LookupError as error:
        raise DataError(str(error)) from error
    columns = {role: name for role in COLUMNS if (name := getattr(args, f"{role}_column"))}
    return ReadOptions(args.format, columns, getattr(args, "keep", ()), args.encoding, args.sheet)
