"""The house corpus: model-labelled reviews, stored as `corpus/README.md` describes."""

import json
import tomllib
import zlib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from more_itertools import map_reduce

from paote_allennlp.errors import DataError
from paote_allennlp.files.text_files import numbered_lines
from paote_allennlp.records import Pair, Review, Span

CORPUS = Path(__file__).with_name("corpus")
THEMES: dict[str, str] = {
    name: meaning
    for group in tomllib.loads((CORPUS / "themes.toml").read_text(encoding="utf-8")).values()
    for name, meaning in group.items()
}
TERMS: dict[str, list[str]] = tomllib.loads((CORPUS / "terms.toml").read_text(encoding="utf-8"))


def wordings(name: str) -> dict[str, list[list[str]]]:
    """Returns `problems` by theme, or `faults` by family. Each is a list of its wordings."""
    lines = (line.split(" :: ") for _, line in numbered_lines(CORPUS / f"{name}.txt"))
    return dict(map_reduce(lines, lambda line: line[0], lambda line: line[1].lower().split(" | ")))


def written(pattern: str = "**/*") -> list[Review]:
    """Returns the reviews that were written for the corpus, which are stored with their text."""
    return _reviews(f"written/{pattern}", {})


def labelled(pattern: str, raw: Mapping[str, Review]) -> list[Review]:
    """Returns the batches whose names match, joined to their texts among the `raw` reviews."""
    return _reviews(f"labels/{pattern}", raw)


def in_language(code: str, part: str, raw: Mapping[str, Review]) -> list[Review]:
    """Returns the `real`, `written` or `test` reviews of a language other than English."""
    return _reviews(f"languages/{code}/{part}", raw)


def _reviews(pattern: str, raw: Mapping[str, Review]) -> list[Review]:
    return [_review(row, row.get("text") or _raw_text(row, raw)) for row in _rows(pattern)]


def _raw_text(row: Mapping[str, Any], raw: Mapping[str, Review]) -> str:
    if row["id"] not in raw or checksum(raw[row["id"]].text) != row["crc"]:
        raise DataError(f"the raw reviews lack the text that {row['id']} was labelled on")
    return raw[row["id"]].text


def checksum(text: str) -> int:
    return zlib.crc32(text.encode())


def _rows(pattern: str) -> Iterable[dict[str, Any]]:
    paths = sorted(CORPUS.glob(f"{pattern}.jsonl"))
    return (json.loads(line) for path in paths for _, line in numbered_lines(path))


def _review(row: Mapping[str, Any], text: str) -> Review:
    pairs = (
        Pair(
            aspect and Span.of(text, *aspect),
            Span.of(text, *opinion),
            polarity,
            theme,
            request=bool(request),
        )
        for aspect, opinion, polarity, theme, *request in row["pairs"]
    )
    return Review(text, fields={"id": row["id"]}).with_pairs(pairs)
