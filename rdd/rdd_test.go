package rdd_test

import (
	"bytes"
	"encoding/gob"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/volleysql/volley/rdd"
	"github.com/volleysql/volley/vector"
)

// source has one batch in each partition, of First rows in the first and one more in each after it.
type source struct {
	rdd.Base
	Parts, First int
	Reads        []rdd.Dependency
}

func (s *source) NumPartitions() int             { return s.Parts }
func (s *source) Dependencies() []rdd.Dependency { return s.Reads }

func (s *source) Compute(_ rdd.TaskContext, part int) (rdd.BatchReader, error) {
	return &oneBatch{&vector.Batch{Len: s.First + part}}, nil
}

type oneBatch struct{ batch *vector.Batch }

func (o *oneBatch) Next() (batch *vector.Batch, _ error) {
	batch, o.batch = o.batch, nil
	return batch, nil
}

// counter is a task that can only count rows.
type counter struct {
	rdd.TaskContext
	rows map[rdd.ID]*int64
}

func (c counter) RowCounter(id rdd.ID) *int64 {
	c.rows[id] = new(int64)
	return c.rows[id]
}

func TestUnionHasEachInputsPartitionsInTurn(t *testing.T) {
	inputs := []rdd.RDD{
		&source{Base: rdd.NewBase(), Parts: 2, First: 10}, &source{Base: rdd.NewBase()}, &source{Base: rdd.NewBase(), Parts: 1, First: 20},
	}
	union := rdd.NewUnion(inputs...)
	want := []rdd.Dependency{rdd.Narrow{Parent: inputs[0]}, rdd.Narrow{Parent: inputs[1], Offset: 2}, rdd.Narrow{Parent: inputs[2], Offset: 2}}
	if got := union.Dependencies(); !slices.Equal(got, want) {
		t.Errorf("dependencies are %v, want %v", got, want)
	}
	task := counter{rows: map[rdd.ID]*int64{}}
	var rows []int64
	for part := range union.NumPartitions() {
		reader, err := rdd.Open(task, union, part)
		if err != nil {
			t.Fatal(err)
		}
		if err := rdd.Drain(reader, func(*vector.Batch) error { return nil }); err != nil {
			t.Fatal(err)
		}
		rows = append(rows, *task.rows[union.ID()])
	}
	if !slices.Equal(rows, []int64{10, 11, 20}) {
		t.Errorf("partitions have %v rows", rows)
	}
	if _, err := union.Compute(task, 3); err == nil {
		t.Error("computed a partition past the end")
	}
}

func TestEncodedLineageEndsAtShuffles(t *testing.T) {
	gob.Register(&source{})
	type unregistered struct{ *source }
	shuffle := rdd.NewShuffle(unregistered{&source{Parts: 3}}, nil, 256)
	lineage := func(shuffle *rdd.ShuffleDependency) rdd.RDD {
		reader := &source{Parts: 1, Reads: []rdd.Dependency{rdd.ShuffleRead{Shuffle: shuffle, Splits: []rdd.Split{shuffle.All()}}}}
		return &rdd.Union{Inputs: []rdd.RDD{&rdd.Cache{Parent: reader, Types: []vector.Type{vector.BigIntType}}}}
	}
	var wire bytes.Buffer
	var got rdd.RDD
	if err := gob.NewEncoder(&wire).Encode(new(lineage(shuffle))); err != nil {
		t.Fatal(err)
	}
	if err := gob.NewDecoder(&wire).Decode(&got); err != nil {
		t.Fatal(err)
	}
	if want := lineage(&rdd.ShuffleDependency{ID: shuffle.ID, Maps: 3, Buckets: 256}); !reflect.DeepEqual(got, want) {
		t.Errorf("decoded %+v", got)
	}
	if new(rdd.ShuffleDependency).GobDecode([]byte{1}) == nil {
		t.Error("decoded a shuffle from one byte")
	}
}

func ends(splits []rdd.Split) (buckets []int) {
	for _, split := range splits {
		buckets = append(buckets, split.EndBucket)
	}
	return buckets
}

func TestCoalesceBalancesRuns(t *testing.T) {
	for _, test := range []struct {
		name           string
		weights        []int64
		buckets, parts int
		want           []int
	}{
		{"equal", nil, 256, 4, []int{64, 128, 192, 256}},
		{"a count that does not divide", nil, 10, 3, []int{3, 7, 10}},
		{"more parts than buckets", nil, 3, 8, []int{1, 2, 3}},
		{"one part", []int64{5, 5}, 2, 1, []int{2}},
		{"no parts", nil, 2, 0, []int{2}},
		{"nothing at all", []int64{0, 0, 0}, 3, 2, []int{3}},
		{"a heavy first bucket", []int64{100, 1, 1, 1, 1}, 5, 3, []int{1, 3, 5}},
		{"a heavy last bucket", []int64{1, 1, 1, 100}, 4, 2, []int{3, 4}},
		{"empty buckets make no run", []int64{0, 5, 0, 0, 5, 0}, 6, 4, []int{4, 6}},
	} {
		if got := ends(rdd.Coalesce(&rdd.ShuffleDependency{Buckets: test.buckets}, test.weights, test.parts)); !slices.Equal(got, test.want) {
			t.Errorf("%s: runs end at %v, want %v", test.name, got, test.want)
		}
	}
}

func TestCoalesceMergesNeighboursAlikeOnBothSidesOfAJoin(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		weights, parts := make([]int64, 1+random.IntN(256)), 1+random.IntN(20)
		for i := range weights {
			weights[i] = random.Int64N(1 << random.IntN(20))
		}
		left := rdd.Coalesce(&rdd.ShuffleDependency{Maps: 3, Buckets: len(weights)}, weights, parts)
		right := rdd.Coalesce(&rdd.ShuffleDependency{Maps: 7, Buckets: len(weights)}, weights, parts)
		next := 0
		for _, split := range left {
			if split != (rdd.Split{EndMap: 3, FirstBucket: next, EndBucket: split.EndBucket}) || split.EndBucket <= next {
				t.Fatalf("%+v follows bucket %d", split, next)
			}
			next = split.EndBucket
		}
		if next != len(weights) || len(left) > parts || !slices.Equal(ends(left), ends(right)) {
			t.Fatalf("%d buckets in %d parts end at %v and %v", len(weights), parts, ends(left), ends(right))
		}
		if fixed := rdd.Coalesce(&rdd.ShuffleDependency{Buckets: len(weights)}, nil, parts); len(fixed) != min(parts, len(weights)) {
			t.Fatalf("%d equal buckets in %d parts gave %d", len(weights), parts, len(fixed))
		}
	}
}
