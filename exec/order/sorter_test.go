package order

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/volleysql/volley/rdd"
	"github.com/volleysql/volley/storage/spill"
	"github.com/volleysql/volley/vector"
)

var sortedTypes = []vector.Type{vector.BigIntType, vector.BigIntType, vector.DoubleType, vector.TextType, vector.DecimalType(38, 0), vector.BigIntType}

// randomRow has many ties, and ends with its own number.
func randomRow(r *rand.Rand, number int, withNulls bool) []vector.Value {
	row := []vector.Value{
		vector.IntValue(r.Int64N(5) - 2),
		vector.IntValue([]int64{math.MinInt64, math.MaxInt64, 0, r.Int64()}[r.IntN(4)]),
		{Float: []float64{math.NaN(), math.Inf(-1), 0, math.Copysign(0, -1), r.NormFloat64()}[r.IntN(5)]},
		{Text: strings.Repeat("ab\x00", r.IntN(7)) + fmt.Sprint(r.IntN(30))[r.IntN(2):]},
		{Int: vector.Int128{Hi: r.Int64N(3) - 1, Lo: r.Uint64N(3) << (63 * r.IntN(2))}},
		vector.IntValue(int64(number)),
	}
	for i := range row[:len(row)-1] {
		if withNulls && r.IntN(8) == 0 {
			row[i] = vector.NullValue
		}
	}
	return row
}

func batchOf(rows [][]vector.Value) *vector.Batch {
	batch := &vector.Batch{Len: len(rows)}
	for column, t := range sortedTypes {
		values := make([]vector.Value, len(rows))
		for i, row := range rows {
			values[i] = row[column]
		}
		batch.Cols = append(batch.Cols, vector.FromValues(t, values))
	}
	return batch
}

func TestSorterAgreesWithAStableSort(t *testing.T) {
	budget := vector.NewBudget(1 << 30)
	budget.Configure(1, t.TempDir())
	merged := false
	for seed := range uint64(60) {
		r := rand.New(rand.NewPCG(seed, 1))
		rows := make([][]vector.Value, []int{0, 1, 70, 3000, 20_000}[seed%5])
		for i := range rows {
			rows[i] = randomRow(r, i, seed%3 != 0)
		}
		spec := Spec{Types: sortedTypes, Limit: []int64{NoLimit, NoLimit, 1, 100, 5000}[r.IntN(5)]}
		for _, column := range r.Perm(len(sortedTypes) - 1)[:1+r.IntN(3)] {
			spec.Keys = append(spec.Keys, Key{Column: column, Descending: r.IntN(2) == 0, NullsFirst: r.IntN(2) == 0})
		}
		arena := vector.NewArena(budget)
		sorter := NewSorter(arena, spec, []int64{1 << 30, 256 << 10}[r.IntN(2)], func() error { return nil })
		for part := range slices.Chunk(rows, 1+r.IntN(vector.BatchSize)) {
			if err := sorter.Add(batchOf(part)); err != nil {
				t.Fatal(err)
			}
		}
		if err := sorter.Finish(); err != nil {
			t.Fatal(err)
		}
		merged = merged || sorter.runs != nil
		var got, want []int64
		err := rdd.Drain(sorter, func(batch *vector.Batch) error {
			for i := range batch.Len {
				got = append(got, batch.Cols[len(sortedTypes)-1].Value(i).Int.Int64())
			}
			return nil
		})
		slices.SortStableFunc(rows, func(a, b []vector.Value) (order int) {
			for i := 0; i < len(spec.Keys) && order == 0; i++ {
				order = spec.Keys[i].Compare(a[spec.Keys[i].Column], b[spec.Keys[i].Column])
			}
			return order
		})
		for _, row := range rows[:min(int64(len(rows)), spec.Limit)] {
			want = append(want, row[len(row)-1].Int.Int64())
		}
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("seed %d, %+v: got %d rows, not as the %d expected (%v)", seed, spec.Keys, len(got), len(want), err)
		}
		if arena.Close(); budget.Used() != 0 || spill.OpenFiles() != 0 {
			t.Fatalf("seed %d left %d bytes and %d files", seed, budget.Used(), spill.OpenFiles())
		}
	}
	if !merged {
		t.Error("no sort had runs to merge")
	}
}
