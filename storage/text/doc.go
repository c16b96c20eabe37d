// Package text reads CSV, TSV, JSON Lines and JSON arrays into columns.
//
// Reading takes three steps. [Survey] goes through a whole file in parallel, and
// learns where its rows can be split and what every value of every column looks
// like. [Unify] turns the surveys of a table's files into a schema and parts.
// [Part.Read] decodes some columns of one part. Since no type is guessed from a
// sample, no later value can overturn one.
//
// A File is immutable, and a Part is plain data: both may be shared. The caller
// finds and opens the files, and sees that they do not change between the steps.
// Working memory comes from a budget, and is given back before a call returns.
// A large file that is compressed, or not in UTF-8, is decoded into a temporary
// file, which lasts until [DropCopies] or until newer ones push it out.
package text

//go:generate go run -C ../../tools ./textgen -out ../storage/text/marks_amd64.s -pkg text
