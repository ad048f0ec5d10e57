"""Write four synthetic cases here, as each library saves them. Needs NumPy, pandas, pyarrow, Polars, openpyxl and XlsxWriter."""

import bz2
import lzma
import os
import shutil
from pathlib import Path

import numpy
import pandas
import polars
import pyarrow
import pyarrow.dataset

os.chdir(Path(__file__).parent)
label, score = numpy.array([1, 0, 1, 0]), numpy.array([0.9, 0.1, 0.7654321, 0.4], dtype="float32")
late = pandas.to_datetime(["2026-03-01 23:30", "2026-03-01 09:00", "2026-03-01 12:00", "2026-03-02 00:30"])
cases = pandas.DataFrame({"label": label, "score": score, "at": late.tz_localize("America/New_York")})
cases["site"] = pandas.Categorical(["a/b", "a/b", None, "c"])

text = cases.to_csv(index=False).encode()
Path("cases.csv").write_bytes(text)
Path("cases.csv.bz2").write_bytes(bz2.compress(text, 1))
Path("cases.csv.xz").write_bytes(lzma.compress(text))
Path("cases.csv.zst").write_bytes(pyarrow.compress(text, "zstd", asbytes=True))
cases.to_parquet("cases.parquet")
cases.to_feather("cases.feather")
polars.from_pandas(cases).write_ipc("polars.arrow", compression="zstd")
table = pyarrow.Table.from_pandas(cases)
with pyarrow.ipc.new_stream("stream.arrow", table.schema) as stream:
    stream.write_table(table, max_chunksize=3)
nested = pyarrow.table({"label": label == 1, "out": [{"probs": numpy.array([1 - s, s])} for s in score]})
with pyarrow.ipc.new_file("nested.arrow", nested.schema) as file:
    file.write_table(nested)

pyarrow.dataset.write_dataset(table, "hive", format="parquet", partitioning=["site"], partitioning_flavor="hive")
shutil.make_archive("hive", "zip", base_dir="hive")
shutil.rmtree("hive")

numpy.save("cases.npy", numpy.stack([label, score], axis=1).astype("float32"))
numpy.savez_compressed("cases.npz", y_true=label, y_score=score, classes=["no", "yes"], notes=numpy.array([{}] * 4))
numpy.savez("lists.npz", positives=score[[0, 2]], negatives=score[[1, 3, 3]])

formulas = pandas.DataFrame({"label": label, "age": [61, 35, 48, 52], "risk": [f"=B{row}/100" for row in range(2, 6)]})
for engine in ["openpyxl", "xlsxwriter"]:
    formulas.to_excel(f"{engine}.xlsx", index=False, engine=engine)
