"""What a user can say about a file that does not speak for itself."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

Numbered = tuple[int, Any]
"""A row's line, and its text, its fields, or the `ValueError` that reading it gave."""


@dataclass(frozen=True)
class ReadOptions:
    container: str | None = None
    columns: Mapping[str, str] = field(default_factory=dict)
    """The file's own names for `text`, `id`, `product`, `rating` and `date`."""
    keep: Sequence[str] = ()
    encoding: str | None = None
    sheet: str | None = None
