"""Reads ASQP-PT: one JSON object of reviews by their ids, with character offsets."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from paote_allennlp.files.json_text import expecting, loads
from paote_allennlp.files.text_files import opened
from paote_allennlp.records import Pair, Review, Span, polarity_named


def recognises(line: str) -> bool:
    return bool(re.match(r'\s*\{?\s*"ex_\d+": \{', line))


def read(path: Path) -> Iterator[Review]:
    with opened(path) as file, expecting(str(path), "a JSON object of reviews"):
        reviews = loads(file.read()).items()
    for name, review in reviews:
        with expecting(f"{path}, review {name}", "an ASQP-PT review"):
            text = review["text"]
            pairs = (_pair(text, quad) for quad in review["annotations"])
            yield Review(text, fields={"id": name}).with_pairs(pairs)


def _pair(text: str, quad: dict[str, Any]) -> Pair:
    aspect, opinion = (_span(text, quad[side]) for side in ("aspect", "sentiment"))
    return Pair(aspect, opinion, polarity_named(quad["polarity"]), quad["category"])


def _span(text: str, term: dict[str, Any]) -> Span | None:
    start, end = term["location"] or (0, 0)
    return Span.of(text, start, end) if start < end else None
