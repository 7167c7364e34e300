"""Parses the command line, and hands over to a subcommand."""

import argparse
import sys
from collections.abc import Sequence

from paote_allennlp.cli import post_train, score, self_train
from paote_allennlp.data.files import DataError

_COMMANDS = (score, self_train, post_train)


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="paote", description="Aspect-opinion pairs in reviews.")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for module in _COMMANDS:
        name = module.__name__.rpartition(".")[2].replace("_", "-")
        command = commands.add_parser(name, help=module.__doc__, description=module.__doc__)
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    args = parser.parse_args(argv)
    try:
        args.run(args)
    except (DataError, OSError) as error:
        sys.exit(f"error: {error}")
