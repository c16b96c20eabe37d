package group

import (
	"github.com/volleysql/volley/vector"
	"github.com/volleysql/volley/vector/kernel"
)

func (w *word) covered() bool {
	return w.lo >= w.base && uint64(w.hi-w.base) < uint64(w.span)
}

func (t *Table) directCovers() bool {
	for _, w := range t.words {
		if !w.covered() {
			return false
		}
	}
	return true
}

// widenDirect picks new ranges for the direct index, and reports whether they fit.
func (t *Table) widenDirect() bool {
	slots := int64(1)
	for _, w := range t.words {
		if !w.covered() {
			if uint64(w.hi-w.lo) >= uint64(t.maxDirect) {
				return false
			}
			needed := w.hi - w.lo + 1
			spare := needed / 64 // the next chunk's range is seldom quite the same
			if t.groups > 0 {
				spare = needed / 2 // so that a drifting key costs few rebuilds
			}
			w.base, w.span = min(w.lo-spare, w.lo), needed+2*spare
		}
		if slots *= w.span; slots > t.maxDirect {
			return false
		}
	}
	return true
}

func (t *Table) rebuildDirect() (err error) {
	slots := int64(1)
	for _, w := range t.words {
		slots *= w.span
	}
	if t.direct, err = vector.Resize(t.arena, t.direct[:0], int(slots)); err != nil {
		return err
	}
	clear(t.direct)
	t.eachStored(func(first int) {
		packed, base := t.pack()
		for i, key := range packed {
			t.direct[key-base] = uint32(first + i + 1)
		}
	})
	return nil
}

// pack returns each row's slot plus base. Both may wrap round, and their difference is right all the same.
func (t *Table) pack() (packed []int64, base int64) {
	packed, base = t.words[0].input, t.words[0].base
	for _, w := range t.words[1:] {
		sum := t.scratch.Ints(len(packed))
		kernel.MulAdd(sum, packed, w.span, w.input)
		packed, base = sum, base*w.span+w.base
	}
	return packed, base
}

func (t *Table) assignDirect(ids, fresh []uint32) []uint32 {
	packed, base := t.pack()
	direct, added := t.direct, 0
	ids = ids[:len(packed)]
	for i, key := range packed {
		slot := &direct[key-base]
		if *slot == 0 {
			fresh[added] = uint32(i)
			added++
			*slot = uint32(t.groups + added)
		}
		ids[i] = *slot - 1
	}
	return fresh[:added]
}
