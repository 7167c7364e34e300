"""Trains a student on a few labels, and on raw reviews that teachers label."""

import os
from collections.abc import Sequence
from itertools import count
from pathlib import Path

from paote_allennlp.corpora import datasets
from paote_allennlp.corpora.formats import jsonl
from paote_allennlp.corpora.pool import pooled_sentences
from paote_allennlp.errors import DataError
from paote_allennlp.files.saving import atomic, claim
from paote_allennlp.jobs.resuming import job_name
from paote_allennlp.recipes.training import train

CERTAINTY = 0.8
LABELS = "labels.jsonl"
"""This file in the run's folder holds the teachers' labels."""
_VARIABLES = ("PAOTE_ENCODER", "PAOTE_SEED", "PAOTE_LANGUAGE", "PAOTE_MODEL")


def self_train(
    config: Path,
    dataset: str,
    reviews: Sequence[Path],
    output: Path,
    teachers: Sequence[Path] = (),
    certainty: float = CERTAINTY,
    processes: int = 1,
    packages: Sequence[str] = (),
) -> Path:
    """Trains a student on your labels and on those of teachers, and returns its archive.

    A second call with the same arguments resumes the first. Whatever was made from labels that have
    since been corrected is set aside, and made again.

    Args:
        config: The student's config.
        dataset: The labelled data, as in `PAOTE_DATASET`.
        reviews: The files of raw reviews that the teachers label.
        output: The run's folder.
        teachers: Archives, or configs to train on `dataset` first. The default is the
            `spanmlt.jsonnet` beside the student's config.
        certainty: The score that a pair needs to become a label.
        processes: How many processes label at once. More than one helps on a GPU.
        packages: The modules to import first, which register parts of your own.
    """
    teachers = teachers or [config.with_name("spanmlt.jsonnet")]
    files = [config, *teachers, *reviews]
    _check(files, output, certainty, processes)
    claim(output, job_name(files, [dataset, certainty, *map(os.environ.get, _VARIABLES)]))

    labels, student = output / LABELS, output / "student"
    taught = [*output.glob("teacher_*"), labels, student]
    _set_aside_if_changed(output / "_OWN_LABELS", _own_labels(dataset), taught)
    if not labels.exists():
        # Imported here, so that other commands start without torch.
        from paote_allennlp.recipes.teaching import labelled_by

        sentences, dropped = pooled_sentences([*map(str, reviews)], datasets.members(dataset))
        print(f"{len(sentences):,} distinct sentences; {dropped:,} more are in a test split.")
        archives = [
            train(teacher, output / f"teacher_{number}", {"PAOTE_DATASET": dataset}, packages)
            if teacher.suffix in (".jsonnet", ".json")
            else teacher
            for number, teacher in enumerate(teachers, start=1)
        ]
        sure = list(labelled_by(archives, sentences, certainty, processes, packages))
        paired = sum(bool(review.pairs) for review in sure)
        print(f"{len(sure):,} are beyond doubt, and {paired:,} of those hold a pair.")
        if not paired:
            raise DataError(
                "the teacher is sure of no pair; give more labels, or lower --certainty"
            )
        jsonl.write(labels, sure)
    pool = f"{dataset}{datasets.POOL_SIGN}{labels.resolve()}"
    _set_aside_if_changed(output / "_TAUGHT_LABELS", [labels], [student])
    return train(config, student, {"PAOTE_DATASET": pool}, packages)


def _set_aside_if_changed(record: Path, labels: Sequence[Path], results: Sequence[Path]) -> None:
    """Moves `results` to a new folder beside them, if `record` describes other labels."""
    state, made = job_name(labels, ()), [path for path in results if path.exists()]
    if made and record.exists() and record.read_text() != state:
        folders = (record.with_name(f"earlier_{number}") for number in count(1))
        (earlier := next(folder for folder in folders if not folder.exists())).mkdir()
        for path in made:
            path.rename(earlier / path.name)
        print(f"The labels have changed. What was made from the old ones is now in {earlier}")
    with atomic(record) as draft:
        draft.write_text(state)


def _check(files: Sequence[Path], output: Path, certainty: float, processes: int) -> None:
    if not 0 < certainty < 1:
        raise DataError("--certainty must be between 0 and 1")
    if processes < 1:
        raise DataError("--processes must be at least 1")
    for path in files:
        if not path.is_file():
            raise DataError(f"{path} is not a file")
    if datasets.POOL_SIGN in str(output.resolve()):
        raise DataError(f"{datasets.POOL_SIGN} joins datasets; choose an output path without it")


def _own_labels(dataset: str) -> list[Path]:
    """Lists the user's files of labels, which may be corrected between two runs."""
    members = (member for member in datasets.members(dataset) if Path(member).exists())
    places = (datasets.locate(member, split) for member in members for split in ("train", "dev"))
    return [place for place in places if place]
