package exec

import (
	"encoding/gob"

	"github.com/volleysql/volley/rdd"
	"github.com/volleysql/volley/storage"
	"github.com/volleysql/volley/vector"
)

func init() {
	gob.Register(&Scan{})
	gob.Register(&Values{})
	gob.Register(&Filter{})
	gob.Register(&Project{})
	gob.Register(&Limit{})
	gob.Register(&Series{})
	gob.Register(&Unnest{})
	gob.Register(&Sort{})
	gob.Register(&Contenders{})
	gob.Register(&Window{})
	gob.Register(&Rounds{})
	gob.Register(&Frontier{})
	gob.Register(&Aggregate{})
	gob.Register(&Join{})
	gob.Register(&Leftovers{})
	gob.Register(&Shuffled{})
	gob.Register(&Writer{})
	gob.Register(&Collect{})
}

// Unary is the part of an RDD that makes each partition from the same partition of one input.
type Unary struct {
	rdd.Base
	Input rdd.RDD
}

// Over returns a Unary with a new ID.
func Over(input rdd.RDD) Unary { return Unary{Base: rdd.NewBase(), Input: input} }

// NumPartitions implements RDD.
func (u *Unary) NumPartitions() int { return u.Input.NumPartitions() }

// Dependencies implements RDD.
func (u *Unary) Dependencies() []rdd.Dependency { return []rdd.Dependency{rdd.Narrow{Parent: u.Input}} }

// Attach tells the scans of a decoded stage where to fetch the chunks of tables in memory.
func Attach(r rdd.RDD, server storage.ChunkServer) {
	if scan, ok := r.(*Scan); ok {
		for _, part := range scan.Parts {
			for i := range part.Pieces {
				part.Pieces[i].Chunk.Attach(server)
			}
		}
	}
	for _, dependency := range r.Dependencies() {
		if narrow, ok := dependency.(rdd.Narrow); ok {
			Attach(narrow.Parent, server)
		}
	}
}

// pickColumns sets out to some columns of in, and returns it.
func pickColumns(out, in *vector.Batch, columns []int) *vector.Batch {
	out.Len, out.Cols = in.Len, out.Cols[:0]
	for _, column := range columns {
		out.Cols = append(out.Cols, in.Cols[column])
	}
	return out
}
