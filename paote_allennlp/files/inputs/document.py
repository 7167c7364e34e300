"""Finds the rows in a JSON document of any size, and holds only a few of them at a time."""

import json
import re
from collections.abc import Generator, Iterable, Iterator
from itertools import chain
from typing import Any

from paote_allennlp.errors import DataError
from paote_allennlp.files import json_text
from paote_allennlp.files.columns import flattened, role_of
from paote_allennlp.files.inputs.options import Notes, ReadOptions
from paote_allennlp.files.rows import RECORD_NAMES
from paote_allennlp.files.text_files import MAX_LINE_LENGTH, check_line

_SPACE = re.compile(r"\s*")
_CHARACTERS_AHEAD = 2**16
_MAX_STEPS_TO_LIST = 4


class Document:
    """An array is its items, an object that holds a list of reviews is those, and any other is one.

    Only the brackets around the rows are followed here. Each row is parsed as a line of JSONL is.
    """

    def __init__(
        self, source: object, pieces: Iterable[str], options: ReadOptions, notes: Notes
    ) -> None:
        self._source, self._pieces = source, iter(pieces)
        self._options, self._notes = options, notes
        self._text, self._at = "", 0
        self._held = 0  # The characters that were parsed since a row was last handed on.
        self._is_first = True
        self._list: str | None = None  # The path of the rows in the current object.

    def rows(self) -> Iterator[Any]:
        """Yields each row, or the `ValueError` that it gave."""
        while sign := self._peek():
            for row in self._items() if sign == "[" else self._object_rows():
                self._held = 0
                yield row
            self._is_first = False

    def _object_rows(self) -> Iterator[Any]:
        self._list = None
        whole = yield from self._search(())
        if self._list is not None:
            if is_review(whole, self._options) and not self._list.lower().endswith("reviews"):
                raise self._doubt("its own text")
        elif not isinstance(whole, dict) or is_review(whole, self._options):
            yield whole
        else:
            # No list names a text, so the rows are in the one list that there is, or are no list.
            is_alone = self._is_first and not self._peek()
            lists = [
                value
                for name, value in flattened(whole).items()
                if isinstance(value, list)
                and (role_of(name) == "text" or (is_alone and all(map(_is_object, value))))
            ]
            yield from lists[0] if len(lists) == 1 else [whole]

    def _search(self, path: tuple[str, ...]) -> Generator[Any, None, Any]:
        """Yields the reviews that are listed in the next value, and returns the rest of it."""
        sign = self._peek()
        if len(path) > _MAX_STEPS_TO_LIST or (path and path[-1] in RECORD_NAMES):
            return self._value()
        if sign == "{":
            members = {}
            for _ in self._members("}"):
                if not isinstance(name := self._value(), str) or not self._take(":"):
                    raise self._fault("a name in quotes and a colon are expected")
                members[name] = yield from self._search((*path, name))
            fault = next((v for v in members.values() if isinstance(v, ValueError)), None)
            return fault or members
        if sign != "[":
            return self._value()
        items, first = self._items(), []
        for item in items:
            first.append(item)
            if has_text(item, self._options):
                break
        else:
            return first
        if self._list is not None:
            raise self._doubt(repr(".".join(path)))
        self._list = ".".join(path)
        if (note := f"list {self._list!r}") not in self._notes:
            self._notes.append(note)
        yield from chain(first, items)
        return None

    def _items(self) -> Iterator[Any]:
        return (self._value() for _ in self._members("]"))

    def _members(self, closing: str) -> Iterator[None]:
        """Stops before each member of the array or object that begins here."""
        self._at += 1
        while not self._take(closing):
            yield
            if not self._take(",") and self._peek() != closing:
                raise self._fault(f"a comma or {closing} is expected")

    def _value(self) -> Any:
        self._peek()
        while True:
            try:
                value, end = json_text.DECODER.raw_decode(self._text, self._at)
            except json.JSONDecodeError as error:
                # The text in hand may end within the value, and then more of it may mend that.
                is_cut = error.msg.startswith("Unterminated") or self._is_near_end(error.pos)
                if is_cut and self._read_more():
                    continue
                self._at = error.pos
                raise self._fault(error.msg) from error
            except (RecursionError, ValueError) as error:
                raise self._fault("it is nested too deeply, or a number is too long") from error
            if not (self._is_near_end(end) and self._read_more()):
                break
        written, self._at = self._text[self._at : end], end
        self._hold(len(written))
        try:
            check_line(written)
        except ValueError as error:
            return error
        return value

    def _is_near_end(self, position: int) -> bool:
        return len(self._text) - position <= len("-Infinity")

    def _hold(self, characters: int) -> None:
        self._held += characters
        if self._held > MAX_LINE_LENGTH:
            raise DataError(f"{self._source} has an item of over {MAX_LINE_LENGTH:,} characters")

    def _take(self, sign: str) -> bool:
        is_next = self._peek() == sign
        self._at += is_next
        return is_next

    def _peek(self) -> str:
        """Passes over white space, and gives the next character, or nothing at the end."""
        while True:
            self._at = _SPACE.match(self._text, self._at).end()  # type: ignore[union-attr]
            if self._at < len(self._text) or not self._read_more():
                return self._text[self._at : self._at + 1]

    def _read_more(self) -> bool:
        """Doubles the text in hand, so that a long value is parsed only a few times over."""
        rest, more, length = self._text[self._at :], [], 0
        if len(rest) > MAX_LINE_LENGTH:
            self._hold(len(rest))
        for piece in self._pieces:
            more.append(piece)
            if (length := length + len(piece)) > max(len(rest), _CHARACTERS_AHEAD):
                break
        if more:
            self._text, self._at = "".join([rest, *more]), 0
        return bool(more)

    def _fault(self, cause: str) -> DataError:
        rest = self._text[self._at : self._at + 40]
        place = f"before {rest!r}" if rest.strip() else "at its end"
        return DataError(f"{self._source} is not valid JSON {place}: {cause}")

    def _doubt(self, other: str) -> DataError:
        return DataError(
            f"{self._source} could have its reviews in {self._list!r} or in {other}; "
            "save the right ones in a file of their own, as an array or as .jsonl"
        )


def is_review(row: Any, options: ReadOptions) -> bool:
    """Tells whether an object has a text of its own. Many an API's answer has a `message`."""
    return isinstance(row, dict) and any(
        name == "tokens" or (options.is_text(name) and name != "message" and isinstance(value, str))
        for name, value in flattened(row).items()
    )


def has_text(row: Any, options: ReadOptions) -> bool:
    """Tells whether an object has a text at any depth, other than in a list."""
    return isinstance(row, dict) and any(
        isinstance(value, str) and options.is_text(name) for name, value in flattened(row).items()
    )


def _is_object(item: Any) -> bool:
    return isinstance(item, dict | ValueError)
