package durable

import (
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/volleysql/volley/storage"
	"github.com/volleysql/volley/vector"
)

// fullDisk has room for so many steps.
type fullDisk struct{ steps int }

func (d *fullDisk) step() error {
	if d.steps--; d.steps < 0 {
		return syscall.ENOSPC
	}
	return nil
}

func (d *fullDisk) create(path string) (diskFile, error) {
	if err := d.step(); err != nil {
		return nil, err
	}
	file, err := systemDisk{}.create(path)
	return fullFile{file, d}, err
}

func (d *fullDisk) rename(from, to string) error {
	if err := d.step(); err != nil {
		return err
	}
	return os.Rename(from, to)
}

func (d *fullDisk) syncFolder(string) error { return d.step() }

type fullFile struct {
	diskFile
	disk *fullDisk
}

func (f fullFile) Write(p []byte) (int, error) {
	if err := f.disk.step(); err != nil {
		n, _ := f.diskFile.Write(p[:len(p)/2])
		return n, err
	}
	return f.diskFile.Write(p)
}

func (f fullFile) Sync() error { return f.disk.step() }

type database struct {
	*storage.Catalog
	t      *testing.T
	store  *Store
	budget *vector.Budget
}

func open(t *testing.T, folder string) *database {
	store, err := Open(folder, false)
	if err != nil {
		t.Fatal(err)
	}
	db := &database{t: t, store: store, budget: vector.NewBudget(1 << 28)}
	db.Catalog = storage.NewCatalog(storage.Options{Budget: db.budget, Store: store})
	t.Cleanup(db.Close)
	return db
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

var (
	schema = vector.Schema{{Name: "n", Type: vector.BigIntType}}
	tables = []storage.Name{{Database: "main", Table: "a"}, {Database: "main", Table: "b"}}
)

// add commits a row to both tables.
func (db *database) add(n int64) error {
	ctx, tx := db.t.Context(), must(db.Begin())
	defer tx.Rollback()
	for _, name := range tables {
		if must(tx.Lock(ctx, name)); tx.Peek(name) == nil {
			table := must(db.NewTable(name, schema, storage.Rules{}))
			tx.PutTable(table)
			table.Release()
		}
		if err := tx.InsertRow(ctx, name, []vector.Value{vector.IntValue(n)}); err != nil {
			return err
		}
	}
	return tx.Commit(ctx)
}

func (db *database) expect(want ...int64) {
	db.t.Helper()
	tx := must(db.Begin())
	defer tx.Rollback()
	for _, name := range tables {
		var got []int64
		for _, chunk := range tx.Peek(name).Table.Chunks {
			col := must(chunk.Ref.Source.ReadColumn(db.budget, 0, schema[0], vector.Transient))
			for row := range col.Len {
				got = append(got, col.Value(row).Int.Int64())
			}
			col.Release()
		}
		if !slices.Equal(got, want) {
			db.t.Fatalf("table %s has %v, want %v", name.Table, got, want)
		}
	}
}

func TestFullDiskAtEachStep(t *testing.T) {
	for steps := 0; ; steps++ {
		folder := t.TempDir()
		db := open(t, folder)
		must(0, db.add(1))
		db.store.disk = &fullDisk{steps}
		err := db.add(2)
		want := []int64{1}
		if err == nil || strings.Contains(err.Error(), "may or may not last") {
			want = append(want, 2)
		} else if !strings.Contains(err.Error(), syscall.ENOSPC.Error()) {
			t.Fatalf("step %d gave %v", steps, err)
		} else if files := must(os.ReadDir(db.store.dataPath(""))); len(files) != len(tables) {
			t.Errorf("step %d left %d data files", steps, len(files))
		}
		db.expect(want...)
		open(t, folder).expect(want...)

		db.store.disk = &fullDisk{1000}
		must(0, db.add(3))
		open(t, folder).expect(append(want, 3)...)
		if err == nil {
			if steps != 12 {
				t.Errorf("a commit of two files took %d steps, want 12", steps)
			}
			return
		}
	}
}

func TestShapesSurviveTheManifest(t *testing.T) {
	inner := vector.StructOf(vector.Schema{{Name: "at", Type: vector.TimestampType}, {Name: "tags", Type: vector.ListOf(vector.TextType)}})
	for _, want := range []vector.Type{vector.JSONType, vector.ListOf(inner), vector.MapOf(vector.DecimalType(9, 2)), vector.ListOf(vector.NullType)} {
		if got, err := encodeType(want).decode(); got != want || err != nil {
			t.Errorf("%#v came back as %#v, %v", want, got, err)
		}
	}
}
