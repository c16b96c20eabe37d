package storage_test

import (
	"bytes"
	"encoding/gob"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/storage"
	"github.com/volleysql/volley/vector"
)

var numbers = vector.Schema{{Name: "n", Type: vector.BigIntType, NotNull: true}}

// harness is a catalog that must have freed everything, once, by the end of the test.
type harness struct {
	*storage.Catalog
	t      *testing.T
	budget *vector.Budget

	mu    sync.Mutex
	freed []vector.ChunkID
}

func newHarness(t *testing.T, options storage.Options) *harness {
	h := &harness{t: t, budget: vector.NewBudget(1 << 28)}
	if options.Budget == nil {
		options.Budget = h.budget
	}
	options.ChunksFreed = func(ids []vector.ChunkID) {
		h.mu.Lock()
		defer h.mu.Unlock()
		for _, id := range ids {
			if slices.Contains(h.freed, id) {
				t.Errorf("chunk %x was freed twice", id)
			}
			h.freed = append(h.freed, id)
		}
	}
	h.Catalog = storage.NewCatalog(options)
	t.Cleanup(func() {
		if h.Close(); h.budget.Used() != 0 {
			t.Errorf("%d bytes leaked", h.budget.Used())
		}
	})
	return h
}

func (h *harness) ok(err error) {
	h.t.Helper()
	if err != nil {
		h.t.Fatal(err)
	}
}

func (h *harness) fails(err error, code sqlerr.Code) {
	h.t.Helper()
	if !sqlerr.Has(err, code) {
		h.t.Errorf("got %v, want an error with the code %d", err, code)
	}
}

func (h *harness) chunkOf(t vector.Type, v vector.Vector) *vector.Chunk {
	arena := vector.NewArena(h.budget)
	defer arena.Close()
	builder := vector.NewChunkBuilder(arena, []vector.Type{t}, vector.Lasting)
	h.ok(builder.Append(&vector.Batch{Len: v.Len, Cols: []vector.Vector{v}}))
	chunk, err := builder.Finish(nil)
	h.ok(err)
	return chunk
}

func sequence(from, to int64) (values []int64) {
	for n := from; n < to; n++ {
		values = append(values, n)
	}
	return values
}

// name is that of the one table that the tests use.
var name = storage.Name{Database: storage.DefaultDatabase, Table: "t"}

// commit runs change in a transaction that has locked the table.
func (h *harness) commit(change func(*storage.Tx) error) error {
	tx, err := h.Begin()
	h.ok(err)
	defer tx.Rollback()
	_, err = tx.Lock(h.t.Context(), name)
	h.ok(err)
	if err := change(tx); err != nil {
		return err
	}
	return tx.Commit(h.t.Context())
}

func (h *harness) create(values ...int64) error {
	table, err := h.NewTable(name, numbers, storage.Rules{})
	h.ok(err)
	defer table.Release()
	h.ok(h.commit(func(tx *storage.Tx) error { tx.PutTable(table); return nil }))
	return h.add(table, values...)
}

func (h *harness) drop() error {
	return h.commit(func(tx *storage.Tx) error { tx.Put(name, nil); return nil })
}

func (h *harness) append(target *storage.Table, chunks ...*vector.Chunk) error {
	return h.commit(func(tx *storage.Tx) error { return tx.Append(h.t.Context(), target.FullName(), chunks) })
}

func (h *harness) add(target *storage.Table, values ...int64) error {
	chunk := h.chunkOf(vector.BigIntType, vector.OfUnboundedInts(values))
	defer chunk.Release()
	return h.append(target, chunk)
}

func (h *harness) version() *storage.Table {
	h.t.Helper()
	tx, err := h.Begin()
	h.ok(err)
	defer tx.Rollback()
	entry, err := tx.Lookup(name)
	h.ok(err)
	return entry.Table
}

func (h *harness) rows(table *storage.Table) (values []int64) {
	h.t.Helper()
	for _, chunk := range table.Chunks {
		col, err := chunk.Ref.Source.ReadColumn(h.budget, 0, numbers[0], vector.Transient)
		h.ok(err)
		for row := range chunk.Ref.Rows {
			values = append(values, col.Value(row).Int.Int64())
		}
		col.Release()
	}
	return values
}

// holds checks a version's rows, and releases it.
func (h *harness) holds(table *storage.Table, want ...int64) {
	h.t.Helper()
	defer table.Release()
	if got := h.rows(table); !slices.Equal(got, want) || table.Rows() != int64(len(want)) {
		h.t.Errorf("the table has %d rows, %v..., want %d", len(got), got[:min(len(got), 5)], len(want))
	}
}

func TestVersionsOutliveChanges(t *testing.T) {
	h := newHarness(t, storage.Options{})
	h.ok(h.create(1, 2))
	first := h.version()
	h.ok(h.add(first, 3, 4))
	h.ok(h.add(first, 5)) // any version names the table
	second := h.version()
	h.ok(h.drop())
	h.ok(h.create(9))
	h.freed = nil // the chunk of 3 and 4, which was merged

	stale := first.Chunks[0].Ref
	h.holds(first, 1, 2)
	if !slices.Equal(h.freed, []vector.ChunkID{stale.ID}) {
		t.Errorf("freed %x, want %x", h.freed, stale.ID)
	}
	if _, err := stale.Source.ReadColumn(h.budget, 0, numbers[0], vector.Transient); err == nil {
		t.Error("read a chunk that was freed")
	}
	h.holds(h.version(), 9)
	h.Close()
	h.holds(second, 1, 2, 3, 4, 5)
}

func TestAppendMergesTheTail(t *testing.T) {
	h := newHarness(t, storage.Options{})
	next := int64(vector.ChunkRows / 2)
	h.ok(h.create(sequence(0, next)...))
	target := h.version()
	defer target.Release()
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		n := random.Int64N(4)
		h.ok(h.add(target, sequence(next, next+n)...))
		next += n
	}
	table := h.version()
	if len(table.Chunks) > 12 || table.Chunks[0].Ref.ID != target.Chunks[0].Ref.ID {
		t.Errorf("%d chunks, of which the large one must be as it was", len(table.Chunks))
	}
	stats := table.Stats(0)
	if !stats.Unique || stats.Min != vector.IntValue(0) || stats.Max != vector.IntValue(next-1) ||
		stats.Distinct < 0.85*float64(next) || stats.Distinct > 1.15*float64(next) {
		t.Errorf("%v distinct of %d, in %+v", stats.Distinct, next, stats.Summary)
	}
	h.holds(table, sequence(0, next)...)
}

func TestAppendNeedsNoMemoryToMerge(t *testing.T) {
	h := newHarness(t, storage.Options{Budget: vector.NewBudget(0)})
	h.ok(h.create(1))
	target := h.version()
	h.ok(h.add(target, 2))
	h.ok(h.add(target, 3))
	target.Release()
	h.holds(h.version(), 1, 2, 3)
}

func TestAppendIsAllOrNothing(t *testing.T) {
	h := newHarness(t, storage.Options{})
	h.ok(h.create(1))
	target := h.version()
	defer target.Release()
	good := h.chunkOf(vector.BigIntType, vector.OfUnboundedInts([]int64{2}))
	null := h.chunkOf(vector.BigIntType, vector.FromValues(vector.BigIntType, []vector.Value{vector.NullValue}))
	text := h.chunkOf(vector.TextType, vector.OfStrings([]string{"x"}))
	h.fails(h.append(target, good, null), sqlerr.NullNotAllowed)
	for _, misfit := range []*vector.Chunk{text, {Len: 1}} {
		if h.append(target, good, misfit) == nil {
			t.Error("appended a chunk of another shape")
		}
	}
	for _, chunk := range []*vector.Chunk{good, null, text} {
		chunk.Release()
	}
	h.holds(h.version(), 1)
}

func TestConcurrentAppendsLoseNothing(t *testing.T) {
	h := newHarness(t, storage.Options{})
	h.ok(h.create())
	const writers, each = 4, 100
	var group sync.WaitGroup
	for w := range int64(writers) {
		group.Go(func() {
			for i := range int64(each) {
				table := h.version()
				if i > 0 && !slices.Contains(h.rows(table), w*each+i-1) {
					t.Error("a writer does not see its own row")
				}
				if err := h.add(table, w*each+i); err != nil {
					t.Error(err)
				}
				table.Release()
			}
		})
	}
	group.Wait()
	table := h.version()
	defer table.Release()
	if got := slices.Sorted(slices.Values(h.rows(table))); !slices.Equal(got, sequence(0, writers*each)) {
		t.Errorf("the table has %v", got)
	}
}

func TestDecodedChunksAreFetchedFromTheCatalog(t *testing.T) {
	h := newHarness(t, storage.Options{})
	h.ok(h.create(5, 1<<40))
	table := h.version()
	var wire bytes.Buffer
	var remote storage.Chunk
	h.ok(gob.NewEncoder(&wire).Encode(table.Chunks[0].Ref))
	h.ok(gob.NewDecoder(&wire).Decode(&remote.Ref))
	if _, err := remote.Ref.Source.ReadColumn(h.budget, 0, numbers[0], vector.Lasting); err == nil {
		t.Error("read a chunk with no server")
	}
	remote.Ref.Attach(h.Catalog)
	if remote.Ref.Source.Resident() || !table.Chunks[0].Ref.Source.Resident() {
		t.Error("only the original is resident")
	}
	h.holds(&storage.Table{Chunks: []*storage.Chunk{&remote}}, 5, 1<<40)

	table.Release()
	h.ok(h.drop())
	if _, err := h.FetchColumn(remote.Ref.ID, 0); err == nil {
		t.Error("fetched a chunk of a dropped table")
	}
}
