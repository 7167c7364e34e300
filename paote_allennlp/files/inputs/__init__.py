"""Raw reviews, in the files that people export. Each container's module yields numbered rows."""

import logging
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from more_itertools import peekable

from paote_allennlp.errors import DataError
from paote_allennlp.files.inputs import delimited, lines, parquet, workbook
from paote_allennlp.files.inputs.options import Numbered, ReadOptions
from paote_allennlp.files.rows import column_of, parse_input, plain_name
from paote_allennlp.files.text_files import STANDARD_INPUT
from paote_allennlp.records import ErrorRow, Review

__all__ = ["CONTAINERS", "ReadOptions", "files_in", "read", "read_whole"]

logger = logging.getLogger(__name__)

CONTAINERS: dict[str, Callable[[Path, ReadOptions], Iterator[Numbered]]] = {
    "jsonl": lines.json_rows,
    "ndjson": lines.json_rows,
    "json": lines.json_rows_or_array,
    "csv": delimited.rows,
    "tsv": delimited.rows,
    "xlsx": workbook.rows,
    "parquet": parquet.rows,
    "txt": lines.text_rows,
}
_ROWS_TO_PREVIEW = 100

Parser = Callable[[Any, Collection[str]], Review]


def files_in(paths: Iterable[Path]) -> list[Path]:
    """The files themselves, and the review files at any depth of each folder, by name."""
    files = []
    for path in paths:
        if path != STANDARD_INPUT and not path.exists():
            raise DataError(f"{path} is not there")
        if not path.is_dir():
            files.append(path)
            continue
        visible = [
            file
            for file in sorted(path.rglob("*"))
            if file.is_file()
            and not any(part.startswith((".", "~$")) for part in file.relative_to(path).parts)
        ]
        if others := [file for file in visible if _ending(file) not in CONTAINERS]:
            logger.warning("Skipping %d files of other kinds, such as %s", len(others), others[0])
        if len(others) == len(visible):
            raise DataError(f"{path} holds no file that ends in {', '.join(CONTAINERS)}")
        files += [file for file in visible if _ending(file) in CONTAINERS]
    return files


def read(
    path: Path, options: ReadOptions, parse: Parser = parse_input
) -> Iterator[Review | ErrorRow]:
    """A review or an error row for each row. A file that cannot be begun raises at once."""
    container = options.container or _ending(path)
    if container not in CONTAINERS and path != STANDARD_INPUT and path.is_file():
        raise DataError(f"cannot tell what {path} holds; give --format {'|'.join(CONTAINERS)}")
    rows = peekable(CONTAINERS.get(container, lines.json_or_text_rows)(path, options))
    rows.peek(None)
    return _parsed(rows, options, parse)


def read_whole(path: Path) -> Iterator[Review]:
    """The reviews of a file in which any fault is an error."""
    for row in read(path, ReadOptions()):
        if isinstance(row, ErrorRow):
            raise DataError(f"{path}, line {row.line}: {row.error}")
        yield row


def _ending(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix.lstrip(".")


def _parsed(
    rows: Iterator[Numbered], options: ReadOptions, parse: Parser
) -> Iterator[Review | ErrorRow]:
    rows = peekable((number, _renamed(row, options)) for number, row in _to_the_fault(rows))
    has_text = any("text" in _roles(row) for _, row in rows[:_ROWS_TO_PREVIEW])
    for number, row in rows:
        try:
            if isinstance(row, ValueError):
                raise row
            # Some exports leave the text out where a buyer gave only stars.
            if has_text and "text" not in (roles := _roles(row)) and "rating" in roles:
                row = {"text": None, **row}
            yield parse(row, options.keep)
        except ValueError as error:
            yield ErrorRow(number, str(error))


def _to_the_fault(rows: Iterator[Numbered]) -> Iterator[Numbered]:
    number = 0
    try:
        for number, row in rows:
            yield number, row
    except DataError as error:
        yield number + 1, error


def _roles(row: Any) -> set[str | None]:
    return {column_of(name) for name in row} if isinstance(row, Mapping) else set()


def _renamed(row: Any, options: ReadOptions) -> Any:
    if not (options.columns and isinstance(row, Mapping)):
        return row
    named = {plain_name(name): value for name, value in row.items()}
    chosen = {role: plain_name(name) for role, name in options.columns.items()}
    rest = {name: value for name, value in row.items() if column_of(name) not in chosen}
    return rest | {role: named[name] for role, name in chosen.items() if name in named}
