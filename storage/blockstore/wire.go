package blockstore

import (
	"encoding/binary"
	"fmt"

	"github.com/zeebo/xxh3"

	"github.com/volleysql/volley/vector"
)

const checksumSize = 8

// EncodeBlock returns a block as frames, each led by its length: the marks
// (empty if there are none), then the offsets and the chunk of each segment. An
// XXH3 checksum of them all comes last.
func EncodeBlock(block *vector.Block) (data []byte, err error) {
	if data, err = appendChunk(data, block.Marks); err != nil {
		return nil, err
	}
	for _, segment := range block.Segments {
		offsets, err := binary.Append(nil, binary.LittleEndian, segment.Offsets)
		if err != nil {
			return nil, err
		}
		if data, err = appendChunk(appendFrame(data, offsets), segment.Chunk); err != nil {
			return nil, err
		}
	}
	return binary.LittleEndian.AppendUint64(data, xxh3.Hash(data)), nil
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

// DecodeBlock returns the block that [EncodeBlock] wrote, which the caller
// releases. For damaged data the error wraps [vector.ErrCorrupt].
func DecodeBlock(budget *vector.Budget, data []byte) (*vector.Block, error) {
	frames, ok := splitFrames(data)
	if !ok {
		return nil, fmt.Errorf("%w: %d bytes are not a whole block", vector.ErrCorrupt, len(data))
	}
	block := new(vector.Block)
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
		block.Segments = append(block.Segments, vector.Segment{Chunk: chunk, Offsets: offsets})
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
