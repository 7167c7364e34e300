"""Train on a few labels and on raw reviews that a teacher labels."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from paote_allennlp.cli.options import model_path
from paote_allennlp.recipes.self_training import CERTAINTY, self_train


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("config", type=Path, help="the student's config")
    parser.add_argument("dataset", help="the labelled data, as in PAOTE_DATASET")
    parser.add_argument("reviews", nargs="+", type=Path, help="files of raw reviews")
    parser.add_argument("-o", "--output", type=Path, required=True, help="the run's folder")
    parser.add_argument(
        "--teacher",
        type=model_path,
        action="append",
        default=[],
        help="an archive, or a config to train first; may be repeated "
        "(default: the spanmlt.jsonnet beside the student's config)",
    )
    parser.add_argument(
        "--certainty",
        type=float,
        default=CERTAINTY,
        help=f"the score that a label needs (default: {CERTAINTY})",
    )
    parser.add_argument(
        "--processes", type=int, default=1, help="how many label at once; more help on a GPU"
    )


def run(args: Namespace) -> None:
    options = args.teacher, args.certainty, args.processes, args.include_package
    student = self_train(args.config, args.dataset, args.reviews, args.output, *options)
    print(f"The student is {student}")
