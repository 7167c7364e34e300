"""Chooses the reviews that set an export's int8 ranges, and on which it is checked."""

from itertools import islice
from pathlib import Path

from paote_allennlp.corpora import datasets
from paote_allennlp.files.inputs import read_whole
from paote_allennlp.records import Review

SAMPLE_SIZE = 200


def sample_reviews(file: Path | None) -> list[Review]:
    """Returns the first reviews of a file, or else the starter corpus's dev and test splits."""
    if file:
        return list(islice(read_whole(file), SAMPLE_SIZE))
    return datasets.load("starter:dev") + datasets.load("starter:test")
