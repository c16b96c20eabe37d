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

// set returns the executor's one copy of the set.
func (k *Keys) set(task rdd.TaskContext) (*join.KeySet, error) {
	name := "keys " + strconv.Itoa(k.Column) + " " + strconv.FormatBool(k.Narrow)
	state, err := task.Shared(k.Shuffle, name, func() (rdd.SharedState, error) {
		side, err := readSide(task, k.Shuffle, k.Shuffle.All(), nil)
		if err != nil {
			return nil, err
		}
		return join.NewKeySet(task.Arena().Budget(), side, k.Column, k.Narrow, k.ProbeRows)
	})
	set, _ := state.(*join.KeySet)
	return set, err
}

func readSide(task rdd.TaskContext, shuffle *rdd.ShuffleDependency, split rdd.Split, types []vector.Type) (*join.Side, error) {
	blocks, err := task.ReadShuffle(shuffle, split)
	if err != nil {
		return nil, err
	}
	return join.NewSide(types, blocks, split.FirstBucket, split.EndBucket), nil
}

// Join streams its input past a table that is built on a shuffle.
type Join struct {
	Unary
	Spec  join.Spec
	Build *rdd.ShuffleDependency
	// Splits says what each partition builds on. Nil is a broadcast: the tasks of
	// an executor build one table of the whole shuffle together.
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
func (j *Join) Compute(task rdd.TaskContext, part int) (rdd.BatchReader, error) {
	prober, err := j.newProber(task, part)
	if err != nil {
		return nil, err
	}
	input, err := rdd.Open(task, j.Input, part)
	return &joinReader{Join: j, task: task, input: input, prober: prober}, err
}

func (j *Join) newProber(task rdd.TaskContext, part int) (*join.Prober, error) {
	var keySet func() (*join.KeySet, error)
	if j.Dense != nil {
		keySet = func() (*join.KeySet, error) { return j.Dense.set(task) }
	}
	if j.Dense != nil && j.Spec.MayNeedOnlyKeys() {
		set, err := keySet()
		if err != nil {
			return nil, err
		}
		if prober := join.NewKeyProber(task.Arena(), &j.Spec, set); prober != nil {
			return prober, nil
		}
	}
	table, err := j.table(task, part)
	if err != nil {
		return nil, err
	}
	if err := table.Build(keySet); err != nil {
		return nil, err
	}
	return join.NewProber(task.Arena(), &j.Spec, table)
}

func (j *Join) table(task rdd.TaskContext, part int) (*join.Table, error) {
	create := func(split rdd.Split) (*join.Table, error) {
		side, err := readSide(task, j.Build, split, j.Spec.Build.Types)
		if err != nil {
			return nil, err
		}
		return join.NewTable(task.Arena().Budget(), side, j.Spec.Build.Keys)
	}
	if j.Splits != nil {
		table, err := create(j.Splits[part])
		if err == nil {
			task.Defer(table.Close)
		}
		return table, err
	}
	name := fmt.Sprint("table ", j.Spec.Build.Keys, j.Dense != nil)
	state, err := task.Shared(j.Build, name, func() (rdd.SharedState, error) { return create(j.Build.All()) })
	table, _ := state.(*join.Table)
	return table, err
}

type joinReader struct {
	*Join
	task      rdd.TaskContext
	input     rdd.BatchReader
	prober    *join.Prober
	leftovers *join.Leftovers
}

func (r *joinReader) Next() (*vector.Batch, error) {
	for {
		if err := r.task.Yield(); err != nil {
			return nil, err
		}
		if r.leftovers != nil {
			return r.leftovers.Next(), nil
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
			r.leftovers = r.prober.Leftovers(r.task.Arena())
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
	side, err := readSide(task, l.Build, l.Build.All(), l.Spec.Build.Types)
	if err != nil {
		return nil, err
	}
	start, end := side.Rows*part/l.Parts, side.Rows*(part+1)/l.Parts
	marks, err := l.mergeMarks(task, side.Rows, start/64, vector.Words(end))
	if err != nil {
		return nil, err
	}
	leftovers := join.NewLeftovers(task.Arena(), &l.Spec, side, marks, start, end)
	return readerFunc(func() (*vector.Batch, error) { return leftovers.Next(), task.Yield() }), nil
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
