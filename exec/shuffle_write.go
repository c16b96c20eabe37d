package exec

import (
	"github.com/volleysql/volley/exec/order"
	"github.com/volleysql/volley/rdd"
	"github.com/volleysql/volley/storage/spill"
	"github.com/volleysql/volley/vector"
)

// HashBuckets is the number of buckets in a shuffle by key, and the most in any shuffle.
const HashBuckets = 256

// Writer is the map side of a shuffle. With neither Keys nor Bounds it writes one bucket.
type Writer struct {
	Types []vector.Type
	// Keys, if any, are the columns whose hash picks a row's bucket.
	Keys []int
	// Order and Bounds put a row in the bucket of the first bound that is not below its place.
	Order  []order.Key
	Bounds []order.Place
	// SampleEvery, if set, has the writer report the place of one row in so many. It keeps only the columns in Types, which may be none.
	SampleEvery int
}

// Buckets returns the number of buckets that w writes.
func (w *Writer) Buckets() int {
	if len(w.Keys) > 0 {
		return HashBuckets
	}
	return len(w.Bounds) + 1
}

// Write implements ShuffleWriter.
func (w *Writer) Write(task rdd.TaskContext, input rdd.BatchReader) (*vector.Block, []uint64, error) {
	arena := task.Arena()
	b := &blockWriter{
		Writer: w, arena: arena, rows: vector.NewChunkBuilder(arena, w.Types, vector.Transient),
		words: arena.Buffer(), scratch: arena.Buffer(), block: new(vector.Block), disk: spill.NewWriter(arena),
	}
	if w.Order != nil {
		b.ranges = order.NewRanges(arena, w.Order, w.Bounds)
	}
	task.Defer(b.block.Release)
	defer b.disk.Close()
	if err := rdd.Drain(input, b.add); err != nil {
		return nil, nil, err
	}
	if err := b.endSegment(); err != nil {
		return nil, nil, err
	}
	if joined, ok := rdd.Unwrap(input).(*joinReader); ok && joined.ExportsMarks {
		if err := b.addMarks(joined.prober.Marks); err != nil {
			return nil, nil, err
		}
	}
	b.block.Retain()
	return b.block, b.sample, nil
}

type blockWriter struct {
	*Writer
	arena          *vector.Arena
	rows           *vector.ChunkBuilder
	buckets        []uint8 // by row of the segment
	order          []uint32
	words, scratch *vector.Buffer
	ranges         *order.Ranges
	block          *vector.Block
	disk           *spill.Writer
	sample         []uint64
	nextSample     int // a row of the next batch
}

func (b *blockWriter) add(batch *vector.Batch) (err error) {
	if b.Buckets() > 1 {
		if b.buckets, err = vector.Resize(b.arena, b.buckets, b.rows.Len()+batch.Len); err != nil {
			return err
		}
		b.route(b.buckets[b.rows.Len():], batch)
	} else if b.SampleEvery > 0 {
		b.takeSample(batch)
	}
	if err := b.rows.Append(batch); err != nil || !b.rows.Full() {
		return err
	}
	return b.endSegment()
}

func (b *blockWriter) route(buckets []uint8, batch *vector.Batch) {
	if len(b.Keys) > 0 {
		hashes := b.words.Hashes(batch.Len)
		vector.HashRows(hashes, batch, b.Keys, b.scratch)
		for i, hash := range hashes {
			buckets[i] = uint8(hash)
		}
		return
	}
	b.ranges.Route(buckets, batch)
}

func (b *blockWriter) takeSample(batch *vector.Batch) {
	for ; b.nextSample < batch.Len; b.nextSample += b.SampleEvery {
		place := b.ranges.Place(batch, b.nextSample)
		b.sample = append(b.sample, place[:]...)
	}
	b.nextSample -= batch.Len
}

func (b *blockWriter) endSegment() (err error) {
	n := b.rows.Len()
	if n == 0 {
		return nil
	}
	offsets := make([]int32, b.Buckets()+1)
	if b.Buckets() == 1 {
		offsets[1] = int32(n)
	} else {
		if b.order, err = vector.Resize(b.arena, b.order, n); err != nil {
			return err
		}
		orderByBucket(b.order, offsets, b.buckets[:n])
	}
	chunk, err := b.rows.Finish(b.order)
	if err != nil {
		return err
	}
	segment, err := b.disk.Keep(vector.Segment{Chunk: chunk, Offsets: offsets})
	if err == nil {
		b.block.Segments = append(b.block.Segments, segment)
	}
	return err
}

// orderByBucket is a counting sort.
func orderByBucket(order []uint32, offsets []int32, buckets []uint8) {
	var next [HashBuckets]int32
	for _, bucket := range buckets {
		next[bucket]++
	}
	for bucket := range offsets[1:] {
		offsets[bucket+1], next[bucket] = offsets[bucket]+next[bucket], offsets[bucket]
	}
	for row, bucket := range buckets {
		order[next[bucket]] = uint32(row)
		next[bucket]++
	}
}

func (b *blockWriter) addMarks(marks vector.Bitmap) (err error) {
	if !marks.Any() {
		return nil
	}
	words := vector.OfUnboundedInts(vector.Reinterpret[int64](marks))
	builder := vector.NewChunkBuilder(b.arena, []vector.Type{vector.BigIntType}, vector.Transient)
	if err := builder.Append(&vector.Batch{Len: words.Len, Cols: []vector.Vector{words}}); err != nil {
		return err
	}
	b.block.Marks, err = builder.Finish(nil)
	return err
}
