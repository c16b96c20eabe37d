package volley

import (
	"errors"
	"strings"
	"testing"

	"github.com/volleysql/volley/vector"
)

func TestCreateTableKeepsPartsInOrder(t *testing.T) {
	db := open(t, Config{Threads: 4})
	db.addNumbers("t", 9, 1000)
	db.addNumbers("bare", 0, 0)
	rows, err := db.rows("SELECT n FROM t")
	if err != nil || len(rows) != 9000 || rows[0] != "0" || rows[4321] != "4321" || rows[8999] != "8999" {
		t.Errorf("got %d rows, %v", len(rows), err)
	}
	db.expect("SELECT count(*) FROM bare", "0")
}

func TestLongBatchIsCutIntoChunks(t *testing.T) {
	db := open(t, Config{})
	db.addNumbers("t", 1, 3*vector.ChunkRows)
	entry, _ := db.snapshot().Lookup("t")
	if chunks, rows := len(entry.Table.Chunks), entry.Table.Rows(); chunks != 3 || rows != 3*vector.ChunkRows {
		t.Errorf("got %d rows in %d chunks", rows, chunks)
	}
}

func TestFailedCreateTableLeavesNothing(t *testing.T) {
	type adder = func(*vector.Batch) error
	one := func(v vector.Vector) *vector.Batch { return &vector.Batch{Len: 1, Cols: []vector.Vector{v}} }
	for want, produce := range map[string]func(adder) error{
		"disk is gone": func(adder) error { return errors.New("disk is gone") },
		"slipped":      func(adder) error { panic("slipped") },
		"0 columns":    func(add adder) error { return add(&vector.Batch{Len: 1}) },
		"of BIGINT":    func(add adder) error { return add(one(vector.OfStrings([]string{"x"}))) },
		"cannot be NULL": func(add adder) error {
			return add(one(vector.FromValues(vector.BigIntType, []vector.Value{vector.NullValue})))
		},
		"memory_limit": func(add adder) error {
			_ = add(numbers(0, 2<<20))
			return add(numbers(0, 1)) // a failure is remembered
		},
	} {
		db := open(t, Config{MemoryLimit: 2 << 20})
		err := db.connector.CreateTable(t.Context(), "t", numberSchema, 4, func(part int, add adder) error {
			if part == 2 {
				return produce(add)
			}
			return add(numbers(0, 100))
		})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
		db.expect("SHOW TABLES")
		db.expectMemory(0, want)
	}
}
