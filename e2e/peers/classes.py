"""Make synthetic scores of many classes, or time scikit-learn's report on them.

    classes.py make FOLDER
    classes.py FOLDER/ten.csv
    classes.py FOLDER/thousand.npy FOLDER/truth.npy

It prints the seconds and the macro AUC. The clock starts after the imports. Only the
report on ten classes has Hand and Till's AUC; roclab's has it for both.
"""

import sys
from pathlib import Path
from time import perf_counter

import numpy
import pandas
from numpy.typing import NDArray
from sklearn import metrics


def synthetic(rows: int, classes: int, signal: float) -> tuple[NDArray, NDArray]:
    random = numpy.random.default_rng(classes)
    truth = random.integers(0, classes, rows)
    logits = random.normal(size=(rows, classes))
    logits[numpy.arange(rows), truth] += signal
    odds = numpy.exp(1.5 * logits)
    return truth, odds / odds.sum(axis=1, keepdims=True)


def make(folder: Path) -> None:
    truth, scores = synthetic(1_000_000, 10, 2.5)
    table = pandas.DataFrame(scores).add_prefix("proba_")
    table.assign(label=truth).to_csv(folder / "ten.csv", index=False)
    truth, scores = synthetic(50_000, 1000, 4.5)
    numpy.save(folder / "thousand.npy", scores.astype("float32"))
    numpy.save(folder / "truth.npy", truth)


def report(truth: NDArray, scores: NDArray, pairwise: bool) -> float:
    predicted, confidence = scores.argmax(axis=1), scores.max(axis=1)
    for metric in (
        metrics.confusion_matrix,
        metrics.classification_report,
        metrics.balanced_accuracy_score,
        metrics.matthews_corrcoef,
        metrics.cohen_kappa_score,
    ):
        metric(truth, predicted)
    metrics.accuracy_score(truth[confidence > 0.5], predicted[confidence > 0.5])
    metrics.log_loss(truth, scores)
    metrics.average_precision_score(truth, scores, average=None)
    if pairwise:
        metrics.roc_auc_score(truth, scores, multi_class="ovo")
    return metrics.roc_auc_score(truth, scores, multi_class="ovr", average=None).mean()


def report_on(files: list[str]) -> float:
    if len(files) == 2:
        return report(numpy.load(files[1]), numpy.load(files[0]), pairwise=False)
    table = pandas.read_csv(files[0])
    return report(table.pop("label").to_numpy(), table.to_numpy(), pairwise=True)


if __name__ == "__main__":
    if sys.argv[1] == "make":
        make(Path(sys.argv[2]))
    else:
        started = perf_counter()
        auc = report_on(sys.argv[1:])
        print(perf_counter() - started, auc)
