"""Prints a digest of pyarrow's values in each column of the Parquet files in a folder.

    python digest.py parquet-testing/data nested.parquet > digests.json

A digest is the SHA-256 of the column's rows as lines of JSON, as values_test.go writes them.
"""

import base64
import datetime
import hashlib
import json
import math
import pathlib
import struct
import sys
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq
from pyarrow import types


def number(value, double):
    if not math.isfinite(value):
        return '"%s"' % json.dumps(value)
    for digits in range(17):
        text = "%.*e" % (digits, value)
        if value == (float(text) if double else struct.unpack("f", struct.pack("f", float(text)))[0]):
            break
    return text if value and not 1e-7 <= abs(value) < 1e21 else format(Decimal(text), "f")


def moment(count, unit):
    seconds, nanos = divmod(count * {"s": 10**9, "ms": 10**6, "us": 10**3, "ns": 1}[unit], 10**9)
    cycles, seconds = divmod(seconds, 146097 * 86400)  # of 400 years, since Python's end in 9999
    when = datetime.datetime(1970, 1, 1) + datetime.timedelta(seconds=seconds)
    return "%04d" % (when.year + 400 * cycles) + when.isoformat(" ")[4:] + (".%09d" % nanos).rstrip(".0")


def quoted(text):
    return json.dumps(text, ensure_ascii=False)


def write(cell):
    kind = cell.type
    if not cell.is_valid:
        return "null"
    if types.is_struct(kind):
        return "{%s}" % ",".join(quoted(name) + ":" + write(value) for name, value in cell.items())
    if types.is_map(kind):
        keys = [key if key[0] == '"' else quoted(key) for key in (write(entry[0]) for entry in cell.values)]
        return "{%s}" % ",".join(key + ":" + write(entry[1]) for key, entry in zip(keys, cell.values))
    if types.is_list(kind) or types.is_large_list(kind):
        return "[%s]" % ",".join(map(write, cell.values))
    if types.is_timestamp(kind):
        return quoted(moment(cell.value, kind.unit) + ("+00:00" if kind.tz else ""))
    value = cell.as_py()
    if isinstance(value, bytes):
        return quoted(base64.b64encode(value).decode())
    if isinstance(value, float):
        return number(value, types.is_float64(kind))
    if isinstance(value, Decimal):
        return format(value, "f")
    return json.dumps(value) if isinstance(value, int) else quoted(str(value))


def digests(path):
    table = pq.ParquetFile(path, coerce_int96_timestamp_unit="us", arrow_extensions_enabled=False).read()
    return [hashlib.sha256("".join(write(cell) + "\n" for cell in column).encode()).hexdigest()[:16] for column in table.columns]


found = {}
for top in map(pathlib.Path, sys.argv[1:]):
    for path in sorted(top.rglob("*.parquet")) if top.is_dir() else [top]:
        try:
            found[str(path.relative_to(top) if top.is_dir() else path)] = digests(path)
        except pa.ArrowInvalid as refusal:
            print(path, refusal, file=sys.stderr)
print("{\n%s\n}" % ",\n".join("%s: %s" % (json.dumps(name), json.dumps(columns)) for name, columns in found.items()))
