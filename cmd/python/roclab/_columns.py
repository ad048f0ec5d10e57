"""Anything like a table or an array, as plain columns. No library is imported unless the data came from it."""

import array
import collections
import dataclasses
import decimal
import itertools
import math
import numbers
import sys
from collections.abc import Iterable, Iterator, Mapping, Sized
from importlib.util import find_spec
from typing import Any

from ._results import Error

_ORDER = "<" if sys.byteorder == "little" else ">"
_LONGEST_NUMBER = 10**15  # past this a whole number goes as text, so that an id stays exact


@dataclasses.dataclass
class Column:
    """Values of one of NumPy's types, width to a row. With levels, each is a place in those, or -1."""

    name: str
    type: str
    values: memoryview
    width: int = 1
    levels: list[object] | None = None
    is_score: bool = False


def named_parts(data: Any) -> Iterable[tuple[object, Any]] | None:
    """The columns of a table, or None if it is not one."""
    if hasattr(data, "get_columns"):  # Polars
        return [(series.name, series) for series in data.get_columns()]
    if hasattr(data, "column_names"):  # Arrow, and Hugging Face's datasets
        data = data.to_pandas()
    if hasattr(data, "columns") and hasattr(data, "reset_index"):  # pandas
        ids = [name for name in data.index.names if name is not None and name not in data.columns]
        return [(name, data.index.get_level_values(name)) for name in ids] + list(data.items())
    if names := getattr(getattr(data, "dtype", None), "names", None):  # NumPy's records
        return [(name, data[name]) for name in names]
    return data.items() if isinstance(data, Mapping) else None


def flatten(name: str, data: Any) -> Iterator[Column]:
    """Nested values become columns such as probs.1, as they do in a file."""
    prefix = name and name + "."
    if (parts := named_parts(data)) is not None:
        for key, values in parts:
            yield from flatten(f"{prefix}{key}", values)
        return
    if hasattr(type(data), "toarray"):  # SciPy's sparse matrices
        data = data.toarray()
    if isinstance(data, str | bytes | set) or not isinstance(data, Iterable) and not _is_array(data):
        raise Error(f"{name} must have a value for each case, as a list or an array does. It is {data!r:.40}.")
    if not isinstance(data, Sized) and not _is_array(data):
        data = list(data)
    if _is_array(data) or isinstance(data, list | tuple) and data and _is_array(data[0]):
        data = _from_library(name, data)
    if isinstance(data, Column):
        yield data
        return

    items = data if isinstance(data, list) else list(data)
    first: Any = next((item for item in items if item is not None and not _is_nan(item)), None)
    if isinstance(first, Mapping):
        rows = [item if isinstance(item, Mapping) else {} for item in items]
        keys = dict.fromkeys(itertools.chain.from_iterable(rows))
        yield from flatten(name, {key: [row.get(key) for row in rows] for key in keys})
    elif _is_row(first):
        yield from _from_rows(name, items, len(first))
    elif all(issubclass(kind, float) for kind in set(map(type, items))):
        yield Column(name, _ORDER + "f8", memoryview(array.array("d", items)))
    else:
        places: dict[object, int] = collections.defaultdict(itertools.count().__next__)
        codes = array.array("i", map(places.__getitem__, items))
        yield Column(name, _ORDER + "i4", memoryview(codes), levels=list(map(_level, places)))


def _is_array(data: object) -> bool:
    return (hasattr(data, "__array__") or hasattr(data, "__array_interface__")) and find_spec("numpy") is not None


def _is_row(item: Any) -> bool:
    return isinstance(item, list | tuple) or getattr(item, "ndim", 0) > 0


def _is_nan(item: object) -> bool:
    return isinstance(item, float) and math.isnan(item)


def _from_library(name: str, data: Any) -> Any:
    """A column where its memory can be sent as it is, and otherwise its values in a list."""
    import numpy

    if hasattr(data, "detach"):  # a tensor may have gradients, be on a GPU, or have a type that NumPy lacks
        data = data.detach().cpu()
        data = data.float() if "bfloat" in str(data.dtype) else data
    kind = str(getattr(data, "dtype", "float")).lower()
    if hasattr(data, "factorize") and kind.startswith(("category", "str", "date")) and "<" not in kind:  # pandas, unless nested
        codes, levels = data.factorize()
        return Column(name, codes.dtype.str, codes.data, levels=list(map(_level, levels.tolist())))
    if numpy.ma.is_masked(data):  # asarray would drop the mask
        return data.tolist()
    if kind.startswith(("datetime(", "timestamp")):  # or the time zone
        return data.to_list()
    try:
        values = numpy.asarray(data)
    except ValueError:  # rows of different lengths
        return list(data)
    if values.ndim not in (1, 2):
        raise Error(f"{name} has {values.ndim} dimensions. It needs a row for each case, and may have a column for each class.")
    if values.dtype.kind == "f" and "int" in kind:  # its blanks have made floats of whole numbers
        return list(data)
    if values.dtype.kind not in "fiub":
        return (values.astype(str) if values.dtype.kind in "mM" else values).tolist()
    flat = numpy.ascontiguousarray(values).reshape(-1)
    return Column(name, flat.dtype.str, flat.view("u1").data, max(values.shape[1:] + (1,)))


def _from_rows(name: str, items: list[Any], width: int) -> Iterator[Column]:
    rows = [item if _is_row(item) else [None] * width for item in items]
    if any(len(row) != width or getattr(row, "ndim", 1) > 1 for row in rows):
        yield from flatten(name, ["[…]"] * len(rows))  # such as tokens or images, and no scores
    elif _is_array(rows[0]) and isinstance(stacked := _from_library(name, rows), Column):
        yield stacked
    elif width == 1:
        yield from flatten(name, [row[0] for row in rows])
    else:
        yield from flatten(name, dict(enumerate(zip(*rows, strict=True))))


def _level(value: Any) -> object:
    if isinstance(value, str | bool | None):
        return value
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    if isinstance(value, numbers.Integral):
        return int(value) if abs(int(value)) < _LONGEST_NUMBER else str(value)
    if isinstance(value, float | decimal.Decimal) and math.isfinite(value):
        return float(value)
    return None if str(value) in ("nan", "<NA>", "NaT") else str(value)
