"""Our own record, one JSON object to a line."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from paote_allennlp.data.files import located, numbered_lines
from paote_allennlp.data.records import Review
from paote_allennlp.data.rows import parse_labelled


def recognises(line: str) -> bool:
    return line.lstrip().startswith("{") and "####" not in line.rpartition('"')[2]


def read(path: Path) -> Iterator[Review]:
    for number, line in numbered_lines(path):
        with located(path, number, line):
            yield parse_labelled(loads(line))


def loads(line: str) -> Any:
    """Parses JSON. `NaN`, which pandas and Python write for a missing value, becomes null."""
    try:
        return json.loads(line, strict=False, parse_constant=lambda _: None)
    except json.JSONDecodeError as error:
        hint = "" if line.lstrip().startswith("{") else "; each line must be one JSON object"
        cause = f"{error.msg} (character {error.pos + 1}){hint}"
        raise ValueError(f"not valid JSON: {cause}") from error
    except RecursionError as error:
        raise ValueError("the JSON is nested too deeply") from error


def dumps(row: Any) -> str:
    """One line of UTF-8 JSON. Half an emoji, left by an export that cut the text, stays escaped."""
    return json.dumps(row, ensure_ascii=False).encode(errors="backslashreplace").decode() + "\n"
