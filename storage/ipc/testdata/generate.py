"""Writes the fixtures into the current folder. Needs pyarrow. ipc_test.go has the same values."""

from decimal import Decimal

import pyarrow as pa

price = [Decimal("-1.25"), None, Decimal("999.99")]
words = ["a string too long to lie in its view", None, ""]
table = pa.table({
    "flag": [True, None, False],
    "i8": pa.array([-128, None, 127], pa.int8()),
    "i32": pa.array([-5, None, 7], pa.int32()),
    "i64": [-2**63, None, 2**63 - 1],
    "u64": pa.array([2**64 - 1, None, 0], pa.uint64()),
    "f16": pa.array([0x0001, None, 0xC100], pa.uint16()).view(pa.float16()),
    "f32": pa.array([0.1, None, -2], pa.float32()),
    "f64": [0.1, None, float("nan")],
    "dec": pa.array(price, pa.decimal128(5, 2)),
    "dec256": pa.array(price, pa.decimal256(30, 2)),
    "huge": pa.array(price, pa.decimal256(50, 2)),
    "day": pa.array([-1, None, 19782], pa.date32()),
    "day64": pa.array([-86400000, None, 0], pa.date64()),
    "clock": pa.array([1, None, 86399], pa.time32("s")),
    "millis": pa.array([-1, None, 1500], pa.timestamp("ms")),
    "instant": pa.array([1, None, 10**9], pa.timestamp("ns", "Asia/Tokyo")),
    "span": pa.array([90, None, -1], pa.duration("s")),
    "word": words,
    "large": pa.array(words, pa.large_string()),
    "view": pa.array(words, pa.string_view()),
    "blob": pa.array([b"ab", None, b"cd"], pa.binary(2)),
    "kind": pa.array(["x", None, "y"]).dictionary_encode(),
    "runs": pa.RunEndEncodedArray.from_arrays([2, 3], ["r", None]),
    "nothing": pa.nulls(3),
    "list": [[1, None], None, []],
    "pair": pa.array([[1.5, 2], None, [3, 4]], pa.list_(pa.float64(), 2)),
    "point": [{"x": 1, "tags": ['"']}, None, {"x": None, "tags": []}],
    "map": pa.array([[(1, b"\xff"), (2, None)], None, []], pa.map_(pa.int32(), pa.binary())),
})


def write(name, new, batches, **options):
    with new(name, batches[0].schema, options=pa.ipc.IpcWriteOptions(**options)) as out:
        for batch in batches:
            out.write_batch(batch)


write("types.arrow", pa.ipc.new_file, table.to_batches())
write("types.feather", pa.ipc.new_file, table.to_batches(2), compression="lz4")
write("types.arrows", pa.ipc.new_stream, table.to_batches(1), compression="zstd")
changing = [pa.record_batch({"kind": pa.array(kinds).dictionary_encode()}) for kinds in (["a"], ["a", "b"], ["c", "c"])]
write("dictionaries.arrows", pa.ipc.new_stream, changing, emit_dictionary_deltas=True)
write("long.arrow", pa.ipc.new_file, [pa.record_batch({"n": pa.array([i, None] * 30000)}) for i in range(5)], compression="zstd")
