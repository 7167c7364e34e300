"""Decides, from a file's first rows, which columns hold the text and the fields."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from paote_allennlp.files.columns import (
    FIELD_NAMES,
    can_be,
    columns_of,
    flattened,
    joined_text,
    plain_name,
    role_of,
    spelling_in,
)
from paote_allennlp.files.inputs.options import ReadOptions, listed, which_text
from paote_allennlp.files.prose import holds_prose, is_wordless
from paote_allennlp.records import Section

_TITLE = re.compile(r"(review|attributes)?(title|headline|summary|subject)(label)?")
_NEVER_THE_TEXT = re.compile(r"reply|response|name|author|address|location|product")
_SHARE_OF_STRAYS = 0.1


class Layout:
    """A column is what the user named it, or else what its name says, if its values agree.

    Counts are never the text. Where two columns could be, or the named one holds only labels and
    another holds prose, the user is asked.
    """

    def __init__(self, source: object, sample: Iterable[Any], options: ReadOptions) -> None:
        self._options = options
        rows = [flattened(row) for row in sample if isinstance(row, Mapping)]
        self._values: dict[str, list[Any]] = defaultdict(list)
        for row in rows:
            for name, value in row.items():
                self._values[name] += [value] if value not in (None, "") else []
        self._unfit = self._unfit_names(rows)
        chosen = [columns_of(self._unnamed(row)) for row in rows]
        self._read = {
            role: [*dict.fromkeys(c.fields[role] for c in chosen if role in c.fields)]
            for role in FIELD_NAMES
        }
        self._read = {"text": [*dict.fromkeys(n for c in chosen for n in c.texts)], **self._read}
        for role, names in options.named.items():
            self._read[role] = [spelling_in(self._values, name) or name for name in names]
        if "text" not in options.named and any(map(options.is_text, self._values)):
            is_clear = any(columns.texts and not columns.is_ambiguous for columns in chosen)
            if not is_clear or self._has_rival():
                raise which_text(source, self._values)

    def arranged(self, row: Mapping[str, Any]) -> tuple[Mapping[str, Any], tuple[Section, ...]]:
        """Gives the row with its columns under their usual names, and the text's sections."""
        sections: tuple[Section, ...] = ()
        if self._options.named or self._unfit:
            flat = flattened(row)
            row = arranged = self._unnamed(flat)
            for role, names in self._options.named.items():
                parts = [(name, flat[own]) for name in names if (own := spelling_in(flat, name))]
                if parts and role == "text":
                    arranged[role], sections = joined_text(parts)
                elif parts:
                    arranged[role] = parts[0][1]
        # Some exports leave the text out where a buyer gave only stars.
        if self._read["text"] and "text" not in row and "tokens" not in row:
            columns = columns_of(flattened(row))
            if not columns.texts and "rating" in columns.fields:
                row = {"text": None, **row}
        return row, sections

    def notes(self) -> list[str]:
        """Says which columns are read, and which texts are not."""
        notes = [f"{role} from {listed(names)}" for role, names in self._read.items() if names]
        if self._values and not self._read["text"] and "tokens" not in self._values:
            notes.append("no text was found (name it with --text-column)")
        read = {name for names in self._read.values() for name in names}
        unread = [
            name
            for name, values in self._values.items()
            if name not in read and not all(map(is_wordless, values))
            if role_of(name) == "text" or _TITLE.fullmatch(plain_name(name))
        ]
        if unread:
            notes.append(f"{listed(unread)} left unread (repeat --text-column to read several)")
        return notes

    def _unnamed(self, row: Mapping[str, Any]) -> dict[str, Any]:
        """Leaves out the columns that are unfit, that the user named, or that these replace."""
        named = self._options.named
        taken = {spelling_in(row, name) for names in named.values() for name in names}
        return {
            name: value
            for name, value in row.items()
            if not (role := role_of(name))
            or not (role in named or name in taken or name in self._unfit)
        }

    def _unfit_names(self, rows: Sequence[Mapping[str, Any]]) -> set[str]:
        fields = {name for row in rows for name in columns_of(row).fields.values()}
        unfit = {
            name
            for name, values in self._values.items()
            if name in fields
            and sum(not can_be(name, value) for value in values) > _SHARE_OF_STRAYS * len(values)
        }
        texts = {n: v for n, v in self._values.items() if role_of(n) == "text" and n != "text"}
        worded = {name for name, values in texts.items() if not all(map(is_wordless, values))}
        # An empty column may fill further down, so it is passed over only for a better one.
        return unfit | {n for n, values in texts.items() if n not in worded and (values or worded)}

    def _has_rival(self) -> bool:
        texts = self._read["text"]
        if any(plain_name(name) == "text" or holds_prose(self._values[name]) for name in texts):
            return False
        return any(
            holds_prose(values)
            for name, values in self._values.items()
            if role_of(name) in (None, "text")
            and not (_TITLE.fullmatch(plain := plain_name(name)) or _NEVER_THE_TEXT.search(plain))
        )
