"""JSON, with errors that name their cause."""

import json
from collections.abc import Iterator, Set
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from paote_allennlp.errors import DataError
from paote_allennlp.files.text_files import opened

DECODER = json.JSONDecoder(strict=False, parse_constant=lambda _: None)


def loads(line: str) -> Any:
    """Parses JSON. `NaN`, which pandas and Python write for a missing value, becomes null."""
    try:
        return DECODER.decode(line)
    except json.JSONDecodeError as error:
        hint = "" if line.lstrip().startswith("{") else "; each line must be one JSON object"
        cause = f"{error.msg} (character {error.pos + 1}){hint}"
        raise ValueError(f"not valid JSON: {cause}") from error
    except RecursionError as error:
        raise ValueError("the JSON is nested too deeply") from error


def dumps(row: Any) -> str:
    """Writes one line of JSON. Half an emoji, left by an export that cut a text, stays escaped."""
    return json.dumps(row, ensure_ascii=False).encode(errors="backslashreplace").decode() + "\n"


def keys_of(line: str) -> Set[str]:
    """Gives the keys of a line that is one JSON object, and none for any other line."""
    try:
        row = loads(line)
    except ValueError:
        return set()
    return row.keys() if isinstance(row, dict) else set()


def load_array(path: Path) -> list[Any]:
    with opened(path) as file, expecting(str(path), "a JSON array"):
        content = file.read()
        try:
            content.encode()
        except UnicodeError:
            raise ValueError("the file is not UTF-8 text; save it as UTF-8") from None
        return [*loads(content)]


@contextmanager
def expecting(where: str, what: str) -> Iterator[None]:
    """Turns a missing key or a wrong type in someone else's JSON into a message."""
    prefix = where and f"{where}: "
    try:
        yield
    except (LookupError, TypeError, AttributeError, OverflowError) as error:
        raise DataError(f"{prefix}this is not {what} ({error!r:.120})") from error
    except ValueError as error:
        raise DataError(f"{prefix}{error}") from error
