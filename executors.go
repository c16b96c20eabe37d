package volley

import (
	"strconv"

	"github.com/volleysql/volley/scheduler"
	"github.com/volleysql/volley/storage"
	"github.com/volleysql/volley/vector"
)

// Cluster runs a database's tasks in other processes. Package cluster provides one.
type Cluster interface {
	// Start returns the scheduler for one database, which closes it. Results are
	// kept on budget, and executors read the tables in memory from tables.
	Start(budget *vector.Budget, tables storage.ChunkServer) (*scheduler.Scheduler, error)
}

// executorMemory returns what the smallest of a cluster's executors has.
func (db *database) executorMemory() int64 {
	least := db.budget.Limit()
	for i, executor := range db.scheduler.Executors() {
		if i == 0 || executor.Memory < least {
			least = executor.Memory
		}
	}
	return least
}

func (db *database) showExecutors() listing {
	var rows [][]string
	for _, e := range db.scheduler.Status() {
		state := "active"
		if e.Leaving {
			state = "leaving"
		}
		row := []string{string(e.ID), e.Host, state}
		for _, n := range []int64{int64(e.Slots), int64(e.Running), e.Finished, e.CachedBytes, e.Memory} {
			row = append(row, strconv.FormatInt(n, 10))
		}
		rows = append(rows, row)
	}
	return listing{"id host state #slots #running_tasks #finished_tasks #cached_bytes #memory_bytes", rows}
}
