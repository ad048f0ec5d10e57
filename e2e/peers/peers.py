"""Time a peer on a file with the columns label and score: peers.py sklearn|numpy FILE

Prints the seconds and the AUC. The clock starts after the imports, and the job
is AUC, average precision and the counts at 0.5: less than roclab's report holds.
"""

import sys
from collections.abc import Callable
from time import perf_counter

Job = Callable[[str], tuple[float, ...]]


def with_sklearn() -> Job:
    import openpyxl  # noqa: F401 - so that its import is not timed
    import pandas
    from sklearn import metrics

    def job(path: str) -> tuple[float, ...]:
        read = pandas.read_excel if path.endswith(".xlsx") else pandas.read_csv
        table = read(path, usecols=["label", "score"])
        truth, scores = table.label.to_numpy(), table.score.to_numpy()
        flagged = scores > 0.5
        caught = truth[flagged].sum()
        return (
            metrics.roc_auc_score(truth, scores),
            metrics.average_precision_score(truth, scores),
            caught,
            flagged.sum() - caught,
        )

    return job


def with_numpy() -> Job:
    import numpy
    import polars

    def job(path: str) -> tuple[float, ...]:
        if path.endswith(".jsonl"):
            table = polars.scan_ndjson(path).select(["label", "score"]).collect()
        else:
            readers = {"parquet": polars.read_parquet, "arrow": polars.read_ipc, "feather": polars.read_ipc}
            read = readers.get(path.rsplit(".")[-1], polars.read_csv)
            table = read(path, columns=["label", "score"])
        is_positive, scores = table["label"].to_numpy() > 0, table["score"].to_numpy()
        positives, negatives = scores[is_positive], scores[~is_positive]
        positives.sort()
        negatives.sort()
        beaten = negatives.searchsorted(positives)
        tied = negatives.searchsorted(positives, side="right") - beaten
        true_flags = positives.size - positives.searchsorted(positives)
        return (
            (beaten.mean() + tied.mean() / 2) / negatives.size,
            numpy.mean(true_flags / (true_flags + negatives.size - beaten)),
            positives.size - positives.searchsorted(0.5, side="right"),
            negatives.size - negatives.searchsorted(0.5, side="right"),
        )

    return job


if __name__ == "__main__":
    run = {"sklearn": with_sklearn, "numpy": with_numpy}[sys.argv[1]]()
    started = perf_counter()
    auc = run(sys.argv[2])[0]
    print(perf_counter() - started, auc)
