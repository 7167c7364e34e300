"""Parses the command line, and hands over to a subcommand."""

import argparse
import io
import sys
from collections.abc import Sequence
from importlib import import_module

from paote_allennlp.cli import options
from paote_allennlp.exits import plain_errors

_COMMANDS = (
    *("extract", "report", "explain", "serve", "export", "configs"),
    *("convert", "check", "score", "sweep", "self-train", "post-train"),
)
_EXTRAS = dict.fromkeys(
    ("allennlp", "allennlp_models", "matplotlib", "onnx", "torch", "transformers"), "train"
)
_EXTRAS |= dict.fromkeys(("fastapi", "fastapi_offline", "uvicorn"), "serve") | {"ray": "ray"}
_ALLENNLP = " && pip install --no-deps allennlp==2.10.1 allennlp-models==2.10.1"


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        prog="paote", description="Aspect-opinion pairs in reviews.", allow_abbrev=False
    )
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    argv = sys.argv[1:] if argv is None else argv
    # One command need not wait for the others' libraries.
    for name in argv[:1] if argv and argv[0] in _COMMANDS else _COMMANDS:
        module = import_module(f"{__package__}.{name.replace('-', '_')}")
        command = commands.add_parser(
            name, help=module.__doc__, description=module.__doc__, allow_abbrev=False
        )
        module.add_arguments(command)
        options.add_packages(command)
        command.set_defaults(run=module.run)
    args = parser.parse_args(argv)
    _print_any_character()
    try:
        with plain_errors():
            options.include_packages(args)
            args.run(args)
    except ModuleNotFoundError as error:
        if not (extra := _EXTRAS.get((error.name or "").partition(".")[0])):
            raise
        step = f"pip install 'paote-allennlp[{extra}]'" + _ALLENNLP * (extra == "train")
        sys.exit(f"error: this needs {error.name}. In this environment, run: {step}")


def _print_any_character() -> None:
    """Windows gives redirected output a code page that has no emoji, so that becomes UTF-8."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding=None if sys.stdout.isatty() else "utf-8", errors="replace")
