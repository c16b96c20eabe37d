package exec

import (
	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/rdd"
	"github.com/volleysql/volley/storage"
	"github.com/volleysql/volley/vector"
)

// Scan reads and filters the chunks of a table.
type Scan struct {
	rdd.Base
	Parts []ScanPart
	// Fields are the columns that are read, and Indexes their places in the table.
	// All else here refers to positions in Fields.
	Fields  []vector.Field
	Indexes []int
	// Cheap conditions run before the key filters, and Costly ones after.
	Cheap, Costly []*expr.Expr
	KeyFilters    []KeyFilter
	Output        []int
	// Ranged is set when each part keeps only its own Range of RangeColumn.
	Ranged      bool
	RangeColumn int
	// Cache keeps decoded columns in the executor's cache.
	Cache bool
}

// ScanPart is one partition of a scan.
type ScanPart struct {
	Pieces    []Piece
	Locations []rdd.Location
	Range     expr.Interval
}

// Piece is rows Start to End of a chunk.
type Piece struct {
	Chunk      storage.ChunkRef
	Start, End int
}

// KeyFilter drops rows whose value in Column is not among Keys. It may let
// some through, since the join that it comes from checks them again.
type KeyFilter struct {
	Column int
	Keys   Keys
}

// NumPartitions implements RDD.
func (s *Scan) NumPartitions() int { return len(s.Parts) }

// PreferredLocations implements RDD.
func (s *Scan) PreferredLocations(part int) []rdd.Location { return s.Parts[part].Locations }

// Dependencies implements RDD.
func (s *Scan) Dependencies() []rdd.Dependency {
	dependencies := make([]rdd.Dependency, len(s.KeyFilters))
	for i, filter := range s.KeyFilters {
		dependencies[i] = rdd.ShuffleRead{Shuffle: filter.Keys.Shuffle}
	}
	return dependencies
}

// Compute implements RDD.
func (s *Scan) Compute(task rdd.TaskContext, part int) (rdd.BatchReader, error) {
	r := &scanReader{
		scan: s, task: task, pieces: s.Parts[part].Pieces, selection: task.Arena().Buffer(), validity: make([]vector.Mask, len(s.Fields)),
		columns: make([]*vector.Column, len(s.Fields)), window: vector.Batch{Cols: make([]vector.Vector, len(s.Fields))},
	}
	task.Defer(r.releaseColumns)
	return r, r.compileSteps(&s.Parts[part])
}
