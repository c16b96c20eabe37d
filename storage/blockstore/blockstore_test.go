package blockstore

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"testing"

	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/vector"
)

const columnBytes = 1024 // of what newChunk makes

// newBudget returns room for some columns, which must all be freed by the end of the test.
func newBudget(t *testing.T, columns int64) *vector.Budget {
	budget := vector.NewBudget(columns * columnBytes)
	t.Cleanup(func() {
		if budget.Used() != 0 {
			t.Errorf("%d bytes are left", budget.Used())
		}
	})
	return budget
}

func newChunk(t *testing.T, budget *vector.Budget, value float64) *vector.Chunk {
	t.Helper()
	arena := vector.NewArena(budget)
	defer arena.Close()
	builder := vector.NewChunkBuilder(arena, []vector.Type{vector.DoubleType}, vector.Transient)
	values := vector.OfFloats(slices.Repeat([]float64{value}, columnBytes/8))
	if err := builder.Append(&vector.Batch{Len: values.Len, Cols: []vector.Vector{values}}); err != nil {
		t.Fatal(err)
	}
	chunk, err := builder.Finish(nil)
	if err != nil {
		t.Fatal(err)
	}
	return chunk
}

func columnKey(chunk uint64, name string) vector.ColumnKey {
	return vector.ColumnKey{Chunk: vector.ChunkID{chunk}, Name: name}
}

// watched is a cache that remembers what it has reported.
type watched struct {
	*Cache
	t      *testing.T
	budget *vector.Budget
	held   map[uint64]bool
}

func newWatched(t *testing.T, columns int64) *watched {
	w := &watched{t: t, budget: newBudget(t, columns), held: map[uint64]bool{}}
	w.Cache = NewCache(func(key Key, held bool) {
		id := key.Chunk[0] + uint64(key.RDD)
		if w.held[id] == held {
			t.Errorf("%v was reported as %v twice", key, held)
		}
		if w.held[id] = held; !held {
			delete(w.held, id)
		}
	})
	w.budget.OnPressure(w.Evict)
	t.Cleanup(w.Close)
	return w
}

func (w *watched) add(chunk uint64, name string) {
	w.PutColumn(columnKey(chunk, name), newChunk(w.t, w.budget, float64(chunk)).Cols[0])
}

func (w *watched) expect(want ...uint64) {
	w.t.Helper()
	if got := slices.Sorted(maps.Keys(w.held)); !slices.Equal(got, want) {
		w.t.Errorf("holds %v, want %v", got, want)
	}
}

func TestPressureEvictsTheLeastRecentlyUsed(t *testing.T) {
	w := newWatched(t, 5) // one of them is for the builder, and the cache keeps clear of the last
	w.add(1, "a")
	w.add(2, "a")
	w.add(3, "a")
	w.Column(columnKey(1, "a")).Release()
	w.add(4, "a")
	w.expect(1, 3, 4)
}

func TestWhatIsBeingReadIsNotEvicted(t *testing.T) {
	w := newWatched(t, 8)
	w.add(1, "a")
	w.add(2, "a")
	w.PutPartition(Key{RDD: 3}, []*vector.Chunk{newChunk(t, w.budget, 0), newChunk(t, w.budget, 0)})
	column := w.Column(columnKey(1, "a"))
	chunks, _ := w.Partition(Key{RDD: 3})
	chunks[0].Release()
	if _, err := w.budget.Alloc(6 * columnBytes); !sqlerr.Has(err, sqlerr.OutOfMemory) {
		t.Errorf("got %v", err)
	}
	w.expect(1, 3)
	column.Release()
	chunks[1].Release()
	if !w.Evict(1<<20) || w.Evict(1) {
		t.Error("Evict misreported what it freed")
	}
	w.expect()
}

func TestChunkIsHeldWhileAnyOfItsColumnsIs(t *testing.T) {
	w := newWatched(t, 8)
	w.add(1, "a")
	w.add(1, "b")
	w.add(1, "b")
	if w.budget.Used() != 2*columnBytes {
		t.Errorf("two columns take %d bytes", w.budget.Used())
	}
	if other := (vector.ColumnKey{Chunk: vector.ChunkID{1}, Name: "a", Type: vector.BigIntType}); w.Column(other) != nil {
		t.Error("a column was found under another type")
	}
	w.Evict(1)
	w.expect(1)
	w.Evict(1)
	w.expect()
}

func TestDroppedColumnLastsForItsReader(t *testing.T) {
	w := newWatched(t, 8)
	w.add(1, "a")
	w.add(1, "b")
	w.add(2, "a")
	column := w.Column(columnKey(1, "a"))
	defer column.Release()
	w.Drop([]Key{{Chunk: vector.ChunkID{1}}, {Chunk: vector.ChunkID{9}}})
	w.expect(2)
	w.Close()
	w.add(3, "a")
	w.expect()
	if column.Value(0).Float != 1 || w.budget.Used() != columnBytes {
		t.Errorf("read %v with %d bytes in use", column.Value(0), w.budget.Used())
	}
}

func TestEmptyPartitionIsFound(t *testing.T) {
	w := newWatched(t, 1)
	w.PutPartition(Key{RDD: 1}, nil)
	_, found := w.Partition(Key{RDD: 1})
	if _, other := w.Partition(Key{RDD: 1, Partition: 1}); !found || other {
		t.Errorf("found it: %v, and its neighbour: %v", found, other)
	}
}

func TestReadersShareACacheUnderPressure(t *testing.T) {
	w := newWatched(t, 16)
	var readers sync.WaitGroup
	for reader := range uint64(4) {
		readers.Go(func() {
			for i := range uint64(500) {
				chunk := i * (reader + 1) % 23
				w.add(chunk, "a")
				if column := w.Column(columnKey(chunk, "a")); column != nil {
					if got := column.Value(5).Float; got != float64(chunk) {
						t.Errorf("chunk %d holds %v", chunk, got)
					}
					column.Release()
				}
			}
		})
	}
	readers.Wait()
}

func newBlock(t *testing.T, budget *vector.Budget, value float64) *vector.Block {
	return &vector.Block{Segments: []vector.Segment{{Chunk: newChunk(t, budget, value), Offsets: []int32{0, 28, 128}}}}
}

func describe(block *vector.Block) (text string) {
	if block == nil {
		return "none"
	}
	defer block.Release()
	for _, segment := range block.Segments {
		text += fmt.Sprint(segment.Chunk.Cols[0].Value(127).Float, segment.Offsets)
	}
	if block.Marks != nil {
		text += fmt.Sprint(" marks ", block.Marks.Cols[0].Value(0).Float)
	}
	return text
}

func TestShufflesKeepAttemptsApart(t *testing.T) {
	budget, store := newBudget(t, 8), NewShuffles()
	expect := func(id BlockID, want string) {
		t.Helper()
		if got := describe(store.Get(id)); got != want {
			t.Errorf("block %v is %s, want %s", id, got, want)
		}
	}
	ids := []BlockID{{1, 10}, {1, 11}, {2, 12}}
	for _, id := range ids {
		store.Put(id, newBlock(t, budget, float64(id.Attempt)))
	}
	store.Drop(ids[0])
	expect(ids[0], "none")
	expect(ids[1], "11 [0 28 128]")
	store.DropShuffle(1)
	expect(ids[1], "none")
	pinned := store.Get(ids[2])
	store.Close()
	store.Put(ids[0], newBlock(t, budget, 0))
	expect(ids[0], "none")
	if got := describe(pinned); got != "12 [0 28 128]" {
		t.Errorf("the pinned block is %s", got)
	}
}

func TestBlockCrossesTheWireWholeOrNotAtAll(t *testing.T) {
	budget := newBudget(t, 64)
	full := newBlock(t, budget, 1)
	full.Segments, full.Marks = append(full.Segments, newBlock(t, budget, 2).Segments...), newChunk(t, budget, 3)
	for block, want := range map[*vector.Block]string{{}: "", full: "1 [0 28 128]2 [0 28 128] marks 3"} {
		data, err := EncodeBuckets(budget, block, 0, 2)
		block.Release()
		if err != nil {
			t.Fatal(err)
		}
		decoded, err := DecodeBlock(budget, data)
		if got := describe(decoded); err != nil || got != want {
			t.Errorf("decoded %s with error %v, want %s", got, err, want)
		}
		for i := range data {
			flipped := slices.Clone(data)
			flipped[i] ^= 1
			for _, damaged := range [][]byte{data[:i], flipped} {
				if _, err := DecodeBlock(budget, damaged); !errors.Is(err, vector.ErrCorrupt) {
					t.Fatalf("damage at byte %d gave %v", i, err)
				}
			}
		}
	}
}
