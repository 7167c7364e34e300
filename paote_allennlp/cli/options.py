"""Arguments that several commands share."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

from paote_allennlp.compat.absent import absent
from paote_allennlp.errors import DataError
from paote_allennlp.extraction.hub import located
from paote_allennlp.extraction.manifest import READY, is_export
from paote_allennlp.files.columns import FIELD_NAMES, ROLES
from paote_allennlp.files.inputs import CONTAINERS, ReadOptions
from paote_allennlp.loading import Extractor


def add_packages(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--include-package",
        action="append",
        default=[],
        metavar="MODULE",
        help="import this module, which registers parts of your own; may be repeated",
    )


def include_packages(args: Namespace) -> None:
    if args.include_package:
        from paote_allennlp.plugin.packages import include  # Here, since it needs torch.

        include(args.include_package)


def model_path(name: str) -> Path:
    try:
        return located(name)
    except DataError as error:
        raise ArgumentTypeError(str(error)) from error


def add_model(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--model",
        type=model_path,
        default=READY,
        help="an archive, a folder from `paote export`, or hf://owner/name "
        "(default: the ready models)",
    )


def without_needless_torch(args: Namespace) -> AbstractContextManager[None]:
    """An exported model needs no torch, and starts sooner if spaCy does not find it."""
    return absent("torch") if is_export(args.model) else nullcontext()


def load_model(args: Namespace) -> Extractor:
    with without_needless_torch(args):
        return Extractor.load(args.model)


def add_reading(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("for a file that does not speak for itself")
    group.add_argument("--format", choices=CONTAINERS, help="default: by the file's ending")
    group.add_argument("--encoding", help="such as cp1252 (default: UTF-8, or UTF-16 or 32)")
    group.add_argument("--sheet", help="of a workbook")
    group.add_argument(
        "--text-column",
        action="append",
        metavar="NAME",
        help="a heading, or a dotted path such as attributes.body; repeat it to join several",
    )
    for role in FIELD_NAMES:
        group.add_argument(f"--{role}-column", metavar="NAME")


def reading(args: Namespace) -> ReadOptions:
    try:
        "a".encode(args.encoding or "utf-8")
    except LookupError as error:
        raise DataError(f"unknown encoding: {args.encoding}") from error
    columns = {role: name for role in ROLES if (name := getattr(args, f"{role}_column"))}
    return ReadOptions(args.format, columns, getattr(args, "keep", ()), args.encoding, args.sheet)
