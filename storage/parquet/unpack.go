package parquet

import "encoding/binary"

// unpackWide is kernel.Unpack for values of up to 64 bits, and any number of them.
func unpackWide(dst []int64, src []byte, width int) {
	mask := uint64(1)<<width - 1
	for i := range dst {
		bit := i * width
		word := src[min(bit>>3, len(src)):]
		if len(word) < 9 {
			var padded [9]byte
			copy(padded[:], word)
			word = padded[:]
		}
		low, high := binary.LittleEndian.Uint64(word), uint64(word[8])
		dst[i] = int64((low>>(bit&7) | high<<1<<(63-bit&7)) & mask)
	}
}
