"""Copy the training configs into a folder of your own."""

import shutil
from argparse import ArgumentParser, Namespace
from pathlib import Path

from paote_allennlp.files.saving import atomic_folder, refuse_existing

_NAME = "training_config"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("-o", "--output", type=Path, default=_NAME, help=f"default: {_NAME}")


def run(args: Namespace) -> None:
    refuse_existing(args.output)
    # A wheel has them inside the package, and a clone beside it.
    source = next(up / _NAME for up in Path(__file__).parents if (up / _NAME).is_dir())
    with atomic_folder(args.output) as draft:
        shutil.copytree(source, draft, dirs_exist_ok=True)
    print(f"Try: allennlp train {args.output / 'spanmlt_small.jsonnet'}")
