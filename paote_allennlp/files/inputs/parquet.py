"""Parquet files."""

from collections.abc import Iterator
from pathlib import Path

from paote_allennlp.errors import DataError
from paote_allennlp.files.inputs.options import Numbered, ReadOptions
from paote_allennlp.files.inputs.table import check_columns, json_value


def rows(path: Path, options: ReadOptions) -> Iterator[Numbered]:
    import pyarrow.parquet  # Here, since it would slow every command's start.

    with path.open("rb") as raw:
        try:
            file = pyarrow.parquet.ParquetFile(raw, buffer_size=2**20)
            check_columns(str(path), file.schema_arrow.names, options)
            found = (row for batch in file.iter_batches(1024) for row in batch.to_pylist())
            yield from enumerate(map(json_value, found), start=1)
        except (pyarrow.ArrowException, OSError, UnicodeError) as error:
            raise DataError(f"{path} is not a whole Parquet file: {error}") from error
