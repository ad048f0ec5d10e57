"""Time Polars' reading of a file, or first write one of synthetic payments: payments.py FILE [ROWS]"""

import sys
import time

import numpy
import polars


def write(path: str, rows: int) -> None:
    random = numpy.random.default_rng(rows)
    is_fraud = random.binomial(1, 0.05, rows)
    table = polars.DataFrame({"id": numpy.arange(rows), "day": numpy.datetime64("2026-01-01") + random.integers(180, size=rows)})
    for column in range(8):
        kinds = numpy.char.add("k", numpy.arange(3 + 2 * column).astype(str))
        amounts = random.lognormal(3, 1, rows).round(2)
        table = table.hstack(
            [polars.Series(f"kind_{column}", random.choice(kinds, rows)), polars.Series(f"size_{column}", amounts)]
        )
    odds = numpy.exp(2.5 * is_fraud - 2 + random.normal(size=rows))
    table.with_columns(label=is_fraud, score=(odds / (1 + odds)).round(6)).write_csv(path)


if len(sys.argv) > 2:
    write(sys.argv[1], int(sys.argv[2]))
start = time.perf_counter()
polars.read_csv(sys.argv[1])
print(time.perf_counter() - start)
