"""Uses a server through PyMySQL, SQLAlchemy and pandas. The port is the argument."""

import datetime
import decimal
import os
import sys

import pandas
import pymysql
import sqlalchemy

login = dict(host="127.0.0.1", port=int(sys.argv[1]), password=os.environ["VOLLEY_PASSWORD"])
awkward = "it's \\' OR 1=1 -- \"é\"\n\\"


def expect(got, want):
    assert got == want, f"got {got!r}, want {want!r}"


with pymysql.connect(user="root", **login) as conn, conn.cursor() as cursor:
    cursor.execute("CREATE TABLE things (id INT PRIMARY KEY, note VARCHAR(50), price DECIMAL(9,2), seen DATETIME, raw BLOB)")
    rows = [
        (1, awkward, decimal.Decimal("12.50"), datetime.datetime(2024, 2, 29, 1, 2, 3, 250000), b"\x00\xff'\\"),
        (2, "plain", None, None, None),
    ]
    expect(cursor.executemany("INSERT INTO things VALUES (%s, %s, %s, %s, %s)", rows), 2)
    conn.commit()
    cursor.execute("DELETE FROM things")
    conn.rollback()
    cursor.execute("SELECT * FROM things ORDER BY id")
    expect(list(cursor), rows)
    cursor.execute("SELECT id FROM things WHERE note IN %s", ([awkward, "') OR ('1'='1"],))
    expect(list(cursor), [(1,)])
    for mode in ["", "NO_BACKSLASH_ESCAPES"]:
        cursor.execute("SET sql_mode = %s", (mode,))
        cursor.execute("SELECT %s", (awkward,))
        expect(list(cursor), [(awkward,)])
    try:
        cursor.execute("SELECT * FROM absent")
        raise AssertionError("a missing table was read")
    except pymysql.ProgrammingError as error:
        expect(error.args[0], 1146)
    cursor.execute("SELECT database()")
    (database,) = cursor.fetchone()

engine = sqlalchemy.create_engine(sqlalchemy.engine.URL.create("mysql+pymysql", username="root", database=database, **login))
frame = pandas.DataFrame({
    "id": [1, 2],
    "note": [awkward, None],
    "share": [0.25, 1e100],
    "ok": [True, False],
    "seen": pandas.to_datetime(["2024-02-29 01:02:03", None]),
})
for _ in range(2):
    frame.to_sql("frame", engine, if_exists="replace")
pandas.testing.assert_frame_equal(pandas.read_sql_table("frame", engine).drop(columns="index"), frame, check_dtype=False)

inspector = sqlalchemy.inspect(engine)
expect(sorted(inspector.get_table_names()), ["frame", "things"])
expect([column["name"] for column in inspector.get_columns("things")], ["id", "note", "price", "seen", "raw"])
expect(inspector.get_pk_constraint("things")["constrained_columns"], ["id"])
things = sqlalchemy.Table("things", sqlalchemy.MetaData(), autoload_with=engine)
expect(list(pandas.read_sql(sqlalchemy.select(things.c.id).where(things.c.note.in_([awkward, "x"])), engine)["id"]), [1])
print("ok")
