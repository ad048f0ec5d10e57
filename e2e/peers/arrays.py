"""Time the Python package on ten million rows, beside roclab eval and scikit-learn: arrays.py FOLDER"""

import json
import statistics
import subprocess
import sys
import time
from collections.abc import Callable

import numpy
import polars
from sklearn import metrics

folder = sys.argv[1]
sys.path.insert(0, folder)
import roclab  # noqa: E402

random = numpy.random.default_rng(1)
labels = random.binomial(1, 0.1, 10_000_000)
scores = 1 / (1 + numpy.exp(1 - 1.5 * labels - random.normal(size=len(labels))))
frame = polars.DataFrame({"label": labels, "score": scores})
frame.write_csv(f"{folder}/rows.csv")
frame.write_ipc(f"{folder}/rows.arrow")
in_pandas = frame.to_pandas()


def with_sklearn() -> list[float]:
    areas = [metrics.roc_auc_score(labels, scores), metrics.average_precision_score(labels, scores)]
    losses = [metrics.brier_score_loss(labels, scores), metrics.log_loss(labels, scores)]
    return [*areas, *losses, *metrics.confusion_matrix(labels, scores > 0.5).ravel()]


def with_command(file: str) -> None:
    subprocess.run([f"{folder}/roclab/roclab", "eval", f"{folder}/{file}"], check=True, capture_output=True)


def seconds(job: Callable[[], object]) -> float:
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


(model,) = roclab.evaluate(labels, scores)["models"]
ours = [model[key] for key in ("auc", "average_precision", "brier", "log_loss")]
ours += [model["point"][cell] for cell in ("tn", "fp", "fn", "tp")]
numpy.testing.assert_allclose(ours, with_sklearn(), rtol=1e-9)

jobs: dict[str, Callable[[], object]] = {
    "arrays": lambda: roclab.evaluate(labels, scores),
    "pandas": lambda: roclab.evaluate(in_pandas),
    "polars": lambda: roclab.evaluate(frame),
    "eval-csv": lambda: with_command("rows.csv"),
    "eval-arrow": lambda: with_command("rows.arrow"),
}
rounds = [{name: seconds(job) for name, job in jobs.items()} for _ in range(7)]
medians = {name: statistics.median(times[name] for times in rounds) for name in jobs}
print(json.dumps(medians | {"sklearn": seconds(with_sklearn)}))
