package sql_test

import (
	"testing"

	"github.com/volleysql/volley/benchmarks/tpch"
	"github.com/volleysql/volley/sql"
	"github.com/volleysql/volley/storage"
)

func tpchWorkload(t testing.TB, seed uint64) (*database, []tpch.Query) {
	db := newDatabase()
	for _, table := range tpch.Tables {
		db.relations[table.Name] = sql.Relation{Table: &storage.Table{Name: table.Name, Schema: table.Schema}}
	}
	queries, err := tpch.Queries(1, seed)
	if err != nil {
		t.Fatal(err)
	}
	return db, queries
}

func TestTPCHBinds(t *testing.T) {
	// The widths of the results in the specification.
	widths := []int{10, 8, 4, 2, 2, 1, 4, 2, 3, 8, 2, 3, 2, 1, 5, 4, 1, 6, 1, 2, 2, 3}
	for seed := range uint64(3) {
		db, queries := tpchWorkload(t, seed)
		for i, query := range queries {
			command, err := db.bind(query.SQL)
			if err != nil {
				t.Errorf("%s: %v", query.Name, err)
				continue
			}
			bound := command.(*sql.Select).Query
			if err := checkQuery(bound); err != nil || len(bound.Names) != widths[i] {
				t.Errorf("%s has the columns %q: %v", query.Name, bound.Names, err)
			}
		}
	}
}

// BenchmarkTPCH reports the time for one query, averaged over the 22.
func BenchmarkTPCH(b *testing.B) {
	db, queries := tpchWorkload(b, 0)
	statements := make([]*sql.Statement, len(queries))
	for i, query := range queries {
		var err error
		if statements[i], err = sql.Parse(query.SQL); err != nil {
			b.Fatal(err)
		}
	}
	run := func(name string, work func(i int) error) {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for i := 0; b.Loop(); i++ {
				if err := work(i % len(queries)); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
	run("Parse", func(i int) error {
		_, err := sql.Parse(queries[i].SQL)
		return err
	})
	run("Bind", func(i int) error {
		_, err := sql.Bind(statements[i], db, nil, sql.Settings{})
		return err
	})
}
