package planner

import (
	"reflect"
	"slices"

	"github.com/volleysql/volley/exec"
	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/exec/join"
	"github.com/volleysql/volley/rdd"
)

// sameShuffle reports whether b would only repeat the work of a, as it does
// when a view or a CTE is used twice. Stages name columns by position, so the
// two copies of a plan lower to equal ones.
func sameShuffle(a, b *rdd.ShuffleDependency) bool {
	return a.Maps == b.Maps && a.Indeterminate == b.Indeterminate && sameRDD(a.Parent, b.Parent) && reflect.DeepEqual(a.Writer, b.Writer)
}

func sameRDD(first, second rdd.RDD) bool {
	switch a := first.(type) {
	case *exec.Scan:
		b, ok := second.(*exec.Scan)
		return ok && sameScan(a, b)
	case *exec.Shuffled:
		b, ok := second.(*exec.Shuffled)
		return ok && a.Shuffle == b.Shuffle && slices.Equal(a.Splits, b.Splits)
	case *exec.Filter:
		b, ok := second.(*exec.Filter)
		return ok && sameExprs(a.Conds, b.Conds) && sameRDD(a.Input, b.Input)
	case *exec.Project:
		b, ok := second.(*exec.Project)
		return ok && sameExprs(a.Exprs, b.Exprs) && sameRDD(a.Input, b.Input)
	case *exec.Aggregate:
		b, ok := second.(*exec.Aggregate)
		return ok && sameAggregate(a, b) && sameRDD(a.Input, b.Input)
	case *exec.Sort:
		b, ok := second.(*exec.Sort)
		return ok && a.Limit == b.Limit && slices.Equal(a.Keys, b.Keys) && sameRDD(a.Input, b.Input)
	case *exec.Contenders:
		b, ok := second.(*exec.Contenders)
		return ok && a.Wanted == b.Wanted && a.First == b.First && slices.Equal(a.Keys, b.Keys) && sameRDD(a.Input, b.Input)
	case *exec.Window:
		b, ok := second.(*exec.Window)
		return ok && slices.Equal(a.PartitionBy, b.PartitionBy) && slices.Equal(a.OrderBy, b.OrderBy) &&
			reflect.DeepEqual(a.Calls, b.Calls) && sameRDD(a.Input, b.Input)
	case *exec.Leftovers:
		b, ok := second.(*exec.Leftovers)
		return ok && a.Build == b.Build && a.Marks == b.Marks && a.Parts == b.Parts && sameSpec(a.Spec, b.Spec)
	case *rdd.Union:
		b, ok := second.(*rdd.Union)
		return ok && slices.EqualFunc(a.Inputs, b.Inputs, sameRDD)
	case *exec.Join:
		b, ok := second.(*exec.Join)
		return ok && a.Build == b.Build && slices.Equal(a.Splits, b.Splits) && sameSpec(a.Spec, b.Spec) && sameRDD(a.Input, b.Input)
	}
	return false
}

func sameExpr(a, b *expr.Expr) bool { return a.Equals(b) && !isVolatile(a) }

func sameExprs(a, b []*expr.Expr) bool { return slices.EqualFunc(a, b, sameExpr) }

func sameScan(a, b *exec.Scan) bool {
	samePart := func(a, b exec.ScanPart) bool {
		return a.Range == b.Range && slices.EqualFunc(a.Pieces, b.Pieces, func(a, b exec.Piece) bool {
			return a.Chunk.ID == b.Chunk.ID && a.Start == b.Start && a.End == b.End
		})
	}
	return slices.Equal(a.Indexes, b.Indexes) && slices.Equal(a.Fields, b.Fields) && slices.Equal(a.Output, b.Output) &&
		sameExprs(a.Cheap, b.Cheap) && sameExprs(a.Costly, b.Costly) && slices.Equal(a.KeyFilters, b.KeyFilters) &&
		a.Ranged == b.Ranged && a.RangeColumn == b.RangeColumn && slices.EqualFunc(a.Parts, b.Parts, samePart)
}

func sameAggregate(a, b *exec.Aggregate) bool {
	return a.Partial == b.Partial && a.Spec.Merge == b.Spec.Merge && slices.Equal(a.Columns, b.Columns) &&
		slices.Equal(a.Spec.Keys, b.Spec.Keys) && slices.EqualFunc(a.Spec.Aggs, b.Spec.Aggs, expr.Aggregate.Equals)
}

func sameSpec(a, b join.Spec) bool {
	sameResidual := sameExprs(a.Residual, b.Residual)
	a.Residual, b.Residual = nil, nil
	return sameResidual && reflect.DeepEqual(a, b)
}
