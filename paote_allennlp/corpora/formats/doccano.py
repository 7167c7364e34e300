"""doccano's JSONL for sequence labelling with relations."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from paote_allennlp.corpora.formats import markup
from paote_allennlp.files.json_text import expecting, keys_of, loads
from paote_allennlp.files.rows import parse_input
from paote_allennlp.files.text_files import errors_at_line, numbered_lines
from paote_allennlp.records import Review

_DEFAULT_UNIT = "utf-16"
_UNIT_KEY = "paote_offsets"


def recognises(line: str) -> bool:
    keys = keys_of(line)
    return "entities" in keys and "pairs" not in keys


def read(path: Path) -> Iterator[Review]:
    """The export does not say what its offsets count. The unit is the one that puts the most marks
    on word boundaries, and UTF-16, the tool's default, in a tie."""
    rows = []
    for number, line in numbered_lines(path):
        with errors_at_line(path, number, line), expecting("", "a doccano row"):
            row = loads(line)
            marks = {
                e["id"]: markup.Mark(int(e["start_offset"]), int(e["end_offset"]), e["label"])
                for e in row["entities"]
            }
            own = {**row, "id": row["review_id"]} if "review_id" in row else row
            rows.append((number, row, parse_input(own), marks))

    def fit(unit: str) -> tuple[int, bool]:
        on_words = sum(_on_words(review.text, unit, marks) for _, _, review, marks in rows)
        return on_words, unit == _DEFAULT_UNIT

    likeliest = max(markup.UNITS, key=fit)
    for number, row, review, marks in rows:
        with errors_at_line(path, number), expecting("", "a doccano row"):
            places = markup.offsets(review.text, row.get(_UNIT_KEY, likeliest))
            placed = {key: markup.moved(mark, places) or mark for key, mark in marks.items()}
            arrows = (markup.Arrow(r["from_id"], r["to_id"], r["type"]) for r in row["relations"])
            yield markup.from_markup(review, placed, arrows)


def _on_words(text: str, unit: str, marks: dict[Any, markup.Mark]) -> int:
    places, padded = markup.offsets(text, unit), f" {text} "
    placed = filter(None, (markup.moved(mark, places) for mark in marks.values()))
    return sum(
        padded[start + 1].isalnum() > padded[start].isalnum()
        and padded[end].isalnum() > padded[end + 1].isalnum()
        for start, end, _ in placed
    )


def files(reviews: Sequence[Review]) -> dict[str, str]:
    return {"doccano.jsonl": "".join(json.dumps(_row(review)) + "\n" for review in reviews)}


def _row(review: Review) -> dict[str, Any]:
    marks, arrows = markup.marked_up(review)
    places = markup.offsets(review.text, _DEFAULT_UNIT)
    return {
        "text": review.text,
        # The tool has an id of its own.
        **{"review_id" if name == "id" else name: value for name, value in review.fields.items()},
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
