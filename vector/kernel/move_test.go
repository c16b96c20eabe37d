package kernel

import "testing"

func TestWidenAndNarrow(t *testing.T) {
	eachWidth(t, convertTrial[int8], convertTrial[int16], convertTrial[int32], convertTrial[int64])
}

func convertTrial[T Integer](t *trial) {
	src, wide, narrow := integers[T](t), guarded(t, make([]int64, t.n)), guarded(t, make([]T, t.n))
	Widen(wide, src)
	checkEqual(t, wide, fill(t.n, func(i int) int64 { return int64(src[i]) }))
	Narrow(narrow, wide)
	checkEqual(t, narrow, src)
}

// rows returns row numbers that ascend, nearly ascend or are scattered, and the length that they need.
func (t *trial) rows() (rows []uint32, limit int) {
	style, step, next := t.IntN(3), 2+t.IntN(8), 0
	rows = fill(t.n, func(int) uint32 {
		next += t.IntN(step)
		row := next
		if style == 0 || style == 1 && t.IntN(10) == 0 {
			row = t.IntN(t.n)
		}
		limit = max(limit, row+1)
		return uint32(row)
	})
	return guarded(t, rows), limit
}

func TestGather(t *testing.T) {
	eachWidth(t, gatherTrial[int8], gatherTrial[int16], gatherTrial[int32], gatherTrial[int64])
}

func gatherTrial[T Integer](t *trial) {
	rows, limit := t.rows()
	src, dst := guarded(t, fill(limit, func(int) T { return T(t.Uint64()) })), guarded(t, make([]int64, t.n))
	Gather(dst, src, rows)
	checkEqual(t, dst, fill(t.n, func(i int) int64 { return int64(src[rows[i]]) }))
}

func TestGatherRows(t *testing.T) {
	eachTrial(t, func(t *trial) {
		rows, limit := t.rows()
		src := guarded(t, fill(limit, func(int) uint32 { return t.Uint32() }))
		want := fill(t.n, func(i int) uint32 { return src[rows[i]] })
		dst := [][]uint32{guarded(t, make([]uint32, t.n)), rows}[t.IntN(2)]
		GatherRows(dst, src, rows)
		checkEqual(t, dst, want)
	})
}

func TestGatherPanicsAtARowOutOfRange(t *testing.T) {
	eachTrial(t, func(t *trial) {
		if t.n == 0 {
			return
		}
		rows, limit := t.rows()
		rows[t.IntN(t.n)] = []uint32{uint32(limit), 1 << 31, 1<<32 - 1}[t.IntN(3)]
		defer func() {
			if recover() == nil {
				t.Fatalf("with %d rows: no panic", t.n)
			}
		}()
		Gather(make([]int64, t.n), guarded(t, make([]int16, limit)), rows)
	})
}
