"""Reads and writes doccano's JSONL for sequence labelling with relations."""

import io
import json
import math
import zlib
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

from paote_allennlp.corpora.formats import markup
from paote_allennlp.errors import DataError
from paote_allennlp.files.json_text import expecting, keys_of, loads
from paote_allennlp.files.rows import parse_input
from paote_allennlp.files.text_files import errors_at_line, numbered_lines
from paote_allennlp.records import Review

_DEFAULT_UNIT = "utf-16"
_UNIT_KEY = "paote_offsets"
_MAX_UNZIPPED_BYTES = 500_000_000


def recognises(line: str) -> bool:
    keys = keys_of(line)
    return "entities" in keys and "pairs" not in keys


def read(path: Path) -> Iterator[Review]:
    if path.suffix.lower() == ".zip":
        return _merged(path)
    return (review for _, review in _read_lines(path, numbered_lines(path)))


def _merged(path: Path) -> Iterator[Review]:
    """Joins the annotators' files, each of which also lists the rows that only others labelled."""
    chosen: dict[object, tuple[str, Review]] = {}
    for name, lines in _unzipped(path).items():
        for key, review in _read_lines(path / name, lines):
            other, earlier = chosen.setdefault(key, (name, review))
            if not any(_labels(earlier)):
                chosen[key] = name, review
            elif any(_labels(review)) and _labels(review) != _labels(earlier):
                raise DataError(
                    f"in {path}, {other} and {name} label {review.text!r:.60} differently; "
                    "settle that in doccano, or unzip the export and name one file"
                )
    return (review for _, review in chosen.values())


def _labels(review: Review) -> list[set[object]]:
    return [{*(labels or ())} for labels in (review.aspects, review.opinions, review.pairs)]


def _unzipped(path: Path) -> dict[str, list[tuple[int, str]]]:
    """Returns the numbered lines of each JSONL file in a zip file."""
    try:
        with ZipFile(path) as bundle:
            members = [m for m in bundle.infolist() if Path(m.filename).match("[!.]*.jsonl")]
            if sum(member.file_size for member in members) > _MAX_UNZIPPED_BYTES:
                raise DataError(f"{path} unzips to over the limit of {_MAX_UNZIPPED_BYTES:,} bytes")
            texts = {
                m.filename: io.TextIOWrapper(bundle.open(m), "utf-8-sig", "surrogateescape").read()
                for m in members
            }
    except (BadZipFile, EOFError, RuntimeError, zlib.error) as error:
        raise DataError(f"{path} cannot be unzipped: {error}") from error
    if not any(map(str.strip, texts.values())):
        raise DataError(f"{path} holds no JSONL rows from doccano; unzip it, and name a file")
    return {
        name: [(n, line) for n, line in enumerate(text.split("\n"), start=1) if line.strip()]
        for name, text in texts.items()
    }


def _read_lines(path: Path, lines: Iterable[tuple[int, str]]) -> Iterator[tuple[object, Review]]:
    """Gives each review with a key that is the same in every annotator's file.

    The export does not say what its offsets count. The unit is the one that puts the most marks
    on word boundaries, and UTF-16, the tool's default, in a tie.
    """
    rows = []
    for number, line in lines:
        with errors_at_line(path, number, line), expecting("", "a doccano row"):
            row = loads(line)
            marks = {
                e["id"]: markup.Mark(int(e["start_offset"]), int(e["end_offset"]), e["label"])
                for e in row["entities"]
            }
            own = {**row, "id": row["review_id"]} if "review_id" in row else row
            filled = {name: value for name, value in own.items() if value != "" or name == "text"}
            rows.append((number, row, parse_input(filled), marks))

    def fit(unit: str) -> tuple[int, bool]:
        on_words = sum(_on_words(review.text, unit, marks) for _, _, review, marks in rows)
        return on_words, unit == _DEFAULT_UNIT

    likeliest = max(markup.UNITS, key=fit)
    for number, row, review, marks in rows:
        with errors_at_line(path, number), expecting("", "a doccano row"):
            places = markup.offsets(review.text, row.get(_UNIT_KEY, likeliest))
            placed = {key: markup.moved(mark, places) or mark for key, mark in marks.items()}
            arrows = (markup.Arrow(r["from_id"], r["to_id"], r["type"]) for r in row["relations"])
            key = str(row.get("id", number)), review.text
            yield key, markup.from_markup(review, placed, arrows)


def _on_words(text: str, unit: str, marks: dict[Any, markup.Mark]) -> int:
    places, padded = markup.offsets(text, unit), f" {text} "
    placed = filter(None, (markup.moved(mark, places) for mark in marks.values()))
    return sum(
        padded[start + 1].isalnum() > padded[start].isalnum()
        and padded[end].isalnum() > padded[end + 1].isalnum()
        for start, end, _ in placed
    )


def files(reviews: Sequence[Review]) -> dict[str, str]:
    """Gives every row every field. doccano turns a gap into NaN, and then imports no row."""
    names = [*dict.fromkeys(name for review in reviews for name in review.fields)]
    return {"doccano.jsonl": "".join(json.dumps(_row(r, names)) + "\n" for r in reviews)}


def _filled(value: object) -> object:
    return "" if value is None or (isinstance(value, float) and not math.isfinite(value)) else value


def _row(review: Review, names: Sequence[str]) -> dict[str, Any]:
    marks, arrows = markup.marked_up(review)
    places = markup.offsets(review.text, _DEFAULT_UNIT)
    return {
        "text": review.text,
        # The tool has an id of its own.
        **{
            "review_id" if name == "id" else name: _filled(review.fields.get(name))
            for name in names
        },
        _UNIT_KEY: _DEFAULT_UNIT,
        "entities": [
            {
                "id": i,
                "label": label,
                "start_offset": places.index(a),
                "end_offset": places.index(b),
            }
            for i, (a, b, label) in enumerate(marks)
        ],
        "relations": [
            {"id": i, "from_id": a, "to_id": b, "type": label}
            for i, (a, b, label) in enumerate(arrows)
        ],
    }
