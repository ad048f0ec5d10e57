"""Write synthetic scores in each format, as Polars and pandas save them: files.py FOLDER"""

import gzip
import sys
from pathlib import Path

import numpy
import polars


def scores(rows: int, wide: bool = False) -> polars.DataFrame:
    random = numpy.random.default_rng(rows)
    label = random.binomial(1, 0.1, rows).astype("int8")
    odds = numpy.exp(1.5 * label - 1 + random.normal(size=rows))
    columns = {"id": numpy.arange(rows), "label": label, "score": odds / (1 + odds)}
    if wide:
        columns |= {f"x{i}": numpy.round(random.normal(size=rows), 4) for i in range(20)}
        columns["note"] = numpy.full(rows, 'wrote "stop",\nand left')
    return polars.DataFrame(columns)


folder = Path(sys.argv[1])
scores(10_000_000).write_csv(folder / "plain.csv")
(folder / "plain.csv.gz").write_bytes(gzip.compress(scores(1_000_000).write_csv().encode(), 6))
scores(3_000_000).write_parquet(folder / "plain.parquet")
scores(3_000_000).write_ipc(folder / "plain.arrow")
scores(3_000_000).to_pandas().to_feather(folder / "plain.feather")
scores(3_000_000).with_columns(day=polars.col("id") // 100_000).write_parquet(folder / "days.parquet", partition_by="day")
scores(1_000_000).write_ndjson(folder / "plain.jsonl")
scores(200_000, wide=True).write_ndjson(folder / "wide.jsonl")
scores(300_000, wide=True).write_csv(folder / "wide.csv")
scores(200_000).to_pandas().to_excel(folder / "plain.xlsx", index=False)
