"""Finds the reviews that several files hold, as raw reviews and their extraction do."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from paote_allennlp.records import ErrorRow, Review

_Key = tuple[bytes, *tuple[str, ...]]


@dataclass
class InputFile:
    """Holds the rows of one input that a report counts."""

    path: Path
    rows: list[Review | ErrorRow]
    choices: str
    """This sentence names the file, and the columns that were read."""
    overlap: int = 0
    """This many more of its reviews are counted from an extraction in another file."""

    @property
    def reviews(self) -> list[Review]:
        return [row for row in self.rows if isinstance(row, Review)]

    @property
    def is_extraction(self) -> bool:
        return any(review.pairs is not None for review in self.reviews)


def remove_overlaps(files: Sequence[InputFile]) -> None:
    """Takes out of each file the reviews that an extraction in another file holds."""
    if len(files) < 2:
        return
    raw_files = [file for file in files if not file.is_extraction]
    extractions = [file for file in files if file.is_extraction]
    extracted: Counter[_Key] = Counter()
    for file in sorted(extractions, key=lambda file: -len(file.rows)):
        if (own := Counter(map(_key, file.reviews))) <= extracted:
            file.rows, file.overlap = [], own.total()
        else:
            extracted.update(own)
    for file in raw_files:
        _remove_held(file, extracted, lambda key: key)
    # The extraction may have read other columns than this run does, and a title with the text.
    for looser in (_last_paragraph, _first_paragraph):
        held = Counter(map(looser, extracted.elements()))
        for file in raw_files:
            _remove_held(file, held, looser)


def _remove_held(file: InputFile, held: Counter[_Key], part_of: Callable[[_Key], _Key]) -> None:
    """Lets each held review stand for one of the file's, if the two sets are much the same.

    Unrelated files also share stock phrases, but not half of the smaller one's characters.
    """
    keys = [part_of(_key(review)) for review in file.reviews]
    own = Counter(keys)
    if 2 * _length((own & held).elements()) <= min(map(_length, (own.elements(), held.elements()))):
        return
    further: list[Review | ErrorRow] = []
    for review, key in zip(file.reviews, keys, strict=True):  # Error rows are held too.
        if held[key]:
            held[key] -= 1
            file.overlap += 1
        else:
            further.append(review)
    file.rows = further


def _length(keys: Iterable[_Key]) -> int:
    return sum(len(key[0]) for key in keys)


def _first_paragraph(key: _Key) -> _Key:
    return (key[0].partition(b"\n\n")[0],)


def _last_paragraph(key: _Key) -> _Key:
    return (key[0].rpartition(b"\n\n")[2],)


def _key(review: Review) -> _Key:
    """Gives the text, id, product and date. Half an emoji becomes "?", as in a table of pairs."""
    fields = (review.fields.get(name) for name in ("id", "product", "date"))
    return review.text.encode(errors="replace"), *(
        "" if value is None else str(value) for value in fields
    )
