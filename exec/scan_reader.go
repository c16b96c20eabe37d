package exec

import (
	"cmp"

	"github.com/volleysql/volley/exec/eval"
	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/rdd"
	"github.com/volleysql/volley/vector"
	"github.com/volleysql/volley/vector/kernel"
)

// scanReader filters a chunk in windows of a batch, on the stored widths, and
// gathers the survivors of several windows into one batch. A column is read
// only once some row needs it.
type scanReader struct {
	scan   *Scan
	task   rdd.TaskContext
	steps  []scanStep
	trials []*trial

	pieces  []Piece // the first is being read
	row     int     // where the next window starts; zero before a piece is opened
	columns []*vector.Column
	// sieved is set when the steps have run on the whole piece, leaving survivors.
	sieved    bool
	survivors vector.Bitmap

	window    vector.Batch
	validity  []vector.Mask // by column, for a window that does not start at a whole word
	selection *vector.Buffer
	// mask holds the survivors of the window that starts at maskStart, until they are delivered.
	mask                 vector.Bitmap
	maskStart, maskCount int
	out                  vector.Batch
}

// stepsPerYield keeps a scan with thousands of conditions quick to cancel.
const stepsPerYield = 64

type scanStep struct {
	keep    eval.Step
	columns []int
}

func (r *scanReader) compileSteps(part *ScanPart) error {
	if r.scan.Ranged {
		r.addStep(eval.IntervalStep(r.task.Arena(), r.scan.RangeColumn, &part.Range), r.scan.RangeColumn)
	}
	if err := r.addConditions(r.scan.Cheap); err != nil {
		return err
	}
	for _, filter := range r.scan.KeyFilters {
		set, err := filter.Keys.filledSet(r.task)
		if err != nil {
			return err
		}
		tester, t := set.Tester(r.task.Arena()), &trial{worthBelow: set.WorthTestingBelow()}
		r.trials = append(r.trials, t)
		r.addStep(func(batch *vector.Batch, mask vector.Bitmap) error {
			t.run(mask, func() { tester.Keep(mask, &batch.Cols[filter.Column]) })
			return nil
		}, filter.Column)
	}
	return r.addConditions(r.scan.Costly)
}

func (r *scanReader) addStep(keep eval.Step, columns ...int) {
	r.steps = append(r.steps, scanStep{keep: keep, columns: columns})
}

// addConditions keeps neighbouring conditions on one column together, so that two bounds make one test.
func (r *scanReader) addConditions(conds []*expr.Expr) error {
	var end int
	for start := 0; start < len(conds); start = end {
		if err := r.task.Yield(); err != nil {
			return err
		}
		only := conds[start].OnlyColumn()
		for end = start + 1; end < min(start+stepsPerYield, len(conds)) && only != nil && only.Equals(conds[end].OnlyColumn()); {
			end++
		}
		steps, err := eval.CompileSteps(r.task.Arena(), conds[start:end])
		if err != nil {
			return err
		}
		var columns []int
		conds[start].Any(func(e *expr.Expr) bool {
			if e.Op == expr.ColumnRef {
				columns = append(columns, int(e.Column))
			}
			return false
		})
		for _, step := range steps {
			r.addStep(step, columns...)
		}
	}
	return nil
}

// trial switches a key filter off for the rest of a piece if it drops too little at the start.
type trial struct {
	worthBelow   float64
	tested, kept int
}

func (t *trial) run(mask vector.Bitmap, keep func()) {
	const sample = 2 * vector.BatchSize
	switch {
	case t.tested < sample:
		t.tested += mask.Count()
		keep()
		t.kept += mask.Count()
	case float64(t.kept) < t.worthBelow*float64(t.tested):
		keep()
	}
}

// narrow implements narrower.
func (r *scanReader) narrow(output int, interval *expr.Interval) {
	column, keys := r.scan.Output[output], r.task.Arena().Buffer()
	keep := func(batch *vector.Batch, mask vector.Bitmap) error {
		switch v := &batch.Cols[column]; {
		case v.Valid != nil:
		case v.Form == vector.F64:
			kernel.RangeMask(mask, keys.ReadKeys(v), interval.Lo, interval.Hi)
		default:
			eval.KeepInterval(mask, v, *interval)
		}
		return nil
	}
	r.steps = append([]scanStep{{keep: keep, columns: []int{column}}}, r.steps...)
}

func (r *scanReader) Next() (*vector.Batch, error) {
	for len(r.pieces) > 0 {
		if r.row == 0 && r.pieces[0].Start < r.pieces[0].End {
			if err := r.sieve(); err != nil {
				return nil, err
			}
		}
		r.row = max(r.row, r.pieces[0].Start)
		if batch, err := r.nextInPiece(r.pieces[0].End); batch != nil || err != nil {
			return batch, err
		}
		r.releaseColumns()
		r.pieces, r.row, r.sieved = r.pieces[1:], 0, false
		for _, t := range r.trials {
			t.tested, t.kept = 0, 0
		}
	}
	return nil, nil
}

func (r *scanReader) nextInPiece(end int) (*vector.Batch, error) {
	rows, n := r.selection.Rows(2*vector.BatchSize), 0
	for r.maskCount > 0 || r.row < end {
		if r.maskCount == 0 {
			if err := r.filterWindow(min(r.row+vector.BatchSize, end)); err != nil {
				return nil, err
			}
			continue
		}
		if n == 0 && r.maskCount == r.row-r.maskStart {
			r.maskCount = 0
			return r.deliver(nil)
		}
		if n+r.maskCount > vector.BatchSize {
			break
		}
		n += kernel.Select(rows[n:], r.mask, uint32(r.maskStart))
		if r.maskCount = 0; n > vector.BatchSize/2 {
			break
		}
	}
	if n == 0 {
		return nil, nil
	}
	return r.deliver(rows[:n])
}

// filterWindow runs the steps on the rows up to end.
func (r *scanReader) filterWindow(end int) error {
	if err := r.task.Yield(); err != nil {
		return err
	}
	r.mask, r.maskStart, r.row = r.selection.Mask.Full(end-r.row), r.row, end
	if r.sieved {
		var space vector.Mask
		survivors := vector.Bitmap(space[:len(r.mask)])
		survivors.CopyRange(r.survivors, r.maskStart)
		r.mask.And(survivors)
	}
	for i := 0; i < len(r.steps) && !r.sieved && r.mask.Any(); i++ {
		err := r.runStep(&r.steps[i], r.mask, r.maskStart, end)
		if err == nil && (i+1)%stepsPerYield == 0 {
			err = r.task.Yield()
		}
		if err != nil {
			return err
		}
	}
	r.maskCount = r.mask.Count()
	return nil
}

// runStep clears the bits of mask for the rows from start to end that a step drops.
func (r *scanReader) runStep(step *scanStep, mask vector.Bitmap, start, end int) error {
	r.window.Len = end - start
	for _, column := range step.columns {
		v, err := r.column(column)
		if err != nil {
			return err
		}
		r.window.Cols[column] = v.Slice(start, end, &r.validity[column])
	}
	return step.keep(&r.window, mask)
}

// deliver returns some rows of the chunk, or with nil, the whole of the last window.
func (r *scanReader) deliver(rows []uint32) (*vector.Batch, error) {
	r.out.Len, r.out.Cols = cmp.Or(len(rows), r.row-r.maskStart), r.out.Cols[:0]
	for _, column := range r.scan.Output {
		v, err := r.column(column)
		if err != nil {
			return nil, err
		}
		if rows == nil {
			r.out.Cols = append(r.out.Cols, v.Slice(r.maskStart, r.row, &r.validity[column]))
		} else {
			r.out.Cols = append(r.out.Cols, v.Pick(rows))
		}
	}
	return &r.out, nil
}
