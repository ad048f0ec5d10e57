"""Write four synthetic cases here, as each library saves them. Needs NumPy, pandas, pyarrow, Polars, openpyxl and XlsxWriter."""

import bz2
import lzma
import os
import shutil
import zipfile
from pathlib import Path

import numpy
import pandas
import polars
import pyarrow
import pyarrow.dataset
import pyarrow.parquet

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

plain = table.set_column(3, "site", table["site"].cast(pyarrow.string()).cast(pyarrow.binary())).replace_schema_metadata()
with pyarrow.ipc.new_stream("binary.arrow", plain.schema) as stream:
    stream.write_table(plain)
pyarrow.parquet.write_table(plain, "lz4.parquet", compression="lz4", write_statistics=False)
pyarrow.parquet.write_table(plain, "brotli.parquet", compression={"label": "brotli", "score": "gzip"}, write_statistics=False)
encodings = {"label": "DELTA_BINARY_PACKED", "score": "BYTE_STREAM_SPLIT", "site": "DELTA_BYTE_ARRAY"}
pyarrow.parquet.write_table(
    plain, "delta.parquet", compression="none", use_dictionary=False, column_encoding=encodings, data_page_version="2.0"
)
pyarrow.parquet.write_table(nested, "nested.parquet", compression="zstd", store_schema=False)
for name, method in {"bzip2.zip": zipfile.ZIP_BZIP2, "lzma.zip": zipfile.ZIP_LZMA}.items():
    with zipfile.ZipFile(name, "w", method) as archive:
        archive.writestr("cases.csv", text)

pyarrow.dataset.write_dataset(table, "hive", format="parquet", partitioning=["site"], partitioning_flavor="hive")
shutil.make_archive("hive", "zip", base_dir="hive")
shutil.rmtree("hive")

numpy.save("cases.npy", numpy.stack([label, score], axis=1).astype("float32"))
numpy.savez_compressed("cases.npz", y_true=label, y_score=score, classes=["no", "yes"], notes=numpy.array([{}] * 4))
numpy.savez("two-sets.npz", y_true=label, y_score=score, train_y=[*label, 1], train_score=[*score, 1])
numpy.savez("lists.npz", positives=score[[0, 2]], negatives=score[[1, 3, 3]])

formulas = pandas.DataFrame({"label": label, "age": [61, 35, 48, 52], "risk": [f"=B{row}/100" for row in range(2, 6)]})
for engine in ["openpyxl", "xlsxwriter"]:
    formulas.to_excel(f"{engine}.xlsx", index=False, engine=engine)
