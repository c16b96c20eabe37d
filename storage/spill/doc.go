// Package spill keeps rows on disk when memory is short.
//
// A [Writer] takes segments and chunks, and gives back ones that are read a page
// at a time. Pages are checksummed. Their file is the user's alone and has no
// name, so the system takes it back when the last reference is released or the
// process ends, however it ends. A Writer belongs to one goroutine; what it has
// written may be shared.
package spill
