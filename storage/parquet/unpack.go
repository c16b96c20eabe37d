package parquet

import "encoding/binary"

// groupRoom is what unpackGroups may read from the start of a group: more than
// it needs, so that no index into it has to be checked.
const groupRoom = 128

// unpack fills dst, whose length is a multiple of 8, with values of up to 32
// bits that are packed from the low bit up. Bits past the end of src are zeros.
func unpack(dst []uint32, src []byte, width int) {
	if width == 0 {
		clear(dst)
		return
	}
	groups := len(dst) / 8
	if len(src) < groups*width+groupRoom {
		groups = max(len(src)-groupRoom, 0) / width
		var padded [3 * groupRoom]byte
		copy(padded[:], src[groups*width:])
		unpackGroups(dst[8*groups:], padded[:], uint(width))
	}
	unpackGroups(dst[:8*groups], src, uint(width))
}

func unpackGroups(dst []uint32, src []byte, width uint) {
	width &= 63
	mask := uint32(1)<<width - 1
	for at := uint(0); len(dst) >= 8; dst, at = dst[8:], at+width {
		group := (*[groupRoom]byte)(src[at:])
		switch {
		case width <= 16: // four values are in one word, wherever they start
			split((*[4]uint32)(dst), bitsAt(group, 0), width, mask)
			split((*[4]uint32)(dst[4:]), bitsAt(group, 4*width), width, mask)
		default:
			for i := range uint(8) {
				dst[i] = uint32(bitsAt(group, i*width)) & mask
			}
		}
	}
}

// bitsAt returns at least 57 bits.
func bitsAt(group *[groupRoom]byte, bit uint) uint64 {
	return binary.LittleEndian.Uint64(group[bit>>3&63:]) >> (bit & 7)
}

func split(dst *[4]uint32, word uint64, width uint, mask uint32) {
	dst[0] = uint32(word) & mask
	word >>= width & 63
	dst[1] = uint32(word) & mask
	word >>= width & 63
	dst[2] = uint32(word) & mask
	word >>= width & 63
	dst[3] = uint32(word) & mask
}

// unpackWide is unpack for values of up to 64 bits, and any number of them.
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
