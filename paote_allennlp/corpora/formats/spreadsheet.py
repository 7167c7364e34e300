"""A table with one row for each pair: text, aspect, opinion, and optionally polarity."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from paote_allennlp.files.columns import plain_name
from paote_allennlp.files.inputs import ReadOptions, delimited, workbook
from paote_allennlp.files.rows import occurrences, parse_input
from paote_allennlp.files.text_files import errors_at_line
from paote_allennlp.records import Pair, Review, Span, distinct, polarity_named

_UNSAID = ("", "-", "null")
_ANSWERS = {
    **dict.fromkeys(("true", "yes", "y", "x", "1", "1.0"), True),
    **dict.fromkeys(("false", "no", "n", "0", "0.0", *_UNSAID), False),
}


def recognises(line: str) -> bool:
    return {"aspect", "opinion"} <= {*map(plain_name, delimited.headings(line))}


def read(path: Path) -> Iterator[Review]:
    """A row without text belongs to the review above it. One without labels says there are none."""
    container = workbook if path.suffix.lower() == ".xlsx" else delimited
    reviews: dict[tuple[Any, str], tuple[Review, dict[Pair, None]]] = {}
    key = None
    for number, row in container.rows(path, ReadOptions(keep=["aspect", "opinion"])):
        with errors_at_line(path, number):
            if isinstance(row, ValueError):
                raise row
            if (review := parse_input(row)).text.strip():
                key = review.fields.get("id"), " ".join(review.text.split())
            elif key is None:
                raise ValueError("the first row has no text")
            review, pairs = reviews.setdefault(key, (replace(review, line=number), {}))
            if pair := _pair(review.text, row):
                pairs[pair] = None
    for review, pairs in reviews.values():
        aspects, opinions = distinct(p.aspect for p in pairs), distinct(p.opinion for p in pairs)
        yield replace(review, aspects=aspects, opinions=opinions, pairs=tuple(pairs))


def _pair(text: str, row: Mapping[str, Any]) -> Pair | None:
    cells = {
        plain_name(name): str(value).strip() for name, value in row.items() if value is not None
    }
    aspect, opinion = (_term(text, side, cells) for side in ("aspect", "opinion"))
    polarity = cells.get("polarity") or cells.get("sentiment")
    if not (aspect or opinion or polarity):
        return None
    return Pair(
        aspect,
        opinion,
        polarity_named(polarity) if polarity else None,
        cells.get("category") or None,
        request=_is_request(cells.get("request", "")),
    )


def _is_request(cell: str) -> bool:
    if (answer := _ANSWERS.get(cell.lower())) is None:
        raise ValueError(f"the request {cell!r:.80} is neither true nor false")
    return answer


def _term(text: str, side: str, cells: Mapping[str, str]) -> Span | None:
    if (words := cells.get(side, "")).lower() in _UNSAID:
        return None
    found = occurrences(text, words)
    if not found:
        raise ValueError(f"the {side} {words!r:.80} is not in the text, as whole words")
    which = re.sub(r"[.,]0+$", "", cells.get(f"{side}occurrence", ""))
    if not which and len(found) == 1:
        return found[0]
    if which not in map(str, range(1, len(found) + 1)):
        raise ValueError(
            f"the {side} {words!r:.80} occurs {len(found)} times; "
            f"say which, from 1, in a column named `{side} occurrence`"
        )
    return found[int(which) - 1]
