"""Makes a report from files of reviews, and first extracts the pairs of any that are raw."""

from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Literal

import polars as pl
from tqdm import tqdm

from paote_allennlp.errors import DataError
from paote_allennlp.files.inputs import ReadOptions, files_in
from paote_allennlp.files.saving import atomic, refuse_to_overwrite
from paote_allennlp.loading import Extractor
from paote_allennlp.records import LANGUAGE, SKIPPED, Review
from paote_allennlp.report import filters
from paote_allennlp.report.dates import DateOrder
from paote_allennlp.report.edits import TopicEdits
from paote_allennlp.report.frames import frame_of
from paote_allennlp.report.mention_rows import mention_rows, write_mentions
from paote_allennlp.report.reading import read_together
from paote_allennlp.report.reviews import countable, with_dates, with_ratings, without
from paote_allennlp.report.tally import Tally
from paote_allennlp.report.writing import WRITERS

_Place = str | PathLike[str]


@dataclass(frozen=True)
class ReportOptions:
    """Says which reviews a report counts, and how they are read.

    Attributes:
        products: The products to report on. The default is all of them.
        rating: The ratings to report on, as one number or a range such as `"1-2"`.
        since: The first day, month or year to report on, such as `"2024-07"`.
        until: The last day, month or year to report on.
        topics: A TOML file that adds themes, and merges, renames or hides topics.
        date_order: How to read a date such as `01/02/24`.
        without: Which of ratings and dates to leave unread.
        model: The model that extracts the raw reviews. It is loaded only if there are any.
        reading: The columns, sheet or encoding of a file that does not speak for itself.
        languages: The languages to report on, by code or by name. The default is all of them.
    """

    products: Sequence[str] = ()
    rating: str | None = None
    since: str | None = None
    until: str | None = None
    topics: _Place | None = None
    date_order: DateOrder | None = None
    without: Collection[Literal["ratings", "dates"]] = ()
    model: _Place | None = None
    reading: ReadOptions = field(default_factory=ReadOptions)
    languages: Sequence[str] = ()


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
        if repeated := self.left_out.get("repeated_rows"):
            written += f" {repeated:,} repeated rows were counted once."
        if errors := self.left_out.get("error_rows"):
            written += f" {errors:,} rows could not be read."
        return "\n".join([written, *self.files])


def write_report(
    inputs: Sequence[_Place],
    output: _Place,
    options: ReportOptions | None = None,
    *,
    title: str | None = None,
    mentions: _Place | None = None,
) -> ReportSummary:
    """Writes a report on files or folders of reviews, as `paote report` does.

    A fault in the input raises `DataError`, and nothing is written.

    Args:
        inputs: Files or folders of extracted reviews, or of raw ones.
        output: The file to write. Its ending, `.html`, `.csv` or `.json`, chooses the form.
        options: Which reviews to count, and how to read them.
        title: The report's title. The default is made from the products or the first input's name.
        mentions: A CSV file that also gets the rows of `mention_table`.
    """
    output, options = Path(output), options or ReportOptions()
    if not (write := WRITERS.get(output.suffix.lower())):
        raise DataError(f"the output's name must end in one of {', '.join(WRITERS)}")
    paths = files_in(map(Path, inputs))
    refuse_to_overwrite(output, *paths)
    if table := Path(mentions) if mentions else None:
        if table.suffix.lower() != ".csv" or table.resolve() == output.resolve():
            raise DataError("--mentions needs a file of its own, whose name ends in .csv")
        refuse_to_overwrite(table, *paths)
    subject = ", ".join(options.products) or Path(inputs[0]).name.split(".")[0]
    with atomic(output) as draft, atomic(table) if table else nullcontext() as rows:
        tally, files = _tally(paths, options)
        write(tally, title or f"What reviews say: {subject}", _filters(options), draft)
        if rows:
            write_mentions(tally, rows)
    return ReportSummary(output, len(tally.reviews), +tally.left_out, files)


def mention_table(inputs: Sequence[_Place], options: ReportOptions | None = None) -> pl.DataFrame:
    """Gives the rows behind a report as a polars data frame, with one row for each pair.

    Args:
        inputs: Files or folders of extracted reviews, or of raw ones.
        options: Which reviews to count, and how to read them.
    """
    tally, _ = _tally(files_in(map(Path, inputs)), options or ReportOptions())
    return pl.concat(mention_rows(tally))


def _tally(paths: Sequence[Path], options: ReportOptions) -> tuple[Tally, list[str]]:
    """Reads and filters before it extracts, so that no question comes after the slow part."""
    edits = TopicEdits.read(Path(options.topics)) if options.topics else TopicEdits()
    reviews, raw, described = read_together(paths, options.reading)
    if options.products:
        reviews = filters.of_products(reviews, options.products)
    left_out: Counter[str] = Counter()
    unread = {name.removesuffix("s"): pl.lit(None, pl.String) for name in options.without}
    reviews = countable(reviews, left_out).with_columns(**unread)
    reviews, has_mixed_scales = with_ratings(reviews, left_out)
    reviews = with_dates(reviews, options.date_order, left_out)
    if options.rating:
        reviews = filters.rated(reviews, options.rating)
    if options.since or options.until:
        reviews = filters.dated(reviews, options.since, options.until, options.date_order)
    reviews = _with_pairs(reviews, raw, options.model)
    reviews = without(reviews, reviews[SKIPPED].is_not_null(), "other_languages", left_out)
    if reviews.is_empty() and left_out["other_languages"]:
        raise DataError("no review is in a language that the model reads; train a model for theirs")
    if reviews.is_empty():
        raise DataError("there is no review")
    if options.languages:
        reviews = filters.in_languages(reviews, options.languages)
    tally = Tally.of(reviews, edits, left_out)
    tally.has_mixed_scales = has_mixed_scales
    return tally, described


def _with_pairs(
    reviews: pl.DataFrame, files: Sequence[Sequence[Review]], model: _Place | None
) -> pl.DataFrame:
    """Passes the reviews that have their pairs, and extracts those of the rest."""
    is_raw = pl.col("raw").is_not_null()
    if (raw := reviews.filter(is_raw)).is_empty():
        return reviews
    texts = (files[file][place] for file, place in raw.select("file", "raw").iter_rows())
    found = frame_of(tqdm(Extractor.load(model).stream(texts), total=len(raw), disable=None))
    return pl.concat(
        [reviews.filter(~is_raw), raw.with_columns(found.select("pairs", LANGUAGE, SKIPPED))]
    )


def _filters(options: ReportOptions) -> list[str]:
    given = {"rated": options.rating, "since": options.since, "until": options.until}
    return [
        *options.products,
        *options.languages,
        *(f"{name} {value}" for name, value in given.items() if value),
    ]
