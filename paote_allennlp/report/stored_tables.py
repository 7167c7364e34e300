"""Reads the CSV and Parquet files of `paote extract` back into records."""

import csv
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from paote_allennlp.files.inputs.folders import start_of
from paote_allennlp.files.json_text import expecting
from paote_allennlp.files.pair_tables import OWN_COLUMNS, unguarded
from paote_allennlp.files.text_files import MAX_LINE_LENGTH

Row = Mapping[str, Any]


def is_table_of_pairs(path: Path) -> bool:
    """Tells whether a file has every column that `paote extract` gives a table."""
    if not (path.is_file() and path.suffix.lower() in (".csv", ".parquet")):
        return False
    return {name.strip('"\r\n') for name in start_of(path).split(",")} >= {*OWN_COLUMNS}


def records_in(path: Path) -> list[dict[str, Any]]:
    """Gives each review's record, as the same extraction's JSONL holds it."""
    by_review = defaultdict(list)
    with expecting(str(path), "a table from `paote extract`"):
        for row in _parquet_rows(path) if path.suffix.lower() == ".parquet" else _csv_rows(path):
            by_review[int(row["row"])].append(row)
        return [_record(number, rows) for number, rows in sorted(by_review.items())]


def _parquet_rows(path: Path) -> Iterator[Row]:
    import pyarrow.parquet  # It is imported here, since it would slow every command's start.

    with pyarrow.parquet.ParquetFile(path) as file:
        yield from (row for batch in file.iter_batches() for row in batch.to_pylist())


def _csv_rows(path: Path) -> Iterator[Row]:
    """Keeps the line ends within a cell as they are, since the offsets count them."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_LENGTH))
    with path.open(encoding="utf-8-sig", newline="") as file:
        try:
            header, *rows = csv.reader(file, strict=True)
        except csv.Error as error:
            raise ValueError(f"the table is cut short or damaged: {error}") from error
    for cells in filter(any, rows):
        if len(cells) != len(header):
            raise ValueError(f"a row has {len(cells)} cells for {len(header)} columns")
        yield {name: unguarded(cell) or None for name, cell in zip(header, cells, strict=True)}


def _record(number: int, rows: Sequence[Row]) -> dict[str, Any]:
    if error := rows[0]["error"]:
        return {"line": number, "error": error}
    pairs = [_pair(row) for row in rows if row["request"] is not None]
    texts = [row["text"] for row in rows if row.get("text")]
    if len(texts) > 1:
        raise ValueError(
            f"several reviews have the number {number}; give each table as its own file"
        )
    if pairs and not texts:
        raise ValueError(
            f"the text of review {number} is missing, so the table is filtered or from an earlier "
            "version. Report on the raw reviews, or extract them again"
        )
    fields = {name: value for name, value in rows[0].items() if name not in OWN_COLUMNS}
    return fields | {"text": "".join(texts), "pairs": pairs}


def _pair(row: Row) -> dict[str, Any]:
    return {
        "aspect": _term(row, "aspect"),
        "opinion": _term(row, "opinion"),
        "polarity": row["polarity"],
        "category": row["category"],
        "request": str(row["request"]).lower() == "true",
        "score": None if row["score"] is None else float(row["score"]),
    }


def _term(row: Row, side: str) -> dict[str, Any] | None:
    if row[f"{side}_start"] is None:
        return None
    return {"text": row[side], **{edge: float(row[f"{side}_{edge}"]) for edge in ("start", "end")}}
