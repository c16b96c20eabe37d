package vector

import (
	"math"
	"slices"
	"strconv"
	"testing"
)

func (m model) hashes(cols ...Vector) []uint64 {
	hashes := make([]uint64, cols[0].Len)
	HashRows(hashes, &Batch{Len: len(hashes), Cols: cols}, listOf(len(cols), func(i int) int { return i }), m.arena.Buffer())
	return hashes
}

func TestHashesIgnoreForm(t *testing.T) {
	eachType(t, 20, func(m model, typ Type) {
		n := m.batchLen()
		a, b := m.rows(typ, n), m.rows(typ, n)
		first, second := m.vector(typ, a), m.vector(typ, b)
		if !slices.Equal(m.hashes(*first, *second), m.hashes(FromValues(typ, a), FromValues(typ, b))) {
			m.Fatalf("forms %d and %d hash differently", first.Form, second.Form)
		}
		m.check(first, a) // hashing wrote nothing
	})
}

func TestHashesFollowEquality(t *testing.T) {
	m := newModel(t)
	floats := m.hashes(OfFloats([]float64{0, math.Copysign(0, -1), math.NaN(), math.Copysign(math.NaN(), -1)}))
	if floats[0] != floats[1] || floats[2] != floats[3] {
		t.Errorf("the zeros and NaNs hash to %x", floats)
	}
	distinct := slices.Concat(
		m.hashes(FromValues(DecimalType(38, 0), []Value{NullValue, IntValue(0), IntValue(-1), {Int: Int128{Lo: math.MaxUint64}}, {Int: Int128{1, 1}}})),
		m.hashes(OfStrings([]string{"", "\x00", "a", "A"})),
		m.hashes(OfUnboundedInts([]int64{1, 2, 1}), OfUnboundedInts([]int64{2, 1, 1})),
	)
	if slices.Sort(distinct); len(slices.Compact(slices.Clone(distinct))) != len(distinct) {
		t.Errorf("different rows share a hash: %x", distinct)
	}
}

// Partitioning reads the top or bottom bits, so both must spread dense keys.
func TestHashesSpread(t *testing.T) {
	m := newModel(t)
	for shift := 0; shift < 52; shift += 3 {
		var top, bottom [8]int
		for _, hash := range m.hashes(OfUnboundedInts(listOf(BatchSize, func(i int) int64 { return int64(i) << shift }))) {
			top[hash>>61]++
			bottom[hash&7]++
		}
		if counts := slices.Concat(top[:], bottom[:]); slices.Min(counts) < 192 || slices.Max(counts) > 320 {
			t.Errorf("multiples of 2^%d fall into %v", shift, counts)
		}
	}
}

func TestDirectoryKeepsEntriesAsItGrows(t *testing.T) {
	m := newModel(t)
	d := NewDirectory(m.arena)
	probe := func(hash uint64) *uint64 {
		at := int(hash >> d.Shift)
		for d.Slots[at] != 0 && !EntryMatches(d.Slots[at], hash) {
			at = (at + 1) % len(d.Slots)
		}
		return &d.Slots[at]
	}
	// The first few want the last slot, and so wrap round.
	hashes := listOf(5000, func(int) uint64 { return m.Uint64() })
	copy(hashes, listOf(20, func(i int) uint64 { return ^(uint64(i) << 32) }))
	hashes[20] = 0
	for id, hash := range hashes {
		m.must(d.Reserve(id + 1))
		*probe(hash) = Entry(hash, id)
	}
	for id, hash := range hashes {
		if got := EntryID(*probe(hash)); int(got) != id {
			t.Fatalf("key %d has the ID %d", id, got)
		}
	}
	if d.Reset(); slices.Max(d.Slots) != 0 {
		t.Error("an entry outlived Reset")
	}
}

func TestInternerNumbersInOrderOfArrival(t *testing.T) {
	m := newModel(t)
	interner := NewInterner(m.arena)
	var v *Vector
	var rows []Value
	for range 5 {
		seen, entries := map[string]int64{}, []Value(nil)
		for range 20 {
			if v == nil || m.IntN(3) > 0 { // else a dictionary comes again, perhaps after Reset
				bits := 1 + m.IntN(16)
				rows = listOf(m.batchLen(), func(int) Value { return m.value(TextType, bits) })
				v = m.vector(TextType, rows)
			}
			ids := make([]int64, len(rows))
			m.must(interner.Intern(ids, v))
			for i, row := range rows {
				if _, ok := seen[row.Text]; !ok {
					seen[row.Text], entries = int64(len(entries)), append(entries, row)
				}
				if ids[i] != seen[row.Text] {
					t.Fatalf("%q has the ID %d, want %d", row.Text, ids[i], seen[row.Text])
				}
			}
		}
		all := interner.Entries()
		m.check(&all, entries)
		interner.Reset()
		all = interner.Entries()
		m.check(&all, nil)
	}
}

func TestInternerSurvivesRefusals(t *testing.T) {
	m, budget := newModel(t), NewBudget(0)
	arena := NewArena(budget)
	defer arena.Close()
	interner, rows := NewInterner(arena), listOf(1000, func(i int) Value { return Value{Text: strconv.Itoa(i)} })
	for i := range rows {
		v := FromValues(TextType, rows[i:i+1])
		budget.limit = budget.Used()
		for interner.Intern(make([]int64, 1), &v) != nil {
			budget.limit += granule
		}
	}
	all := interner.Entries()
	m.check(&all, rows)
}
