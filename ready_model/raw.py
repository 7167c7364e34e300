"""The texts that the corpus's labels point into, and that the teacher reads."""

import csv
import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from paote_allennlp.corpora import datasets
from paote_allennlp.errors import DataError
from paote_allennlp.files.text_files import numbered_lines
from paote_allennlp.records import Review

UNSEEN_KINDS = ("marketplace", "employers")
UNSEEN_SETS = ("dmaste/fashion", "oats/courses")
"""None of these is trained on, so that they show how the model does on a new kind of product."""

_PUBLIC_TEXTS = (
    *("dmaste/electronics", "dmaste/beauty", "dmaste/home", "acos/laptop"),
    *("oats/food", "oats/hotels", "memd/books", "fsqp", "shoes"),
)


def data_folder() -> Path:
    if not (folder := os.environ.get("PAOTE_DATA_DIR")):
        raise DataError("set PAOTE_DATA_DIR to the folder of the benchmarks and the raw reviews")
    return Path(folder)


def raw_reviews(data: Path) -> dict[str, Review]:
    """Returns the files in `data`/reviews and the text of public training splits, by id.

    An id is the name of the file or the dataset, and the row's number: `apps-7`.
    """
    rows = [row for path in sorted((data / "reviews").iterdir()) for row in _rows(path)]
    for name in _PUBLIC_TEXTS:
        numbered = enumerate(datasets.load(f"{name}:train"), start=1)
        rows += [{"id": f"{name}-{number}", "text": review.text} for number, review in numbered]
    return {row["id"]: Review(row.pop("text"), fields=row) for row in rows if row["text"]}


def foreign_reviews(data: Path) -> dict[str, Review]:
    """Returns the files in `data`/multilingual by id. Translations share the field `parallel`."""
    rows = [row for path in sorted((data / "multilingual").iterdir()) for row in _rows(path)]
    return {row["id"]: Review(row.pop("text"), fields=row) for row in rows}


def kind_of(review: Review) -> str:
    return review.fields["id"].rpartition("-")[0]


def _rows(path: Path) -> Iterator[dict[str, Any]]:
    if path.suffix != ".csv":
        yield from (json.loads(line) for _, line in numbered_lines(path))
        return
    with path.open(encoding="utf-8", newline="") as file:
        for number, row in enumerate(csv.DictReader(file), start=1):
            yield {"id": f"{path.stem}-{number}", "text": row["Review"], "rating": row["Rating"]}
