package blockstore

import (
	"encoding/binary"
	"fmt"

	"github.com/zeebo/xxh3"

	"github.com/volleysql/volley/storage/spill"
	"github.com/volleysql/volley/vector"
)

const checksumSize = 8

// EncodeBuckets returns some buckets of a block as frames,
// each led by its length: the marks (empty if there are none), then the offsets
// and the chunk of each segment. An XXH3 checksum of them all comes last.
func EncodeBuckets(budget *vector.Budget, block *vector.Block, firstBucket, endBucket int) (data []byte, err error) {
	if data, err = appendChunk(data, block.Marks); err != nil {
		return nil, err
	}
	err = EachSegment(budget, block, firstBucket, endBucket, func(segment vector.Segment) error {
		offsets, err := binary.Append(nil, binary.LittleEndian, segment.Offsets)
		if err == nil {
			data, err = appendChunk(appendFrame(data, offsets), segment.Chunk)
		}
		return err
	})
	return binary.LittleEndian.AppendUint64(data, xxh3.Hash(data)), err
}

// EachSegment lends visit, for each segment of a block that has rows in some
// buckets, a segment in memory with just those rows.
func EachSegment(budget *vector.Budget, block *vector.Block, firstBucket, endBucket int, visit func(vector.Segment) error) error {
	for _, span := range vector.SpansOf([]*vector.Block{block}, firstBucket, endBucket) {
		segment := *span.Segment
		if segment.Chunk != nil && span.End-span.Start == segment.Chunk.Len {
			segment.Chunk.Retain()
		} else if err := cutSegment(budget, &segment, span); err != nil {
			return err
		}
		err := visit(segment)
		if segment.Chunk.Release(); err != nil {
			return err
		}
	}
	return nil
}

func cutSegment(budget *vector.Budget, cut *vector.Segment, span vector.Span) (err error) {
	arena := vector.NewArena(budget)
	defer arena.Close()
	var rows *vector.ChunkBuilder
	var slicer vector.Slicer
	err = vector.Spans{span}.EachPage(budget, func(page *vector.Chunk, start, end int) (err error) {
		if rows == nil {
			types := make([]vector.Type, len(page.Cols))
			for i, col := range page.Cols {
				types[i] = col.Type
			}
			rows = vector.NewChunkBuilder(arena, types, vector.Transient)
		}
		for cols := page.Vectors(); start < end && err == nil; start += vector.BatchSize {
			err = rows.Append(slicer.Slice(cols, start, min(start+vector.BatchSize, end)))
		}
		return err
	})
	if err != nil {
		return err
	}
	*cut = vector.Segment{Offsets: make([]int32, len(cut.Offsets))}
	for bucket, offset := range span.Segment.Offsets {
		cut.Offsets[bucket] = min(max(offset, int32(span.Start)), int32(span.End)) - int32(span.Start)
	}
	cut.Chunk, err = rows.Finish(nil)
	return err
}

func appendChunk(data []byte, chunk *vector.Chunk) ([]byte, error) {
	if chunk == nil {
		return appendFrame(data, nil), nil
	}
	frame, err := chunk.Encode()
	return appendFrame(data, frame), err
}

func appendFrame(data, frame []byte) []byte {
	return append(binary.AppendUvarint(data, uint64(len(frame))), frame...)
}

// DecodeBlock returns the block that [EncodeBuckets] wrote, which the caller
// releases. For damaged data the error wraps [vector.ErrCorrupt].
func DecodeBlock(budget *vector.Budget, data []byte) (*vector.Block, error) {
	frames, ok := splitFrames(data)
	if !ok {
		return nil, fmt.Errorf("%w: %d bytes are not a whole block", vector.ErrCorrupt, len(data))
	}
	arena := vector.NewArena(budget)
	defer arena.Close()
	block, disk := new(vector.Block), spill.NewWriter(arena)
	defer disk.Close()
	if len(frames[0]) > 0 {
		marks, err := vector.DecodeChunk(budget, frames[0], vector.Transient)
		if err != nil {
			return nil, err
		}
		block.Marks = marks
	}
	for frames = frames[1:]; len(frames) > 0; frames = frames[2:] {
		chunk, err := vector.DecodeChunk(budget, frames[1], vector.Transient)
		if err != nil {
			block.Release()
			return nil, err
		}
		offsets := make([]int32, len(frames[0])/4)
		for i := range offsets {
			offsets[i] = int32(binary.LittleEndian.Uint32(frames[0][4*i:]))
		}
		segment, err := disk.Keep(vector.Segment{Chunk: chunk, Offsets: offsets})
		if err != nil {
			block.Release()
			return nil, err
		}
		block.Segments = append(block.Segments, segment)
	}
	return block, nil
}

func splitFrames(data []byte) (frames [][]byte, ok bool) {
	end := len(data) - checksumSize
	if end < 0 || binary.LittleEndian.Uint64(data[end:]) != xxh3.Hash(data[:end]) {
		return nil, false
	}
	for data = data[:end]; len(data) > 0; {
		size, skip := binary.Uvarint(data)
		if skip <= 0 || size > uint64(len(data)-skip) {
			return nil, false
		}
		frames, data = append(frames, data[skip:][:size]), data[skip+int(size):]
	}
	return frames, len(frames)%2 == 1
}
