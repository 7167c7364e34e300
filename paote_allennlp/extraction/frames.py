"""Takes data frames, their columns and their missing values as plain rows."""

import math
import sys
from collections.abc import Iterable, Mapping
from datetime import date
from numbers import Real
from typing import Any

import numpy as np


def plain_rows(given: Any) -> Iterable[Any]:
    """Returns the texts or records in what a caller gave, with `None` for each missing value."""
    return (
        {name: _plain(cell) for name, cell in row.items()}
        if isinstance(row, Mapping)
        else _plain(row)
        for row in _rows(given)
    )


def _rows(given: Any) -> Iterable[Any]:
    if pandas := sys.modules.get("pandas"):
        if isinstance(given, pandas.DataFrame):
            return given.to_dict("records")
        if isinstance(given, pandas.Series):
            return [given.to_dict()] if "text" in given.index else given
    if hasattr(given, "__arrow_c_stream__"):  # Arrow, Polars and DuckDB all offer this.
        import pyarrow

        return pyarrow.chunked_array(given).to_pylist()
    if hasattr(given, "columns"):
        raise ValueError("this kind of data frame cannot be read; give its rows, or a pandas frame")
    return [given] if isinstance(given, str | Mapping) or _plain(given) is None else given


def _plain(value: Any) -> Any:
    pandas = sys.modules.get("pandas")
    if pandas and (value is pandas.NA or value is pandas.NaT):
        return None
    if isinstance(value, Real) and not isinstance(value, int) and math.isnan(value):
        return None
    if isinstance(value, date):
        return value.isoformat()
    return value.tolist() if isinstance(value, np.ndarray | np.number) else value
