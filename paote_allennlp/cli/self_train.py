"""Train on a few labels and on raw reviews that a teacher labels."""

import os
import signal
import subprocess
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from paote_allennlp.data import datasets
from paote_allennlp.data.files import DataError
from paote_allennlp.data.formats import jsonl
from paote_allennlp.data.saving import claim
from paote_allennlp.extraction.resuming import job_name
from paote_allennlp.text.pool import pooled_sentences


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("config", type=Path, help="the student's config")
    parser.add_argument("dataset", help="the labelled data, as in PAOTE_DATASET")
    parser.add_argument("reviews", nargs="+", type=Path, help="files of raw reviews")
    parser.add_argument("-o", "--output", type=Path, required=True, help="the run's folder")
    parser.add_argument(
        "--teacher",
        type=Path,
        action="append",
        help="an archive, or a config to train first; may be repeated "
        "(default: the spanmlt.jsonnet beside the student's config)",
    )
    parser.add_argument(
        "--certainty", type=float, default=0.8, help="the score that a label needs (default: 0.8)"
    )
    parser.add_argument(
        "--processes", type=int, default=1, help="how many label at once; more help on a GPU"
    )


def run(args: Namespace) -> None:
    teachers = args.teacher or [args.config.with_name("spanmlt.jsonnet")]
    if not 0 < args.certainty < 1:
        raise DataError("--certainty must be between 0 and 1")
    if args.processes < 1:
        raise DataError("--processes must be at least 1")
    for path in (args.config, *teachers, *args.reviews):
        if not path.is_file():
            raise DataError(f"{path} is not a file")
    if datasets.POOL_SIGN in str(args.output.resolve()):
        raise DataError(f"{datasets.POOL_SIGN} joins datasets; choose an output path without it")
    variables = [os.environ.get(name) for name in ("PAOTE_ENCODER", "PAOTE_SEED")]
    files = [args.config, *teachers, *args.reviews]
    claim(args.output, job_name(files, [args.dataset, args.certainty, *variables]))

    labels = args.output / "labels.jsonl"
    if not labels.exists():
        _label(args, teachers, labels)
    pool = f"{args.dataset}{datasets.POOL_SIGN}{labels.resolve()}"
    print(f"The student is {_train(args.config, pool, args.output / 'student')}")


def _label(args: Namespace, teachers: list[Path], labels: Path) -> None:
    # Imported here, so that other commands start without torch.
    from paote_allennlp.plugin.training.self_training import labelled_by

    sentences, dropped = pooled_sentences([*map(str, args.reviews)], datasets.members(args.dataset))
    print(f"{len(sentences):,} distinct sentences; {dropped:,} more are in a test split.")
    archives = [
        _train(teacher, args.dataset, args.output / f"teacher_{number}")
        if teacher.suffix in (".jsonnet", ".json")
        else teacher
        for number, teacher in enumerate(teachers, start=1)
    ]
    sure = list(labelled_by(archives, sentences, args.certainty, args.processes))
    paired = sum(bool(review.pairs) for review in sure)
    print(f"{len(sure):,} are beyond doubt, and {paired:,} of those hold a pair.")
    if not paired:
        raise DataError("the teacher is sure of no pair; give more labels, or lower --certainty")
    jsonl.write(labels, sure)


def training_command(config: Path, folder: Path) -> list[str | Path]:
    """It resumes from a checkpoint in `folder`, and without one starts again."""
    mode = "--recover" if any(folder.glob("model_state_*.th")) else "--force"
    return ["allennlp", "train", config, "-s", folder, mode]


def _train(config: Path, dataset: str, folder: Path) -> Path:
    archive = folder / "model.tar.gz"
    if not archive.exists():
        command = [sys.executable, "-m", *training_command(config, folder)]
        if code := subprocess.run(command, env=os.environ | {"PAOTE_DATASET": dataset}).returncode:
            # A killed process leaves no message of its own.
            end = "was killed, perhaps for lack of memory" if code == -signal.SIGKILL else "failed"
            raise DataError(f"training {config} {end}; the same command resumes it")
    return archive
