package kernel

import (
	"slices"
	"testing"
)

func TestUnpack(t *testing.T) {
	eachTrial(t, func(t *trial) {
		width := t.IntN(33)
		want := fill(t.n/8*8, func(int) uint32 { return uint32(t.Uint64() >> (64 - width)) })
		packed := make([]byte, len(want)*width/8)
		for bit := range len(want) * width {
			packed[bit/8] |= byte(want[bit/width]>>(bit%width)&1) << (bit % 8)
		}
		got := guarded(t, make([]uint32, len(want)))
		if Unpack(got, guarded(t, packed), width); !slices.Equal(got, want) {
			t.Fatalf("%d values of %d bits differ", len(want), width)
		}
	})
}
