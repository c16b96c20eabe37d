package exec

import (
	"fmt"
	"strconv"

	"github.com/volleysql/volley/exec/join"
	"github.com/volleysql/volley/rdd"
	"github.com/volleysql/volley/vector"
)

// Keys names the set of values in one column of a shuffle.
type Keys struct {
	Shuffle *rdd.ShuffleDependency
	Column  int
	// Narrow and ProbeRows are as for [join.NewKeySet].
	Narrow    bool
	ProbeRows int64
}

// filledSet returns the executor's one copy of the set.
func (k *Keys) filledSet(task rdd.TaskContext) (*join.KeySet, error) {
	set, err := k.set(task)
	if err != nil {
		return nil, err
	}
	return set, set.Fill(task.Yield)
}

func (k *Keys) set(task rdd.TaskContext) (*join.KeySet, error) {
	name := "keys " + strconv.Itoa(k.Column) + " " + strconv.FormatBool(k.Narrow)
	state, err := task.Shared(k.Shuffle, name, func() (rdd.SharedState, error) {
		side, err := readSide(task, k.Shuffle, k.Shuffle.All())
		if err != nil {
			return nil, err
		}
		return join.NewKeySet(task.Arena().Budget(), side, k.Column, k.Narrow, k.ProbeRows)
	})
	set, _ := state.(*join.KeySet)
	return set, err
}

func readSide(task rdd.TaskContext, shuffle *rdd.ShuffleDependency, split rdd.Split) (vector.Spans, error) {
	blocks, err := task.ReadShuffle(shuffle, split)
	return vector.SpansOf(blocks, split.FirstBucket, split.EndBucket), err
}

// Join streams its input past a table that is built on a shuffle.
type Join struct {
	Unary
	Spec  join.Spec
	Build *rdd.ShuffleDependency
	// Splits says what each partition builds on; its input is then a [Shuffled]. Nil is
	// a broadcast: the tasks of an executor build one table of the whole shuffle together.
	Splits []rdd.Split
	// Dense, if set, is the set of the one key of a broadcast, which may spare it a hash table.
	Dense *Keys
	// ExportsMarks is set when no one task sees every probe row. The build rows that
	// the spec keeps are then left to [Leftovers], and the join has to end its stage.
	ExportsMarks bool
}

// Dependencies implements RDD.
func (j *Join) Dependencies() []rdd.Dependency {
	return []rdd.Dependency{rdd.Narrow{Parent: j.Input}, rdd.ShuffleRead{Shuffle: j.Build, Splits: j.Splits}}
}

// Compute implements RDD.
func (j *Join) Compute(task rdd.TaskContext, part int) (_ rdd.BatchReader, err error) {
	r := &joinReader{Join: j, task: task, arena: task.Arena()}
	if j.Splits != nil {
		return r.inPieces(part)
	}
	if err := r.broadcast(); err != nil {
		return nil, err
	}
	r.input, err = rdd.Open(task, j.Input, part)
	return r, err
}

type joinReader struct {
	*Join
	task      rdd.TaskContext
	arena     *vector.Arena
	input     rdd.BatchReader
	table     *join.Table
	prober    *join.Prober
	leftovers *join.Leftovers
}

func (r *joinReader) broadcast() (err error) {
	var set *join.KeySet
	switch {
	case r.Dense == nil:
	case !r.Spec.MayNeedOnlyKeys():
		set, err = r.Dense.set(r.task)
	default:
		if set, err = r.Dense.filledSet(r.task); err == nil {
			r.prober = join.NewKeyProber(r.arena, &r.Spec, set)
		}
	}
	if r.prober != nil || err != nil {
		return err
	}
	state, err := r.task.Shared(r.Build, fmt.Sprint("table ", r.Spec.Build.Keys, r.Dense != nil), func() (rdd.SharedState, error) {
		side, err := readSide(r.task, r.Build, r.Build.All())
		if err != nil {
			return nil, err
		}
		return join.NewTable(r.arena.Budget(), side, &r.Spec.Build)
	})
	if r.table, _ = state.(*join.Table); err != nil {
		return err
	}
	return r.build(set)
}

func (r *joinReader) build(set *join.KeySet) (err error) {
	if err := r.table.Build(set, r.task.Yield); err != nil {
		return err
	}
	r.prober, err = join.NewProber(r.arena, &r.Spec, r.table, r.task.Yield)
	return err
}

// inPieces builds on as much of a split as fits, streams the input past that,
// and starts again with the rest. So no key is too common, and no side too large.
func (r *joinReader) inPieces(part int) (rdd.BatchReader, error) {
	side, err := readSide(r.task, r.Build, r.Splits[part])
	if err != nil {
		return nil, err
	}
	if r.input, err = rdd.Open(r.task, r.Input, part); err != nil {
		return nil, err
	}
	budget, rows := r.arena.Budget(), side.Rows()
	pieces := min(int(join.Cost(float64(rows), float64(side.Bytes()))/float64(max(budget.TaskShare(), 1)))+1, rows/vector.BatchSize+1)
	shuffled, _ := rdd.Unwrap(r.input).(*shuffleReader)
	earlier, built := join.NewMatches(r.arena), 0
	r.arena = vector.NewArena(budget)
	closePiece := func() {
		if r.table != nil {
			r.table.Close()
		}
		r.arena.Close()
		r.table, r.prober, r.leftovers = nil, nil, nil
	}
	r.task.Defer(closePiece)
	return rdd.ReaderFunc(func() (_ *vector.Batch, err error) {
		for {
			if r.prober != nil {
				if batch, err := r.Next(); batch != nil || err != nil {
					return batch, err
				}
			}
			if closePiece(); built == pieces {
				return nil, nil
			}
			if r.table, err = join.NewTable(budget, side.Slice(rows*built/pieces, rows*(built+1)/pieces), &r.Spec.Build); err != nil {
				return nil, err
			}
			if err := r.build(nil); err != nil {
				return nil, err
			}
			shuffled.rewind()
			if built++; pieces > 1 {
				r.prober.Earlier = earlier
				earlier.Rewind(built == pieces)
			}
		}
	}), nil
}

func (r *joinReader) Next() (*vector.Batch, error) {
	for {
		if err := r.task.Yield(); err != nil {
			return nil, err
		}
		if r.leftovers != nil {
			return r.leftovers.Next()
		}
		if !r.prober.Done() {
			if batch, err := r.prober.Step(); batch != nil || err != nil {
				return batch, err
			}
			continue
		}
		switch batch, err := r.input.Next(); {
		case err != nil:
			return nil, err
		case batch != nil:
			r.prober.Start(batch)
		case r.Spec.Build.Keep == join.KeepNone || r.ExportsMarks:
			return nil, nil
		default:
			r.leftovers = join.NewLeftovers(r.arena, &r.Spec, readSpans(r.task, r.table.Spans()), r.prober.Marks, 0)
		}
	}
}

// Leftovers returns the build rows that a broadcast join keeps, by the marks that its tasks made.
type Leftovers struct {
	rdd.Base
	Spec         join.Spec
	Build, Marks *rdd.ShuffleDependency
	Parts        int
}

// NumPartitions implements RDD.
func (l *Leftovers) NumPartitions() int { return l.Parts }

// Dependencies implements RDD.
func (l *Leftovers) Dependencies() []rdd.Dependency {
	return []rdd.Dependency{rdd.ShuffleRead{Shuffle: l.Build}, rdd.ShuffleRead{Shuffle: l.Marks}}
}

// Compute implements RDD.
func (l *Leftovers) Compute(task rdd.TaskContext, part int) (rdd.BatchReader, error) {
	side, err := readSide(task, l.Build, l.Build.All())
	if err != nil {
		return nil, err
	}
	rows := side.Rows()
	start, end := rows*part/l.Parts, rows*(part+1)/l.Parts
	marks, err := l.mergeMarks(task, rows, start/64, vector.Words(end))
	if err != nil {
		return nil, err
	}
	leftovers := join.NewLeftovers(task.Arena(), &l.Spec, readSpans(task, side.Slice(start, end)), marks, start)
	return rdd.ReaderFunc(func() (*vector.Batch, error) {
		if err := task.Yield(); err != nil {
			return nil, err
		}
		return leftovers.Next()
	}), nil
}

// mergeMarks returns a bit for each row, of which only words start to end are filled in.
func (l *Leftovers) mergeMarks(task rdd.TaskContext, rows, start, end int) (vector.Bitmap, error) {
	blocks, err := task.ReadShuffle(l.Marks, rdd.Split{EndMap: l.Marks.Maps})
	if err != nil {
		return nil, err
	}
	marks, err := vector.MakeZeroed[uint64](task.Arena(), vector.Words(rows))
	buf := task.Arena().Buffer()
	for _, block := range blocks {
		for at := start; at < end && block.Marks != nil && err == nil; at += vector.BatchSize {
			words := block.Marks.Cols[0].Slice(at, min(at+vector.BatchSize, end), nil)
			err = join.MergeMarks(marks[at:], buf.ReadInts(&words), l.Spec.Build.Single)
		}
	}
	return marks, err
}
