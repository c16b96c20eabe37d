// Package sql turns the text of a statement into a typed command.
//
// [Split] cuts a script into statements, [Parse] checks one's syntax, and [Bind]
// resolves its names and types against a catalog. A query comes out as a
// [plan.Query] that does just what the text says, in the order that SQL defines:
// making it fast is the planner's job.
//
// Every clause is either given its meaning or refused by name. Each error is a
// *sqlerr.Error that points into the text as it was typed.
//
// The plan has fewer forms than the language:
//
//   - A subquery in an expression is a Single or Mark join, and may read outer columns.
//   - A view or a CTE is bound afresh wherever it is used.
//   - AVG is a sum over a count, and FILTER a CASE in the aggregate's argument.
//   - DISTINCT and UNION are aggregations, and INTERSECT and EXCEPT are joins under one.
//
// A Statement may be shared between goroutines. The package holds no reference
// to a table: the Catalog keeps those that it hands out alive.
package sql
