"""The data of a call, as the paths and tables that the binary is sent."""

import io
import os
from collections.abc import Iterable, Mapping
from typing import Any

from ._columns import Column, flatten, named_parts
from ._results import Error


class Inputs:
    def __init__(self, data: Any, y_score: Any, truth: Any, baseline: Any) -> None:
        self.buffers: list[memoryview] = []
        self._tables: list[dict[str, object]] = []
        self._options: dict[str, list[str]] = {}

        if y_score is not None:
            if _is_bare(baseline):
                baseline = (data, baseline)
            if isinstance(baseline, tuple) and baseline[0] is data:
                self._options["on"] = ["row"]
            data = (data, y_score)
        elif _is_bare(truth):
            _check_order(truth, data)
            self._options["on"] = ["row"]
        elif _is_bare(baseline):
            raise Error("baseline has no labels. Give it as the data are given, or as a pair.", parameter="baseline")
        self._data = self._add("Scores", data, "y_score")
        self._truth = "" if truth is None else self._add("Truth", truth, "y_true")
        if baseline is not None:
            self._options["baseline"] = [self._add("Baseline", baseline, "y_score")]

    def describe(self, query: dict[str, list[str]]) -> dict[str, object]:
        return {"data": self._data, "truth": self._truth, "tables": self._tables, "options": self._options | query}

    def _add(self, name: str, data: Any, bare_name: str) -> str:
        """Returns what the binary is to call it: its name, or a path, which is absolute."""
        if isinstance(data, str | os.PathLike):
            return os.path.abspath(os.path.expanduser(data))
        described = None
        if hasattr(data, "write_ipc") and not all(kind.is_numeric() for kind in data.dtypes):  # Polars' texts and lists
            file = io.BytesIO()
            data.write_ipc(file)
            buffers = [file.getbuffer()]
        else:
            columns = list(_columns_of(data, bare_name))
            described = [
                {"name": c.name, "type": c.type, "width": c.width, "levels": c.levels, "isScore": c.is_score} for c in columns
            ]
            buffers = [c.values for c in columns]
        numbered = [{"number": number, "size": buffer.nbytes} for number, buffer in enumerate(buffers, len(self.buffers))]
        self.buffers += [buffer.cast("B") if buffer.nbytes else buffer for buffer in buffers]
        self._tables.append({"name": name, "columns": described, "buffers": numbered})
        return name


def _is_table(data: Any) -> bool:
    is_records = isinstance(data, list) and bool(data) and isinstance(data[0], Mapping)
    return is_records or hasattr(data, "column_names") or named_parts(data) is not None


def _is_bare(data: Any) -> bool:
    """Whether it is an array or a list, which has no names for its columns and no ids for its rows."""
    return not (data is None or isinstance(data, str | os.PathLike | tuple) or _is_table(data) or hasattr(data, "label_ids"))


def _columns_of(data: Any, bare_name: str) -> Iterable[Column]:
    if hasattr(type(data), "collect"):
        raise Error("A lazy frame has no rows yet. Give its collect(), or the path of its file.")
    if _is_table(data):
        return flatten("", data)
    if hasattr(data, "label_ids"):  # Trainer.predict's. Some models add their hidden states to the logits.
        logits = data.predictions[0] if isinstance(data.predictions, tuple) else data.predictions
        labels = {} if data.label_ids is None else {"y_true": data.label_ids}
        return flatten("", labels | {"logits": logits})
    if isinstance(data, tuple) and len(data) == 2:
        labels, scores = data
        _check_order(labels, scores)
        columns = list(flatten("" if _is_table(scores) else "y_score", scores))
        are_models = _is_table(scores) and all(column.name != "label" for column in columns)  # not a pipeline's records
        for column in columns:
            column.is_score = are_models
        return [*flatten("y_true", labels), *columns]
    return flatten(bare_name, data)


def _check_order(labels: Any, scores: Any) -> None:
    """Rows are matched by position, which would be wrong for two Series of which one was sorted."""
    first: Any = getattr(labels, "index", None)
    second: Any = getattr(scores, "index", None)
    if not (hasattr(first, "equals") and hasattr(second, "equals")):
        return
    if len(first) == len(second) and not first.equals(second) and first.isin(second).all():
        raise Error(
            "The labels and the scores have one index in two orders. To match them by it, give labels.loc[scores.index]; "
            "by position, labels.to_numpy()."
        )
