package dataset

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/apache/arrow/go/v17/arrow"

	"github.com/volleysql/volley/exec"
	"github.com/volleysql/volley/rdd"
	"github.com/volleysql/volley/storage"
	arrowrecords "github.com/volleysql/volley/storage/records"
	"github.com/volleysql/volley/storage/write"
	"github.com/volleysql/volley/vector"
)

// RDD is a recipe for some partitions of rows. A mistake in a transformation is reported by the action that needs it.
type RDD struct {
	session *Session
	schema  vector.Schema
	build   func(context.Context) (lineage, error)
	err     error
}

// Schema describes the RDD's records.
func (r *RDD) Schema() *arrow.Schema { return write.ArrowSchema(r.schema) }

func (r *RDD) derive(schema vector.Schema, mistake error, step func(context.Context, lineage) (lineage, error)) *RDD {
	return &RDD{session: r.session, schema: schema, err: cmp.Or(r.err, mistake), build: func(ctx context.Context) (lineage, error) {
		parent, err := r.session.lineage(ctx, r)
		if err != nil {
			return parent, err
		}
		return step(ctx, parent)
	}}
}

// MapPartitions returns what a function emits for each partition, as records with the given schema.
func (r *RDD) MapPartitions(schema *arrow.Schema, call Call) *RDD {
	fields, err := arrowrecords.Schema(schema)
	return r.apply(fields, err, call)
}

func (r *RDD) apply(fields vector.Schema, mistake error, call Call) *RDD {
	return r.derive(fields, cmp.Or(mistake, call.err), func(_ context.Context, in lineage) (lineage, error) {
		m := &mapped{Unary: exec.Over(in.RDD), Function: call.name, Argument: call.argument, From: r.schema, To: fields}
		m.SetLabel(func() string { return "Map " + call.name })
		return lineage{m, in.indeterminate || call.determinism == Nondeterministic}, nil
	})
}

// Repartition returns the rows in 1 to 256 partitions, such that rows that are
// equal in the key columns lie in the same one. One partition needs no key.
func (r *RDD) Repartition(partitions int, keys ...string) *RDD {
	var mistake error
	writer := &exec.Writer{Types: r.schema.Types()}
	for _, key := range keys {
		named := func(field vector.Field) bool { return storage.Fold(field.Name) == storage.Fold(key) }
		at := slices.IndexFunc(r.schema, named)
		if at < 0 || slices.ContainsFunc(r.schema[at+1:], named) {
			mistake = fmt.Errorf("the key %q has to name exactly one of the RDD's columns", key)
		}
		writer.Keys = append(writer.Keys, at)
	}
	if partitions < 1 || partitions > writer.Buckets() {
		mistake = fmt.Errorf("cannot repartition into %d: it takes 1 to %d partitions, and a key for more than one", partitions, exec.HashBuckets)
	}
	return r.derive(r.schema, mistake, func(_ context.Context, in lineage) (lineage, error) {
		shuffle := rdd.NewShuffle(in.RDD, writer, writer.Buckets())
		shuffle.Indeterminate = in.indeterminate
		return lineage{RDD: &exec.Shuffled{Base: rdd.NewBase(), Shuffle: shuffle, Splits: rdd.Coalesce(shuffle, nil, partitions)}}, nil
	})
}

// Union returns r's partitions and then other's. Their columns have the same types, and take r's names.
func (r *RDD) Union(other *RDD) *RDD {
	mistake := other.err
	if other.session != r.session {
		mistake = errors.New("a union's RDDs belong to different sessions")
	} else if ours, theirs := r.schema.Types(), other.schema.Types(); mistake == nil && !slices.Equal(ours, theirs) {
		mistake = fmt.Errorf("a union's RDDs have the types %v and %v", ours, theirs)
	}
	schema := slices.Clone(r.schema)
	for i := range schema {
		schema[i].NotNull = false
	}
	return r.derive(schema, mistake, func(ctx context.Context, first lineage) (lineage, error) {
		second, err := r.session.lineage(ctx, other)
		return lineage{rdd.NewUnion(first.RDD, second.RDD), first.indeterminate || second.indeterminate}, err
	})
}

// Cache has executors keep each partition that they compute, until memory is
// short or the session is closed. Behind a shuffle of nondeterministic rows, it
// is the shuffle that is kept.
func (r *RDD) Cache() *RDD {
	return r.derive(r.schema, nil, func(_ context.Context, in lineage) (lineage, error) {
		cache := rdd.NewCache(in.RDD, r.schema.Types())
		return lineage{cache, in.indeterminate}, r.session.keep(cache)
	})
}
