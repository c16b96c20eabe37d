// Package parquet reads Parquet files, as a [files.Format].
//
// Each row group is a part. Only the footer is read until a column is asked for.
// Arrow parses the footer; pages are decoded here, straight into a
// [vector.Column], with working memory from the caller's budget. When only some
// rows are needed, pages without any are not decompressed, and only the needed
// values are looked up and copied.
//
// # Types
//
// Lists, maps and structs are JSON. INT96 is a DATETIME in microseconds, a UUID
// is text, and an annotation that is not known leaves the physical type. A column
// that cannot be read, such as a decimal of more than 38 digits, is listed as text
// and fails when it is read, so the rest of its file stays usable.
//
// # What always holds
//
// A column has exactly its row group's rows, or is an error that names the file
// and the column.
//
// Summaries are what the footer claims, less what writers are known to get wrong.
// Footers leave NaN out of their bounds, so a floating-point Max is always NaN.
package parquet
