// Package files makes tables of files, and holds what every format shares.
//
// [Reader.Open] takes files, folders and globs, on any [FileSystem], and returns
// a [storage.Table]. A [Format] says what one file holds; all else is done here.
//
// A folder stands for every file under it, in natural order (part-2 comes before
// part-10). Names that begin with a dot or an underscore are passed over. In a
// glob, ** stands for any number of folders. A folder named key=value gives the
// files under it a constant column.
//
// Columns are matched across files by name, in any letter case, and are NULL in
// files that lack them. Where types differ, the column takes one that holds both.
// A column that cannot be read fails only the queries that read it.
//
// A table stands for one version of each file: its chunk IDs change with the
// file, and reading a file that has since changed is an error.
//
// Readers, policies and tables may be shared between goroutines.
package files
