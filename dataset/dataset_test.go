package dataset_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"
	"github.com/apache/arrow/go/v17/arrow/memory"

	"github.com/volleysql/volley"
	"github.com/volleysql/volley/dataset"
)

var (
	numberSchema = arrow.NewSchema([]arrow.Field{{Name: "n", Type: arrow.PrimitiveTypes.Int64}}, nil)
	rowsSeen     atomic.Int64
)

func numbers(values ...int64) arrow.Record {
	out := array.NewRecordBuilder(memory.DefaultAllocator, numberSchema)
	out.Field(0).(*array.Int64Builder).AppendValues(values, nil)
	return out.NewRecord()
}

var behave = dataset.Register("behave", dataset.Deterministic, func(_ context.Context, how string, p *dataset.Partition) error {
	var sum int64
	distinct := map[int64]bool{}
	for record := range p.Records() {
		rowsSeen.Add(record.NumRows())
		switch how {
		case "copy":
			_ = p.Emit(record) // an error fails the task all the same
		case "sum", "distinct":
			for _, n := range record.Column(0).(*array.Int64).Int64Values() {
				sum, distinct[n] = sum+n, true
			}
		}
	}
	switch how {
	case "sum":
		return p.Emit(numbers(sum))
	case "distinct":
		return p.Emit(numbers(int64(len(distinct))))
	case "fail":
		return errors.New("no luck")
	case "panic":
		panic("no nerve")
	}
	return nil
})

func newSession(t *testing.T) *dataset.Session {
	connector := volley.NewConnector(volley.Config{Threads: 3, Executors: 3})
	session := dataset.NewSession(connector)
	t.Cleanup(func() {
		session.Close()
		connector.Close()
	})
	return session
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// residues has i % 1000 for each i below 100,000.
func residues(t *testing.T, s *dataset.Session) *dataset.RDD {
	values := make([]int64, 100_000)
	for i := range values {
		values[i] = int64(i % 1000)
	}
	return must(s.FromRecords(t.Context(), numberSchema, numbers(values[:7]...), numbers(), numbers(values[7:]...)))
}

func TestTransformationsAndActions(t *testing.T) {
	s, ctx := newSession(t), t.Context()
	r := residues(t, s)
	sum := func(r *dataset.RDD) string { return must(r.Reduce(ctx, behave.With("sum")))[0].Column(0).ValueStr(0) }
	perPartition := r.Repartition(7, "N").MapPartitions(numberSchema, behave.With("distinct"))
	limited := must(s.Query("SELECT CAST(? AS BIGINT) UNION ALL SELECT 5 UNION ALL SELECT 5 LIMIT 2", 5))
	got := fmt.Sprint(must(r.Count(ctx)), " ", sum(r), " ", sum(r.Union(r)), " ", must(perPartition.Count(ctx)), " ", sum(perPartition), " ", must(limited.Count(ctx)))
	if want := "100000 49950000 99900000 7 1000 2"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestNothingRunsUntilAnActionAndACacheRunsOnce(t *testing.T) {
	s := newSession(t)
	rowsSeen.Store(0)
	cached := residues(t, s).MapPartitions(numberSchema, behave.With("copy")).Cache()
	for _, want := range []int64{0, 100_000, 100_000} {
		if got := rowsSeen.Load(); got != want {
			t.Errorf("the function has seen %d rows, want %d", got, want)
		}
		must(cached.Count(t.Context()))
	}
	if err := cached.ForEachPartition(t.Context(), behave.With("look")); err != nil || rowsSeen.Load() != 200_000 {
		t.Errorf("ForEachPartition saw %d rows: %v", rowsSeen.Load()-100_000, err)
	}
}

func TestEveryTypeComesBackAsItWent(t *testing.T) {
	s := newSession(t)
	for _, c := range []struct {
		t      arrow.DataType
		values string
	}{
		{arrow.FixedWidthTypes.Boolean, "true,false"}, {arrow.PrimitiveTypes.Int8, "-128,127"}, {arrow.PrimitiveTypes.Int16, "-300"},
		{arrow.PrimitiveTypes.Int32, "70000"}, {arrow.PrimitiveTypes.Uint8, "255"}, {arrow.PrimitiveTypes.Uint16, "65535"},
		{arrow.PrimitiveTypes.Uint32, "4294967295"}, {arrow.PrimitiveTypes.Uint64, `"18446744073709549568"`},
		{arrow.PrimitiveTypes.Float32, "0.1"}, {arrow.PrimitiveTypes.Float64, "-1e300"}, {arrow.PrimitiveTypes.Date32, `"1969-12-31"`},
		{&arrow.Decimal128Type{Precision: 5, Scale: 2}, `"-1.25"`}, {&arrow.Decimal128Type{Precision: 30, Scale: 0}, `"-1e25"`},
		{arrow.FixedWidthTypes.Time64us, `"23:59:59.5"`}, {arrow.FixedWidthTypes.Timestamp_us, `"2024-02-29 01:02:03.000004"`},
		{&arrow.TimestampType{Unit: arrow.Nanosecond}, `"2024-02-29 01:02:03.000000004"`},
		{arrow.BinaryTypes.String, `"","é"`}, {arrow.BinaryTypes.Binary, `"/wA="`}, {arrow.Null, "null"},
	} {
		column, _, err := array.FromJSON(memory.DefaultAllocator, c.t, strings.NewReader("[null,"+c.values+"]"))
		schema := arrow.NewSchema([]arrow.Field{{Name: "v", Type: c.t, Nullable: true}}, nil)
		r := must(s.FromRecords(t.Context(), schema, array.NewRecord(schema, []arrow.Array{must(column, err)}, -1)))
		if got := must(r.MapPartitions(schema, behave.With("copy")).Collect(t.Context()))[0].Column(0); !array.Equal(got, column) {
			t.Errorf("%s: got %v, want %v", c.t, got, column)
		}
	}
}

func TestMistakesAreNamed(t *testing.T) {
	s := newSession(t)
	r := residues(t, s)
	lists := arrow.NewSchema([]arrow.Field{{Name: "v", Type: arrow.ListOf(arrow.Null)}}, nil)
	for want, wrong := range map[string]*dataset.RDD{
		`"behave": no luck`:         r.MapPartitions(numberSchema, behave.With("fail")),
		"panicked: no nerve":        r.MapPartitions(numberSchema, behave.With("panic")),
		"has it as Arrow's int64":   r.MapPartitions(wordSchema, behave.With("copy")),
		"cannot take from a record": r.MapPartitions(lists, behave.With("copy")).Cache(),
		`the key "m"`:               r.Repartition(2, "m"),
		"1 to 256 partitions":       r.Repartition(257, "n"),
		"have the types":            r.Union(must(s.Query("SELECT 'a'"))),
		"different sessions":        r.Union(residues(t, newSession(t))),
	} {
		if _, err := wrong.Count(t.Context()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	s.Close()
	if _, err := r.Count(t.Context()); err == nil {
		t.Error("a closed session ran an action")
	}
}

func TestRegisterRefusesAnArgumentThatWouldArriveIncomplete(t *testing.T) {
	type inner struct{ hidden int }
	defer func() {
		if message := fmt.Sprint(recover()); !strings.Contains(message, "All.hidden") {
			t.Errorf("got %s for %v", message, inner{hidden: 1})
		}
	}()
	dataset.Register("lossy", dataset.Deterministic, func(context.Context, struct{ All []inner }, *dataset.Partition) error { return nil })
}
