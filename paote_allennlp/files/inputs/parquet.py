"""Parquet files."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from paote_allennlp.errors import DataError
from paote_allennlp.files.inputs.options import Notes, Numbered, Portion, ReadOptions
from paote_allennlp.files.inputs.table import check_columns, json_value

_END_OF_MICROSECONDS = len("2000-01-01T00:00:00.000000")


def rows(path: Path, options: ReadOptions, notes: Notes | None = None) -> Iterator[Numbered]:
    import pyarrow.parquet  # Here, since it would slow every command's start.

    with path.open("rb") as raw:
        try:
            file = pyarrow.parquet.ParquetFile(raw, buffer_size=2**20, pre_buffer=False)
            names = file.schema_arrow.names
            nested = (column.path for column in file.schema if column.path not in names)
            check_columns(str(path), [*dict.fromkeys([*names, *_with_parents(nested)])], options)
            portion = options.portion or Portion(1, file.metadata.num_rows)
            found = (
                dict(zip(names, values, strict=True))
                for batch in _batches(file, portion)
                for values in zip(
                    *map(_values, batch.columns, map(options.is_text, names)), strict=True
                )
            )
            yield from enumerate(found, portion.first)
        except (pyarrow.ArrowException, OSError, UnicodeError, OverflowError) as error:
            raise DataError(f"{path} is not a whole Parquet file: {error}") from error


def _batches(file: Any, portion: Portion) -> Iterator[Any]:
    """Yields the portion's rows, and opens no row group that lies outside it."""
    start, end, done = portion.first - 1, portion.first - 1 + portion.length, 0
    for group in range(file.num_row_groups):
        row, done = done, done + file.metadata.row_group(group).num_rows
        for batch in file.iter_batches(1024, [group], use_threads=False) if done > start else ():
            yield batch[max(0, start - row) : end - row]
            if (row := row + len(batch)) >= end:
                return


def _with_parents(paths: Iterator[str]) -> Iterator[str]:
    for path in paths:
        steps = path.split(".")
        yield from (".".join(steps[:end]) for end in range(2, len(steps) + 1))


def _values(column: Any, is_text: bool) -> list[Any]:
    """Gives a column's stored values, the same with or without pandas."""
    import pyarrow

    kind = column.type
    if pyarrow.types.is_string(kind) or pyarrow.types.is_integer(kind):
        return column.to_pylist()
    if pyarrow.types.is_float32(kind):  # Or 4.3 would come out as 4.300000190734863.
        column = column.cast("string").cast("double")
    values = column.cast(_in_microseconds(column.type), safe=False).to_pylist()
    if pyarrow.types.is_timestamp(kind) and kind.unit == "ns":
        return [*map(_instant, values, column.cast("int64").to_pylist())]
    return [_decoded(v, is_text) if isinstance(v, bytes) else json_value(v) for v in values]


def _in_microseconds(kind: Any) -> Any:
    """Python's own times, at any depth of a column, can hold nothing finer."""
    import pyarrow

    if pyarrow.types.is_struct(kind):
        return pyarrow.struct(field.with_type(_in_microseconds(field.type)) for field in kind)
    if pyarrow.types.is_list(kind) or pyarrow.types.is_large_list(kind):
        return pyarrow.large_list(_in_microseconds(kind.value_type))
    if getattr(kind, "unit", None) != "ns":
        return kind
    if pyarrow.types.is_timestamp(kind):
        return pyarrow.timestamp("us", kind.tz)
    return pyarrow.duration("us") if pyarrow.types.is_duration(kind) else pyarrow.time64("us")


def _instant(moment: Any, nanoseconds: int | None) -> str | None:
    if not (nanoseconds and nanoseconds > 0 and nanoseconds % 1000):
        return json_value(moment)
    written, end = moment.isoformat(timespec="microseconds"), _END_OF_MICROSECONDS
    return f"{written[:end]}{nanoseconds % 1000:03}{written[end:]}"


def _decoded(value: bytes, is_text: bool) -> str | bytes:
    """Bytes that are not UTF-8 make an error row if they are the text, and are hex elsewhere."""
    with suppress(UnicodeDecodeError):
        return value.decode()
    return value if is_text else json_value(value)
