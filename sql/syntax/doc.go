// Package syntax turns the text of one statement into TiDB's syntax tree.
//
// TiDB's grammar lacks much of our dialect, and misreads some of it. So the
// text is cut into tokens, small rules (listed in lower.go) rewrite those into
// forms that parse, and afterwards decode.go replaces each marker that a rule
// planted with one of the nodes in nodes.go. No marker outlives Parse, and
// every position that this package gives out is in the text as it was typed.
//
// A Tree never changes once Parse returns it, and may be shared between goroutines.
package syntax
