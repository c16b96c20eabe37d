// Package jsontext reads and writes JSON as text, without building a tree.
//
// Only [Check] judges text. The rest expect valid JSON, return views of it, and
// give some harmless answer for anything else. Nothing here keeps state, but for
// a [Cursor], which belongs to one goroutine.
package jsontext
