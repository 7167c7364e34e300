"""Finds the reviews that several files hold, as raw reviews and their extraction do."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from paote_allennlp.records import ErrorRow, Review

_Key = tuple[bytes, *tuple[str, ...]]


@dataclass
class ReviewFile:
    """Holds the rows of one input that a report counts."""

    path: Path
    rows: list[Review | ErrorRow]
    overlap: int = 0
    """This many more of its reviews are counted from an extraction in another file."""

    @property
    def reviews(self) -> list[Review]:
        return [row for row in self.rows if isinstance(row, Review)]

    @property
    def is_extraction(self) -> bool:
        return any(review.pairs is not None for review in self.reviews)


def remove_overlaps(files: Sequence[ReviewFile]) -> None:
    """Takes out of each file the reviews that an extraction in another file holds."""
    if len(files) < 2:
        return
    raw_files = [file for file in files if not file.is_extraction]
    extractions = [file for file in files if file.is_extraction]
    extracted: Counter[_Key] = Counter()
    for file in sorted(extractions, key=lambda file: -len(file.rows)):
        if (own := Counter(map(_whole_key, file.reviews))) <= extracted:
            file.rows, file.overlap = [], own.total()
        else:
            extracted.update(own)
    for file in raw_files:
        _remove_held(file, extracted, _whole_key)
    # The extraction may have taken its id, product or date from other columns than this run does.
    texts: Counter[_Key] = Counter((key[0],) for key in extracted.elements())
    for file in raw_files:
        _remove_held(file, texts, _text_key)


def _remove_held(file: ReviewFile, held: Counter[_Key], key_of: Callable[[Review], _Key]) -> None:
    """Lets each held review stand for one of the file's, if the two sets are much the same.

    Unrelated files also share stock phrases, but not half of the smaller one's characters.
    """
    own = Counter(map(key_of, file.reviews))
    if 2 * _length((own & held).elements()) <= min(map(_length, (own.elements(), held.elements()))):
        return
    further: list[Review | ErrorRow] = []
    for review in file.reviews:  # The extraction has the error rows too.
        if held[key := key_of(review)]:
            held[key] -= 1
            file.overlap += 1
        else:
            further.append(review)
    file.rows = further


def _length(keys: Iterable[_Key]) -> int:
    return sum(len(key[0]) for key in keys)


def _text_key(review: Review) -> _Key:
    """Encodes the text as a table of pairs does, which cannot hold half an emoji."""
    return (review.text.encode(errors="replace"),)


def _whole_key(review: Review) -> _Key:
    fields = (review.fields.get(name) for name in ("id", "product", "date"))
    return _text_key(review)[0], *("" if value is None else str(value) for value in fields)
