"""Checks a batch of labels and stores it: `python -m ready_model.labelling BATCH.txt`.

`corpus/README.md` describes a batch. Its terms are strings, and are located here.
"""

import argparse
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from paote_allennlp.exits import plain_errors
from paote_allennlp.files.saving import atomic
from paote_allennlp.files.text_files import errors_at_line, numbered_lines
from paote_allennlp.records import UNSPACED, Pair, Review, Span
from ready_model.house import CORPUS, THEMES, checksum
from ready_model.raw import data_folder, foreign_reviews, raw_reviews

_MAX_WORDS = 8
_POLARITIES = {"+": "positive", "-": "negative", "=": "neutral", "?": "negative"}
_ITEM = re.compile(r"([^~]*)~([^~]+)~\s*([-+=?])(.+)")
_SENTENCE_END = re.compile(r"[.!?]\s|[\n\u3002\uff01\uff1f]|<br")
_LETTER = rf"[^\W\d_{UNSPACED}]"
# In characters of distance: the cost of going back in the text, and of using a word again.
_BACKWARDS, _REUSED = 40, 12


def located_pairs(text: str, labels: str) -> list[Pair]:
    """Reads labels such as `lid~loose~-fit|~billed me twice~-billing`, in the order of the text."""
    pairs: list[Pair] = []
    for item in filter(None, map(str.strip, labels.split("|"))):
        if not (parts := _ITEM.fullmatch(item)):
            raise ValueError(f"{item!r} is not of the form aspect~opinion~+theme")
        aspect, opinion, sign, theme = map(str.strip, parts.groups())
        if theme not in THEMES:
            raise ValueError(f"{theme!r} is not one of the themes")
        if len(opinion.split()) > _MAX_WORDS:
            raise ValueError(f"{opinion!r} has more than {_MAX_WORDS} words")
        aspects: Sequence[Span | None] = _places(text, aspect) if aspect else [None]
        options = [
            (a, o) for o in _places(text, opinion) for a in aspects if not (a and a.overlaps(o))
        ]
        if not options:
            raise ValueError(f"the aspect {aspect!r} is inside its opinion")
        sides = min(options, key=lambda both: _cost(text, both[0], both[1], pairs))
        pairs.append(Pair(*sides, _POLARITIES[sign], theme, request=sign == "?"))
    return pairs


def _places(text: str, term: str) -> list[Span]:
    """Finds a term as whole words, best in its own letter case. `good#2` is the second of them."""
    term, nth = (term[:-2], int(term[-1])) if re.search(r".#\d$", term) else (term, 0)
    words = r"\s+".join(re.sub("['\u2019]", "['\u2019]", re.escape(w)) for w in term.split())
    opens, closes = (bool(re.match(_LETTER, edge)) for edge in (term[0], term[-1]))
    pattern = f"(?<!{_LETTER})" * opens + words + f"(?!{_LETTER})" * closes
    found = [Span.of(text, *match.span()) for match in re.finditer(pattern, text, re.IGNORECASE)]
    found = found[nth - 1 : nth] if nth else [s for s in found if s.text == term] or found
    if not found:
        raise ValueError(f"{term!r} is not in the text, as whole words")
    return found


def _cost(
    text: str, aspect: Span | None, opinion: Span, earlier: Sequence[Pair]
) -> tuple[int, ...]:
    """Prefers a new pair, then one within a sentence, then near terms that follow the last pair."""
    gap = text[min(aspect.end, opinion.end) : max(aspect.start, opinion.start)] if aspect else ""
    used = [pair.opinion for pair in earlier if pair.opinion]
    is_behind = bool(used) and max(opinion.end, aspect.end if aspect else 0) <= used[-1].start
    return (
        any((pair.aspect, pair.opinion) == (aspect, opinion) for pair in earlier),
        bool(_SENTENCE_END.search(gap)),
        len(gap) + _BACKWARDS * is_behind + _REUSED * any(map(opinion.overlaps, used)),
    )


def stored_rows(batch: Path, raw: Mapping[str, Review]) -> Iterator[dict[str, Any]]:
    """A line is `ID >> labels` for a raw review, whose text is not stored, or `text >> labels`."""
    for number, line in numbered_lines(batch):
        with errors_at_line(batch, number, line):
            subject, _, labels = (part.strip() for part in line.partition(">>"))
            row: dict[str, Any]
            if subject in raw:
                text = raw[subject].text
                row = {"id": subject, "crc": checksum(text)}
            else:
                text = subject.replace("⏎", "\n")
                row = {"id": f"{batch.stem}-{number}", "text": text}
            yield row | {"pairs": [*map(_stored, located_pairs(text, labels))]}


def _stored(pair: Pair) -> list[object]:
    sides = (side and [side.start, side.end] for side in (pair.aspect, pair.opinion))
    return [*sides, pair.polarity, pair.category, *[True] * pair.request]


def store(batch: Path) -> None:
    """A batch whose name begins with a language's code, as `de_written_01` does, joins its own."""
    code, _, name = batch.stem.partition("_")
    if (language := CORPUS / "languages" / code).is_dir():
        rows = [*stored_rows(batch, foreign_reviews(data_folder()))]
        target = language / f"{name}.jsonl"
    else:
        rows = [*stored_rows(batch, raw_reviews(data_folder()))]
        folder = "written" if any("text" in row for row in rows) else "labels"
        target = CORPUS / folder / f"{batch.stem}.jsonl"
    lines = (json.dumps(row, ensure_ascii=False, separators=(",", ":")) for row in rows)
    with atomic(target) as draft:
        draft.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("batch", type=Path)
    with plain_errors():
        store(parser.parse_args().batch)
