"""Answers each JSON string of SQL on standard input with its number of rows."""
import json
import pathlib
import sys

from pyspark.sql import SparkSession

folder, cores = pathlib.Path(sys.argv[1]), int(sys.argv[2])
spark = (
    SparkSession.builder.master(f"local[{cores}]")
    .config("spark.sql.shuffle.partitions", 2 * cores)
    .config("spark.driver.memory", "4g")
    .config("spark.driver.host", "127.0.0.1")
    .config("spark.driver.bindAddress", "127.0.0.1")
    .config("spark.ui.enabled", "false")
    .config("spark.ui.showConsoleProgress", "false")
    .getOrCreate()
)
spark.sparkContext.setLogLevel("ERROR")
for file in folder.glob("*.parquet"):
    spark.read.parquet(str(file)).createOrReplaceTempView(file.stem)
for line in sys.stdin:
    print(len(spark.sql(json.loads(line)).collect()), flush=True)
