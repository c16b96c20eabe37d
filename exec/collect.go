package exec

import (
	"github.com/volleysql/volley/rdd"
	"github.com/volleysql/volley/storage/spill"
	"github.com/volleysql/volley/vector"
)

// Collect is the action that gathers a partition into chunks.
type Collect struct {
	Types []vector.Type
	// Use is Lasting for the chunks of a table. Transient chunks start small, so that a client's first row comes soon.
	Use vector.Use
	// Spill lets the chunks of a table go to disk once tables crowd memory. Their columns then need [vector.Column.Load].
	Spill bool
}

// Run implements Action.
func (c *Collect) Run(task rdd.TaskContext, input rdd.BatchReader, emit func(*vector.Chunk) error) error {
	const mostForClient = 16 * vector.BatchSize
	rows, enough := vector.NewChunkBuilder(task.Arena(), c.Types, c.Use), vector.BatchSize
	disk := spill.NewWriter(task.Arena())
	defer disk.Close()
	flush := func() error {
		chunk, err := rows.Finish(nil)
		if err == nil && c.Spill {
			chunk, err = disk.KeepInTable(chunk)
		}
		if err != nil {
			return err
		}
		enough = min(2*enough, mostForClient)
		return emit(chunk)
	}
	err := rdd.Drain(input, func(batch *vector.Batch) error {
		if err := rows.Append(batch); err != nil {
			return err
		}
		if rows.Full() || c.Use == vector.Transient && rows.Len() >= enough {
			return flush()
		}
		return nil
	})
	if err != nil || rows.Len() == 0 {
		return err
	}
	return flush()
}
