package join

import (
	"slices"

	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/vector"
)

// Keep says which rows of one side a join returns on their own, apart from any pairs.
type Keep uint8

// The choices.
const (
	KeepNone Keep = iota
	KeepMatched
	KeepUnmatched
	KeepMarked // every row, with whether it has a match
)

// Spec describes a join of any kind, with either side built. It is plain data.
//
// Columns are numbered through the probe side, then the build side, then the mark.
type Spec struct {
	Probe, Build Input
	// NullsMatch says, for each key, whether NULL equals NULL.
	NullsMatch []bool
	// Residual is what a pair with equal keys must also satisfy.
	Residual []*expr.Expr
	// Pairs is set when matching pairs are returned.
	Pairs bool
	// Output lists the columns to return.
	Output []int
}

// Input describes one side of a join.
type Input struct {
	Types []vector.Type
	// Keys are positions in Types.
	Keys []int
	Keep Keep
	// Single makes it an error for a row to have two matches.
	Single bool
}

// Narrow reports whether a type's values always fit the forms I8 to I64.
func Narrow(t vector.Type) bool { return t.Lane() == vector.IntLane && !t.MayBeWide() }

// MayBeDense reports whether the join's table could be indexed by a bitmap of its keys.
func (s *Spec) MayBeDense() bool {
	return len(s.NullsMatch) == 1 && !s.NullsMatch[0] &&
		Narrow(s.Probe.Types[s.Probe.Keys[0]]) && Narrow(s.Build.Types[s.Build.Keys[0]])
}

// MayNeedOnlyKeys reports whether an exact set of the keys answers the join with
// no table, provided that no key repeats if the join returns pairs.
func (s *Spec) MayNeedOnlyKeys() bool {
	readsBuild := slices.ContainsFunc(s.Output, func(column int) bool { return column >= len(s.Probe.Types) })
	return s.MayBeDense() && len(s.Residual) == 0 && s.Build.Keep == KeepNone &&
		(!s.Pairs || !readsBuild && s.Probe.Keep == KeepNone)
}

func (s *Spec) keyChecks() []*expr.Expr {
	checks := make([]*expr.Expr, len(s.NullsMatch))
	for i, nullsMatch := range s.NullsMatch {
		probe, build := s.Probe.Keys[i], s.Build.Keys[i]
		op := expr.Equal
		if nullsMatch {
			op = expr.Same
		}
		checks[i] = expr.Predicate(op,
			expr.Column{ID: expr.ColumnID(probe), Type: s.Probe.Types[probe]}.Ref(),
			expr.Column{ID: expr.ColumnID(len(s.Probe.Types) + build), Type: s.Build.Types[build]}.Ref())
	}
	return checks
}

var errSecondMatch = sqlerr.New(sqlerr.SubqueryRows, "a subquery used as a value returned more than one row")

// output shapes a join's results.
type output struct {
	spec     *Spec
	arena    *vector.Arena
	selector *vector.Selector
	buf      *vector.Buffer
	nulls    []vector.Vector // by column, made when first needed
	batch    vector.Batch
}

func newOutput(arena *vector.Arena, spec *Spec) *output {
	return &output{spec: spec, arena: arena, selector: vector.NewSelector(arena), buf: arena.Buffer()}
}

// project picks the output from cols, which begin at column first. Other columns are NULL, or the mark.
func (o *output) project(in *vector.Batch, first int, mark *vector.Vector) *vector.Batch {
	o.batch.Len, o.batch.Cols = in.Len, o.batch.Cols[:0]
	markColumn := len(o.spec.Probe.Types) + len(o.spec.Build.Types)
	for _, column := range o.spec.Output {
		switch {
		case column == markColumn:
			o.batch.Cols = append(o.batch.Cols, *mark)
		case column >= first && column-first < len(in.Cols):
			o.batch.Cols = append(o.batch.Cols, in.Cols[column-first])
		default:
			o.batch.Cols = append(o.batch.Cols, o.null(column).Slice(0, in.Len, nil))
		}
	}
	return &o.batch
}

func (o *output) null(column int) *vector.Vector {
	if o.nulls == nil {
		o.nulls = make([]vector.Vector, len(o.spec.Probe.Types)+len(o.spec.Build.Types))
	}
	if o.nulls[column].Len == 0 {
		t := slices.Concat(o.spec.Probe.Types, o.spec.Build.Types)[column]
		o.nulls[column] = *o.arena.Buffer().Repeat(t, vector.NullValue, vector.BatchSize)
	}
	return &o.nulls[column]
}

// alone returns the rows of one side that keep asks for, or nil if there are none.
func (o *output) alone(in *vector.Batch, first int, keep Keep, matched vector.Bitmap) *vector.Batch {
	wanted := o.buf.Mask.Full(in.Len)
	switch keep {
	case KeepNone:
		return nil
	case KeepMarked:
		o.buf.Vector = o.buf.Booleans(matched, in.Len)
		return o.project(in, first, &o.buf.Vector)
	case KeepMatched:
		wanted.And(matched)
	case KeepUnmatched:
		wanted.AndNot(matched)
	}
	switch rows := wanted.Rows(o.buf.Rows(vector.BatchSize)); len(rows) {
	case 0:
		return nil
	case in.Len:
		return o.project(in, first, nil)
	default:
		return o.project(o.selector.Select(in, rows), first, nil)
	}
}
