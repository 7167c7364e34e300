"""Reads MEMD-ABSA (Cai et al., 2023): a JSON array of sentences, whose quads count in words."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from paote_allennlp.files.json_text import expecting, load_array
from paote_allennlp.records import Pair, Review, Tokens, polarity_named


def recognises(line: str) -> bool:
    return '"raw_words"' in line and not line.startswith("{")


def read(path: Path) -> Iterator[Review]:
    for number, sentence in enumerate(load_array(path), start=1):
        with expecting(f"{path}, item {number}", "a MEMD sentence"):
            tokens = Tokens(sentence["raw_words"].split())
            yield tokens.review([_pair(tokens, quad) for quad in sentence["quadruples"]])


def _pair(tokens: Tokens, quad: dict[str, Any]) -> Pair:
    aspect, opinion = (
        None if term["from"] == -1 else tokens.span(term["from"], term["to"])
        for term in (quad["aspect"], quad["opinion"])
    )
    return Pair(aspect, opinion, polarity_named(quad["sentiment"]), quad["category"])
