"""OpeNER as issued for SemEval-2022 Task 10: one JSON array, with character offsets."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from paote_allennlp.data.files import DataError, located, numbered_lines
from paote_allennlp.data.formats.jsonl import loads
from paote_allennlp.data.records import Pair, Review, Span, Tokens, polarity_named


def recognises(line: str) -> bool:
    return bool(re.match(r"\s*\[\s*(\{|$)", line))


def read(path: Path) -> Iterator[Review]:
    content = "\n".join(line for _, line in numbered_lines(path))
    with located(path, 1, content):
        sentences = loads(content)
    for number, sentence in enumerate(sentences, start=1):
        try:
            tokens = Tokens(sentence["text"].split(" "))
            pairs = [_pair(tokens.text, opinion) for opinion in sentence["opinions"]]
            yield tokens.review(pairs, id=sentence["sent_id"])
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise DataError(
                f"{path}, item {number}: not an OpeNER sentence ({error!r}). "
                "Records of our own go one to a line, not in an array"
            ) from error


def _pair(text: str, opinion: dict[str, Any]) -> Pair:
    aspect, expression = (_span(text, opinion[side][1]) for side in ("Target", "Polar_expression"))
    return Pair(aspect, expression, polarity_named(opinion["Polarity"]))


def _span(text: str, parts: list[str]) -> Span | None:
    """A discontinuous term becomes one span, from its first part to its last."""
    ends = [int(end) for part in parts for end in part.split(":")]
    return Span.of(text, min(ends), max(ends)) if ends else None
