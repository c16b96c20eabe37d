package volley

import (
	"context"

	"github.com/volleysql/volley/rdd"
	"github.com/volleysql/volley/scheduler"
	"github.com/volleysql/volley/sql"
)

// Executors lists the live executors.
func (c *Connector) Executors() []scheduler.ExecutorStatus {
	if c.check() != nil {
		return nil
	}
	return c.db.scheduler.Status()
}

// Memory returns the bytes that the database holds in this process, and the most that it may.
func (c *Connector) Memory() (used, limit int64) {
	if c.check() != nil {
		return 0, 0
	}
	return c.db.budget.Used(), c.db.budget.Limit()
}

// CachedTable says how much of a table is in the executors' caches.
type CachedTable struct {
	Name   string
	Chunks int
	// Held counts the chunks of which an executor has at least one column.
	Held map[rdd.ExecutorID]int
}

// Cached lists the tables that executors cache. It looks at the files behind each table.
func (c *Connector) Cached() (tables []CachedTable) {
	if c.check() != nil {
		return nil
	}
	s, err := c.db.newConn().snapshot(context.Background(), "")
	if err != nil {
		return nil
	}
	defer s.release()
	for _, listed := range s.tx.List() {
		if listed.Name.Temporary() {
			continue
		}
		entry, _ := s.Lookup(sql.Qualify(listed.Name.Database, listed.Name.Table))
		if entry.Table == nil {
			continue
		}
		table := CachedTable{Name: listed.Name.Table, Chunks: len(entry.Table.Chunks), Held: map[rdd.ExecutorID]int{}}
		for _, chunk := range entry.Table.Chunks {
			for _, place := range c.db.scheduler.Locate(chunk.Ref.ID) {
				table.Held[place.Executor]++
			}
		}
		if len(table.Held) > 0 {
			tables = append(tables, table)
		}
	}
	return tables
}
