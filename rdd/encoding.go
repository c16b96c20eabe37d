package rdd

import (
	"encoding/binary"
	"encoding/gob"
	"fmt"
)

func init() {
	gob.Register(Narrow{})
	gob.Register(ShuffleRead{})
	gob.Register(&Union{})
	gob.Register(&Cache{})
}

// GobEncode implements gob.GobEncoder. It leaves out Parent and Writer, so an
// encoded stage ends at the shuffles that it reads.
func (s *ShuffleDependency) GobEncode() ([]byte, error) {
	return binary.Append(nil, binary.LittleEndian, []int64{int64(s.ID), int64(s.Maps), int64(s.Buckets)})
}

// GobDecode implements gob.GobDecoder.
func (s *ShuffleDependency) GobDecode(data []byte) error {
	var fields [3]int64
	if _, err := binary.Decode(data, binary.LittleEndian, fields[:]); err != nil {
		return fmt.Errorf("decoding a shuffle dependency: %w", err)
	}
	*s = ShuffleDependency{ID: ShuffleID(fields[0]), Maps: int(fields[1]), Buckets: int(fields[2])}
	return nil
}
