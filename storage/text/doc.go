// Package text reads CSV, TSV, JSON Lines and JSON arrays into columns.
//
// Inspecting a file surveys all of it in parallel, to learn where its rows can
// be split and what every value of every column looks like. Since no type is
// guessed from a sample, no later value can overturn one. A scan then decodes the
// columns that it wants from each part, splitting the part's rows once.
//
// Working memory comes from a budget, and is given back before a call returns.
// A large file that is compressed, or not in UTF-8, is decoded into a temporary
// file, which lasts until its database closes or newer ones push it out.
package text

//go:generate go run -C ../../tools ./textgen -out ../storage/text/marks_amd64.s -pkg text
