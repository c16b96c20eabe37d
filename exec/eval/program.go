// Package eval runs expressions over batches.
//
// It takes trees whose column IDs are positions in the input batch. A compiled
// [Program], [Predicate] or [Filter] keeps its scratch space in an arena, so it
// belongs to one goroutine, and what it returns lasts until its next call.
// A row that a filter, a CASE or an AND has ruled out never raises an error.
package eval

import (
	"strings"

	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/exec/function"
	"github.com/volleysql/volley/vector"
)

// Program computes a list of expressions, and what they have in common only once.
type Program struct {
	scope   *scope
	outputs []*node
	batch   vector.Batch
}

// Compile returns a program whose results may be in any form. A bare column
// passes through unread.
func Compile(arena *vector.Arena, exprs []*expr.Expr) (*Program, error) {
	return compile(arena, exprs, (*scope).value)
}

// CompileFlat returns a program whose results are flat, as [vector.Buffer.Flatten] defines it.
func CompileFlat(arena *vector.Arena, exprs []*expr.Expr) (*Program, error) {
	return compile(arena, exprs, (*scope).flat)
}

func compile(arena *vector.Arena, exprs []*expr.Expr, output func(*scope, *expr.Expr) *node) (*Program, error) {
	p := &Program{scope: newScope(arena), batch: vector.Batch{Cols: make([]vector.Vector, len(exprs))}}
	for _, e := range exprs {
		p.outputs = append(p.outputs, output(p.scope, e))
	}
	return p, *p.scope.err
}

// Run returns a column for each expression.
func (p *Program) Run(in *vector.Batch) (*vector.Batch, error) {
	p.scope.start(in)
	p.batch.Len = in.Len
	for i, output := range p.outputs {
		v, err := output.get()
		if err != nil {
			return nil, err
		}
		p.batch.Cols[i] = *v
	}
	return &p.batch, nil
}

// Fold returns the value of an expression that reads no column.
func Fold(e *expr.Expr) (vector.Value, error) {
	if e.Op == expr.Constant {
		return e.Value, nil
	}
	arena := vector.NewArena(nil) // one row needs only scratch buffers
	defer arena.Close()
	p, err := Compile(arena, []*expr.Expr{e})
	if err != nil {
		return vector.Value{}, err
	}
	out, err := p.Run(&vector.Batch{Len: 1})
	if err != nil {
		return vector.Value{}, err
	}
	value := out.Cols[0].Value(0)
	value.Text = strings.Clone(value.Text)
	return value, nil
}

// compute produces a vector for the current batch of a scope.
type compute func() (*vector.Vector, error)

// node is a value that is computed at most once for each batch.
type node struct {
	scope   *scope
	compute compute
	epoch   int64
	result  *vector.Vector

	flat, dense *node // other forms of the same value
}

func (n *node) get() (_ *vector.Vector, err error) {
	if n.epoch != n.scope.epoch {
		if n.result, err = n.compute(); err != nil {
			return nil, err
		}
		n.epoch = n.scope.epoch
	}
	return n.result, nil
}

// scope holds the nodes that run over the same rows, and so can be shared.
type scope struct {
	arena *vector.Arena
	batch *vector.Batch
	epoch int64
	nodes map[nodeKey]*node
	err   *error // the first that compiling met, here or in a nested scope
	// overEntries is set where the rows are a dictionary's entries already.
	overEntries bool
}

type nodeKey struct {
	op     expr.Op
	typ    vector.Type
	column expr.ColumnID
	name   string
	args   [3]*node
	source *expr.Expr // in place of the rest, for a node that is not matched by structure
	value  vector.Value
}

func newScope(arena *vector.Arena) *scope {
	return &scope{arena: arena, nodes: map[nodeKey]*node{}, err: new(error)}
}

// nested returns a scope for some of this one's rows.
func (s *scope) nested() *scope {
	return &scope{arena: s.arena, nodes: map[nodeKey]*node{}, err: s.err, overEntries: s.overEntries}
}

func (s *scope) start(batch *vector.Batch) {
	s.batch = batch
	s.epoch++
}

func (s *scope) fail(err error) {
	if *s.err == nil {
		*s.err = err
	}
}

// value returns the node for e, in whatever form is cheapest.
func (s *scope) value(e *expr.Expr) *node {
	identity := nodeKey{source: e}
	if n := s.nodes[identity]; n != nil {
		return n
	}
	key := identity
	eager := e.Op.IsArithmetic() || e.Op == expr.Cast || e.Op == expr.Call && e.Traits.Has(function.Deterministic)
	switch {
	case e.Op == expr.ColumnRef:
		key = nodeKey{op: e.Op, column: e.Column}
	case e.Op == expr.Constant && e.Type.Lane() != vector.FloatLane: // a map would take -0 for 0
		key = nodeKey{op: e.Op, typ: e.Type, value: e.Value}
	case eager && len(e.Args) <= len(key.args):
		key = nodeKey{op: e.Op, typ: e.Type, name: e.Name}
		for i, arg := range e.Args {
			key.args[i] = s.value(arg)
		}
	}
	n := s.nodes[key]
	if n == nil {
		n = &node{scope: s, compute: s.compile(e)}
	}
	s.nodes[key], s.nodes[identity] = n, n
	return n
}

func (s *scope) compile(e *expr.Expr) compute {
	if column := s.dictionaryColumn(e); column != nil {
		return s.valuePerEntry(e, column, s.compileRows(e))
	}
	return s.compileRows(e)
}

func (s *scope) compileRows(e *expr.Expr) compute {
	switch e.Op {
	case expr.ColumnRef:
		return func() (*vector.Vector, error) { return &s.batch.Cols[e.Column], nil }
	case expr.Constant:
		return s.constant(e, false)
	case expr.Add, expr.Subtract, expr.Multiply:
		return s.arithmetic(e)
	case expr.Cast, expr.TryCast, expr.Call:
		return s.call(e)
	case expr.Case:
		return s.choice(e)
	case expr.Coalesce:
		return s.coalesce(e)
	case expr.And, expr.Or:
		return s.connective(e)
	default:
		return s.truthValue(e)
	}
}

// flat returns the node for e in the form I64, I128, F64 or Views.
func (s *scope) flat(e *expr.Expr) *node {
	n := s.value(e)
	switch {
	case n.flat != nil:
	case e.Op == expr.Constant:
		n.flat = &node{scope: s, compute: s.constant(e, true)}
	default:
		n.flat = s.derive(n, (*vector.Buffer).Flatten)
	}
	return n.flat
}

// dense returns the node for e with no Rows. Unlike flat, it keeps a stored
// width or a dictionary.
func (s *scope) dense(e *expr.Expr) *node {
	n := s.value(e)
	if n.dense == nil {
		n.dense = s.derive(n, gather)
	}
	return n.dense
}

func gather(buf *vector.Buffer, v *vector.Vector) *vector.Vector {
	if v.Rows == nil {
		return v
	}
	codes := v.Codes()
	gathered := buf.Flatten(&codes)
	gathered.Dict = v.Dict
	return gathered
}

func (s *scope) derive(from *node, convert func(*vector.Buffer, *vector.Vector) *vector.Vector) *node {
	buf := s.arena.Buffer()
	return &node{scope: s, compute: func() (*vector.Vector, error) {
		v, err := from.get()
		if err != nil {
			return nil, err
		}
		return convert(buf, v), nil
	}}
}

// constant repeats a value, filling its buffer only as far as batches have needed.
func (s *scope) constant(e *expr.Expr, flat bool) compute {
	var buf *vector.Buffer
	var filled, out vector.Vector
	return func() (*vector.Vector, error) {
		n := s.batch.Len
		if n > filled.Len {
			if buf == nil {
				buf = s.arena.Buffer()
			}
			filled = *buf.Repeat(e.Type, e.Value, min(2*n, vector.BatchSize))
			if flat {
				filled = *buf.Flatten(&filled)
			}
		}
		out = filled.Slice(0, n, nil)
		return &out, nil
	}
}

func (s *scope) call(e *expr.Expr) compute {
	overload, err := resolve(e)
	if err != nil {
		s.fail(err)
		return nil
	}
	inputs, args := make([]*node, len(e.Args)), make([]*vector.Vector, len(e.Args))
	for i, arg := range e.Args {
		inputs[i] = s.flat(arg)
	}
	kernel, buf := overload.NewKernel(), s.arena.Buffer()
	return func() (_ *vector.Vector, err error) {
		for i, input := range inputs {
			if args[i], err = input.get(); err != nil {
				return nil, err
			}
		}
		return kernel(buf, args, s.batch.Len)
	}
}

func resolve(e *expr.Expr) (*function.Overload, error) {
	if e.Op != expr.Call {
		return function.ResolveCast(e.Args[0].Type, e.Type, e.Op == expr.TryCast)
	}
	args := make([]function.Arg, len(e.Args))
	for i, arg := range e.Args {
		if args[i].Type = arg.Type; arg.Op == expr.Constant {
			args[i].Constant = &arg.Value
		}
	}
	return function.Resolve(e.Name, args)
}

func getBoth(left, right *node) (a, b *vector.Vector, err error) {
	if a, err = left.get(); err == nil {
		b, err = right.get()
	}
	return a, b, err
}
