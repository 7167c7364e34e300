"""Reads OpeNER as issued for SemEval-2022 Task 10: one JSON array, with character offsets."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from paote_allennlp.files.json_text import expecting, load_array
from paote_allennlp.records import Pair, Review, Span, Tokens, polarity_named


def recognises(line: str) -> bool:
    return '"sent_id"' in line and not line.startswith("{")


def read(path: Path) -> Iterator[Review]:
    for number, sentence in enumerate(load_array(path), start=1):
        with expecting(f"{path}, item {number}", "an OpeNER sentence"):
            tokens = Tokens(sentence["text"].split(" "))
            pairs = [_pair(tokens.text, opinion) for opinion in sentence["opinions"]]
            yield tokens.review(pairs, id=sentence["sent_id"])


def _pair(text: str, opinion: dict[str, Any]) -> Pair:
    aspect, expression = (_span(text, opinion[side][1]) for side in ("Target", "Polar_expression"))
    return Pair(aspect, expression, polarity_named(opinion["Polarity"]))


def _span(text: str, parts: list[str]) -> Span | None:
    """A discontinuous term becomes one span, from its first part to its last."""
    ends = [int(end) for part in parts for end in part.split(":")]
    return Span.of(text, min(ends), max(ends)) if ends else None
