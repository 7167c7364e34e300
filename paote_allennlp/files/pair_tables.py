"""Pairs as the rows of a table."""

import csv
import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from paote_allennlp.files.rows import RECORD_NAMES, kept_name
from paote_allennlp.records import SKIPPED, Review

PAIR_COLUMNS = ("aspect", "opinion", "polarity", "category", "request", "score")
OFFSET_COLUMNS = ("aspect_start", "aspect_end", "opinion_start", "opinion_end")
OWN_COLUMNS = ("row", *PAIR_COLUMNS, *OFFSET_COLUMNS, "context", "error")

CONTEXT = 100
# A text's own apostrophes are passed over, so that the one that we add can be told from them.
FORMULA = re.compile(r"'*\s*[=+\-@\uff1d\uff0b\uff0d\uff20]")


def pair_rows(reviews: Iterable[Review]) -> Iterator[dict[str, Any]]:
    """Yields a row for each pair, as in `pandas.DataFrame(pair_rows(reviews))`.

    Args:
        reviews: The extracted reviews. The column `row` numbers them from 1.
    """
    for number, review in enumerate(reviews, start=1):
        yield from record_rows(number, review.to_json())


def stored_rows(number: int, record: Mapping[str, Any]) -> list[dict[str, Any]]:
    """Gives a record's rows in a file: at least one, and the first holds the review's text."""
    rows = [*record_rows(number, record)] or [{**_fields(record), "row": number}]
    if "text" in record:
        # Half an emoji becomes one question mark, so that the offsets still fit.
        rows[0]["text"] = record["text"].encode(errors="replace").decode()
    return rows


def record_rows(number: int, record: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
    fields = _fields(record)
    if "text" not in record:
        yield {"row": number, "error": "line {line}: {error}".format(**record)}
    if SKIPPED in fields:
        yield {"row": number, **fields}
    for pair in record.get("pairs", ()):
        terms = {side: pair[side] or {} for side in ("aspect", "opinion")}
        offsets = {f"{s}_{end}": t.get(end) for s, t in terms.items() for end in ("start", "end")}
        places = [place for place in offsets.values() if place is not None] or [0]
        yield (
            {"row": number, **fields}
            | {name: pair.get(name) for name in PAIR_COLUMNS}
            | {"request": pair.get("request", False)}
            | {side: term.get("text") for side, term in terms.items()}
            | offsets
            | {"context": record["text"][max(0, min(places) - CONTEXT) : max(places) + CONTEXT]}
            | {"row": number}
        )


def as_text(value: Any) -> str | None:
    """Half an emoji, which UTF-8 cannot hold, is written as its escape."""
    if value is None:
        return None
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return text.encode(errors="backslashreplace").decode()


def write_csv(path: Path, columns: Sequence[str], rows: Iterable[Mapping[str, Any]]) -> None:
    """Writes for spreadsheets: a byte-order mark, and an apostrophe before a would-be formula."""
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(map(_cell, columns))
        writer.writerows([_cell(row.get(name)) for name in columns] for row in rows)


def unguarded(cell: str) -> str:
    """Takes off the apostrophe that `write_csv` puts before a would-be formula."""
    return cell.removeprefix("'") if FORMULA.match(cell) else cell


def _fields(record: Mapping[str, Any]) -> dict[str, Any]:
    """Gives a review's fields. One that has the name of a table's own column is renamed."""
    return {
        kept_name(name) if name.lower() in OWN_COLUMNS else name: value
        for name, value in record.items()
        if name not in RECORD_NAMES
    }


def _cell(value: Any) -> str | None:
    is_formula = isinstance(value, str) and FORMULA.match(value)
    return as_text(f"'{value}" if is_formula else value)
