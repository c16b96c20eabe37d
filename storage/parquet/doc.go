// Package parquet makes tables of Parquet files.
//
// [Reader.Open] takes a file, a folder or a glob, and returns a [storage.Table]
// with a chunk for each row group. Only footers are read until a column of a
// chunk is asked for. Arrow parses the footer; pages are decoded here, straight
// into a [vector.Column], with working memory from the caller's budget.
//
// # Files
//
// A folder stands for every file under it, in natural order (part-2 comes before
// part-10). Names that begin with a dot or an underscore are passed over. In a
// glob, ** stands for any number of folders. A folder named key=value gives the
// files under it a constant column.
//
// Columns are matched across files by name, in any letter case, and are NULL in
// files that lack them. Where types differ, the column takes one that holds both.
//
// # Types
//
// Every flat type but INTERVAL is read. INT96 is a DATETIME in microseconds, and
// a UUID is text. A column that cannot be read, such as a nested one, is listed
// as text and fails when it is read, so the rest of its file stays usable.
//
// # What always holds
//
// A column has exactly its row group's rows, or is an error that names the file
// and the column. A table stands for one version of each file: its chunk IDs
// change with the file, and reading a file that has since changed is an error.
//
// Summaries are what the footer claims, less what writers are known to get wrong.
// Footers leave NaN out of their bounds, so a floating-point Max is always NaN.
//
// Readers and tables may be shared between goroutines.
package parquet
