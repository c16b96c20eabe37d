// Package parquettest writes Parquet files for tests, with Arrow's writer.
package parquettest
