"""What a user can say about a file that does not speak for itself."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from more_itertools import always_iterable

from paote_allennlp.errors import DataError
from paote_allennlp.files.columns import plain_name, role_of

Numbered = tuple[int, Any]
"""A row's line, and its text, its fields, or the `ValueError` that reading it gave."""

Notes = list[str]
"""Collects what a reader chose, such as the sheet, for the closing line."""

_NAMES_TO_LIST = 50


class Portion(NamedTuple):
    """A portion is a run of a file's lines or rows, which are numbered from 1."""

    first: int
    length: int
    offset: int = 0
    """The first line begins at this byte."""


@dataclass(frozen=True)
class ReadOptions:
    container: str | None = None
    columns: Mapping[str, str | Sequence[str]] = field(default_factory=dict)
    """The file's own names for `id`, `product`, `rating` and `date`, and one or more for `text`."""
    keep: Sequence[str] = ()
    encoding: str | None = None
    sheet: str | None = None
    portion: Portion | None = None

    @cached_property
    def named(self) -> dict[str, tuple[str, ...]]:
        return {role: tuple(always_iterable(names)) for role, names in self.columns.items()}

    @property
    def required(self) -> list[str]:
        """Every name that the user gave, which the file must therefore have."""
        return [*(name for names in self.named.values() for name in names), *self.keep]

    def is_text(self, name: str) -> bool:
        """Tells whether the user named this column for the text, or else whether it is usual."""
        if "text" in self.named:
            return plain_name(name) in map(plain_name, self.named["text"])
        return role_of(name) == "text"


def listed(names: Iterable[str]) -> str:
    return ", ".join([f"{name!r:.60}" for name in names if name][:_NAMES_TO_LIST])


def which_text(source: object, names: Iterable[str]) -> DataError:
    """Asks for the column of the text."""
    return DataError(
        f"{source} has the columns {listed(names)}. "
        "Name the one with the reviews: --text-column NAME"
    )
