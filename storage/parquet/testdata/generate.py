"""Writes the fixtures into the current folder. Needs pyarrow and duckdb.

fixture_test.go works out the same values from the same row numbers.
"""

import uuid
from decimal import Decimal

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq

# name: the type, and its value for a number k from -48 to 48
COLUMNS = {
    "flag": (pa.bool_(), lambda k: k > 0),
    "i8": (pa.int8(), lambda k: k),
    "i16": (pa.int16(), lambda k: k * 600),
    "i32": (pa.int32(), lambda k: k * 44_000_000),
    "i64": (pa.int64(), lambda k: k * 192_000_000_000_000_001),
    "u8": (pa.uint8(), lambda k: k + 200),
    "u16": (pa.uint16(), lambda k: k + 65_000),
    "u32": (pa.uint32(), lambda k: k + 2**31),
    "u64": (pa.uint64(), lambda k: k + 2**63),
    "f32": (pa.float32(), lambda k: k / 4),
    "f64": (pa.float64(), lambda k: k / 7),
    "dec4": (pa.decimal128(4, 2), lambda k: Decimal(f"{k * 101}e-2")),
    "dec18": (pa.decimal128(18, 3), lambda k: Decimal(f"{k * 10**16}e-3")),
    "dec25": (pa.decimal128(25, 1), lambda k: Decimal(f"{k * 10**23}e-1")),
    "dec38": (pa.decimal128(38, 10), lambda k: Decimal(f"{k * 10**36}e-10")),
    "day": (pa.date32(), lambda k: k * 1000),
    "clock": (pa.time32("ms"), lambda k: (k + 48) * 800_001),
    "millis": (pa.timestamp("ms"), lambda k: k * 1_000_000_000_001),
    "instant": (pa.timestamp("us", "UTC"), lambda k: k * 100_000_000_000_001),
    "nanos": (pa.timestamp("ns"), lambda k: k * 100_000_000_000_001_000),
    "word": (pa.string(), lambda k: "é" * abs(k) + str(k) * (k != 0)),
    "blob": (pa.binary(), lambda k: bytes([k + 128, 0, 255])),
    "fixed": (pa.binary(2), lambda k: bytes([7, k + 128])),
    "id": (pa.uuid(), lambda k: uuid.UUID(int=(k + 128) << 120 | 0xABCDEF).bytes),
}


def is_null(row):
    return row % 11 == 3 and row < 2000 or 4096 <= row < 6200 or row == 6499


def table(rows):
    keys = [None if is_null(row) else row * row % 97 - 48 for row in range(rows)]
    fields, arrays = [pa.field("row", pa.int32(), nullable=False)], [range(rows)]
    for name, (kind, value) in COLUMNS.items():
        fields.append(pa.field(name, kind))
        arrays.append([None if k is None else value(k) for k in keys])
    return pa.table(arrays, schema=pa.schema(fields))


def write(name, data, **options):
    pq.write_table(data, name + ".parquet", store_schema=False, **options)


def encodings(integers, fixed, text):
    by_name = dict.fromkeys(["row", *COLUMNS], integers)
    by_name |= dict.fromkeys(["dec25", "dec38", "fixed", "id"], fixed)
    by_name |= {"flag": "RLE", "f32": "BYTE_STREAM_SPLIT", "f64": "BYTE_STREAM_SPLIT", "word": text, "blob": text}
    return dict(column_encoding=by_name, use_dictionary=False, store_decimal_as_integer=True, data_page_version="2.0")


DELTA = encodings("DELTA_BINARY_PACKED", "DELTA_BYTE_ARRAY", "DELTA_BYTE_ARRAY")
SPLIT = encodings("BYTE_STREAM_SPLIT", "BYTE_STREAM_SPLIT", "DELTA_LENGTH_BYTE_ARRAY")
CODECS = {name: ["gzip", "brotli", "lz4", "zstd"][i % 4] for i, name in enumerate(["row", *COLUMNS])}

full, small = table(6500), table(20)
write("default", full)
write("plain", full, use_dictionary=False, compression=CODECS, row_group_size=6300, write_page_checksum=True)
write("delta", full, compression="zstd", **DELTA)
write("split", full, compression="zstd", **SPLIT)
write("fallback", full, compression="zstd", dictionary_pagesize_limit=64, write_batch_size=13)
write("int96", full.select(["millis", "instant", "nanos"]), use_deprecated_int96_timestamps=True)
write("small_dictionary", small, compression="none")
write("small_plain", small, use_dictionary=False, compression="snappy")
write("small_delta", small, compression="none", **DELTA)
write("small_split", small, compression="none", **SPLIT)
write("no_rows", table(0).select(["row", "word"]))
write("awkward", pa.table({
    "list": [[1, 2], [], None],
    "nan": [7.5, float("nan"), 7.5],
    "struct": [{"a": 1, "b": "x"}, None, {"a": 2, "b": "y"}],
    "half": pa.array([0x0001, 0xC100, 0x7C00], pa.uint16()).view(pa.float16()),
    "huge": pa.array([Decimal(1), None, Decimal(2)], pa.decimal256(50, 0)),
    "nothing": pa.nulls(3),
    "twice": [1, 2, 3],
    "TWICE": [4, 5, 6],
}))


def nested(rows):
    def gap(i, every, value):
        return None if i % every == 1 else value

    point = pa.struct([("at", pa.timestamp("ms")), ("price", pa.decimal128(5, 2)), ("tags", pa.list_(pa.string()))])
    return pa.table({
        "grid": [gap(i, 7, [gap(i + j, 5, list(range(j))) for j in range(i % 4)]) for i in range(rows)],
        "points": pa.array([[gap(i, 3, {"at": i * 1500, "price": Decimal(i % 1000) / 4, "tags": [f'"{i % 9}"\n'] * (i % 3)})] * (i % 2 + 1)
                            for i in range(rows)], pa.list_(point)),
        "by_id": pa.array([gap(i, 4, [(j, gap(i, 3, bytes([i % 256, j]))) for j in range(i % 3)]) for i in range(rows)],
                          pa.map_(pa.int32(), pa.binary())),
        "odd": [{"f": [float("nan"), float("-inf"), i / 8][i % 3], "b": gap(i, 5, i % 2 == 0), "none": None} for i in range(rows)],
    })


write("instants", pa.table({"times": pa.array([[3600 * 10**6]], pa.list_(pa.timestamp("us", "UTC")))}))
write("small_nested", nested(20), compression="none")
write("nested", nested(5000), compression="zstd", data_page_version="2.0", data_page_size=4000, write_batch_size=300)

duckdb.sql("COPY (FROM 'default.parquet') TO 'duckdb_v1.parquet'")
duckdb.sql("COPY (FROM 'default.parquet') TO 'duckdb_v2.parquet' (PARQUET_VERSION v2, COMPRESSION zstd, DICTIONARY_SIZE_LIMIT 1)")
