package exec

import (
	"math/bits"

	"github.com/volleysql/volley/exec/eval"
	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/rdd"
	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/vector"
)

// Series repeats each row once for each integer of a series, which it adds as a last column.
type Series struct {
	Unary
	// Args are the first value, the bound, and the step.
	Args []*expr.Expr
	// Slices, if not zero, is how many partitions share the series of the input's only row, which has no columns.
	Slices int
}

// NumPartitions implements RDD.
func (s *Series) NumPartitions() int { return max(s.Slices, s.Input.NumPartitions()) }

// Dependencies implements RDD.
func (s *Series) Dependencies() []rdd.Dependency {
	if s.Slices > 0 {
		return nil
	}
	return s.Unary.Dependencies()
}

// Compute implements RDD.
func (s *Series) Compute(task rdd.TaskContext, part int) (rdd.BatchReader, error) {
	source := &seriesSource{slices: 1, out: task.Arena().Buffer()}
	if s.Slices == 0 {
		return generate(task, s.Input, part, s.Args, source)
	}
	source.slice, source.slices = uint64(part), uint64(s.Slices)
	return generate(task, &Values{Base: rdd.Base{RDDID: s.Input.ID()}, Len: 1}, 0, s.Args, source)
}

// source makes the values that one row generates.
type source interface {
	// start takes a row of the arguments, none of them NULL there.
	start(args []vector.Vector, row int) error
	// fill writes values from position at on, until the batch is full or the row has no more, and returns the next position.
	fill(at int) (int, error)
	result(n int) vector.Vector
}

type generator struct {
	task     rdd.TaskContext
	input    rdd.BatchReader
	program  *eval.Program
	source   source
	selector *vector.Selector
	rows     []uint32

	batch, args *vector.Batch
	row         int  // of batch
	started     bool // source has taken that row
}

func generate(task rdd.TaskContext, input rdd.RDD, part int, args []*expr.Expr, source source) (_ rdd.BatchReader, err error) {
	g := &generator{task: task, source: source, selector: vector.NewSelector(task.Arena()), rows: task.Arena().Buffer().Rows(vector.BatchSize)}
	if g.program, err = eval.CompileFlat(task.Arena(), args); err == nil {
		g.input, err = rdd.Open(task, input, part)
	}
	return g, err
}

func (g *generator) Next() (_ *vector.Batch, err error) {
	n := 0
	for n == 0 {
		if err := g.task.Yield(); err != nil {
			return nil, err
		}
		if g.batch == nil || g.row == g.batch.Len {
			if g.batch, err = g.input.Next(); g.batch == nil || err != nil {
				return nil, err
			}
			if g.args, err = g.program.Run(g.batch); err != nil {
				return nil, err
			}
			g.row = 0
		}
		if n, err = g.fill(); err != nil {
			return nil, err
		}
	}
	out := g.selector.Select(g.batch, g.rows[:n])
	out.Cols = append(out.Cols, g.source.result(n))
	return out, nil
}

func (g *generator) fill() (n int, err error) {
	for ; g.row < g.batch.Len; g.row, g.started = g.row+1, false {
		if !g.started {
			if hasNull(g.args.Cols, g.row) {
				continue
			}
			if err := g.source.start(g.args.Cols, g.row); err != nil {
				return 0, err
			}
			g.started = true
		}
		before := n
		if n, err = g.source.fill(n); err != nil {
			return 0, err
		}
		for at := before; at < n; at++ {
			g.rows[at] = uint32(g.row)
		}
		if n == vector.BatchSize {
			break
		}
	}
	return n, nil
}

func hasNull(flat []vector.Vector, row int) bool {
	for i := range flat {
		if valid := flat[i].Valid; valid != nil && !valid.Get(row) {
			return true
		}
	}
	return false
}

type seriesSource struct {
	slice, slices uint64
	next, step    int64
	left          uint64
	out           *vector.Buffer
}

func (s *seriesSource) start(args []vector.Vector, row int) error {
	first, bound, step := vector.Values[int64](&args[0])[row], vector.Values[int64](&args[1])[row], vector.Values[int64](&args[2])[row]
	var steps uint64
	switch s.left = 0; {
	case step == 0:
		return sqlerr.New(sqlerr.WrongArguments, "the step of a series cannot be zero")
	case step > 0 && first <= bound:
		steps = uint64(bound-first) / uint64(step)
	case step < 0 && first >= bound:
		steps = uint64(first-bound) / uint64(-step)
	default:
		return nil
	}
	if steps+1 == 0 {
		return sqlerr.New(sqlerr.OutOfRange, "a series cannot hold every BIGINT")
	}
	from, to := share(steps+1, s.slice, s.slices), share(steps+1, s.slice+1, s.slices)
	s.next, s.step, s.left = first+int64(from)*step, step, to-from
	return nil
}

// share returns n*part/parts, without overflow.
func share(n, part, parts uint64) uint64 {
	hi, lo := bits.Mul64(n, part)
	quotient, _ := bits.Div64(hi, lo, parts)
	return quotient
}

func (s *seriesSource) fill(at int) (int, error) {
	values := s.out.Ints(vector.BatchSize)[at:]
	values = values[:min(uint64(len(values)), s.left)]
	next, step := s.next, s.step
	for i := range values {
		values[i] = next
		next += step
	}
	s.next, s.left = next, s.left-uint64(len(values))
	return at + len(values), nil
}

func (s *seriesSource) result(n int) vector.Vector { return vector.OfUnboundedInts(s.out.Ints(n)) }
