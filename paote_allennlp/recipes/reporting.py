"""Makes a report from files of reviews, and first extracts the pairs of any that are raw."""

import gc
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Literal

from more_itertools import partition
from tqdm import tqdm

from paote_allennlp.errors import DataError
from paote_allennlp.files.inputs import ReadOptions, files_in
from paote_allennlp.files.saving import atomic, refuse_to_overwrite
from paote_allennlp.loading import Extractor
from paote_allennlp.records import ErrorRow, Review
from paote_allennlp.report.dates import DateOrder
from paote_allennlp.report.mentions import of_products, tally_of
from paote_allennlp.report.overlaps import InputFile
from paote_allennlp.report.reading import read_once
from paote_allennlp.report.topics import TopicEdits
from paote_allennlp.report.writing import WRITERS

_Place = str | PathLike[str]

_OBJECTS_BETWEEN_COLLECTIONS = 200_000


@dataclass(frozen=True)
class ReportSummary:
    """Says what a report was made from. As a string, it is the command's closing lines."""

    output: Path
    reviews: int
    left_out: dict[str, int]
    files: list[str]
    """Each of these sentences says how one file was read."""

    def __str__(self) -> str:
        written = f"Wrote {self.output} from {self.reviews:,} reviews."
        if errors := self.left_out.get("error_rows"):
            written += f" {errors:,} rows could not be read."
        return "\n".join([written, *self.files])


@contextmanager
def _rare_garbage_collection() -> Iterator[None]:
    """Spares most searches for cycles, which are slow among the many objects of a report."""
    usual = gc.get_threshold()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


@_rare_garbage_collection()
def write_report(
    inputs: Sequence[_Place],
    output: _Place,
    *,
    title: str | None = None,
    topics: _Place | None = None,
    products: Sequence[str] = (),
    date_order: DateOrder | None = None,
    without: Collection[Literal["ratings", "dates"]] = (),
    model: _Place | None = None,
    reading: ReadOptions | None = None,
) -> ReportSummary:
    """Writes a report on files or folders of reviews, as `paote report` does.

    A fault in the input raises `DataError`, and nothing is written.

    Args:
        inputs: Files or folders of extracted reviews, or of raw ones.
        output: The file to write. Its ending, `.html`, `.csv` or `.json`, chooses the form.
        title: The report's title. The default is made from the products or the first input's name.
        topics: A TOML file that merges, renames or hides topics.
        products: The products to report on. The default is all of them.
        date_order: How to read a date such as `01/02/24`.
        without: Which of ratings and dates to leave unread.
        model: The model that extracts the raw reviews. It is loaded only if there are any.
        reading: The columns, sheet or encoding of a file that does not speak for itself.
    """
    output = Path(output)
    if not (write := WRITERS.get(output.suffix.lower())):
        raise DataError(f"the output's name must end in one of {', '.join(WRITERS)}")
    paths = files_in(map(Path, inputs))
    refuse_to_overwrite(output, *paths)
    topic_edits = TopicEdits.read(Path(topics)) if topics else TopicEdits()
    files = read_once(paths, reading or ReadOptions())
    rows = [row for file in files for row in file.rows]
    if products:
        rows = of_products(rows, products)
    tally = tally_of(_with_pairs(rows, model), topic_edits, date_order, without)
    if not tally.reviews and tally.left_out["other_languages"]:
        raise DataError("no review is in the model's language; train a model for theirs")
    if not tally.reviews:
        raise DataError("there is no review")
    subject = ", ".join(products) or Path(inputs[0]).name.split(".")[0]
    with atomic(output) as draft:
        write(tally, title or f"What reviews say: {subject}", draft)
    return ReportSummary(output, len(tally.reviews), +tally.left_out, [*map(_described, files)])


def _with_pairs(
    rows: Iterable[Review | ErrorRow], model: _Place | None
) -> Iterator[Review | ErrorRow]:
    """Passes the rows that have their pairs, and then extracts those of the rest."""
    done, raw = partition(lambda row: isinstance(row, Review) and row.pairs is None, rows)
    yield from done
    if reviews := [*raw]:
        yield from tqdm(Extractor.load(model).stream(reviews), total=len(reviews), disable=None)


def _described(file: InputFile) -> str:
    if not file.overlap:
        return file.choices
    overlap = f"{file.overlap:,} of its {file.overlap + len(file.reviews):,} reviews"
    return f"{file.choices} {overlap} are counted from an extraction in another file."
