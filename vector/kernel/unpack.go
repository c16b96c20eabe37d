package kernel

import (
	"encoding/binary"
	"sync"
)

// groupRoom is what unpackGroups may read from the start of a group: more than
// it needs, so that no index into it has to be checked.
const groupRoom = 128

// Unpack fills dst, whose length is a multiple of 8, with values of up to 32
// bits that are packed from the low bit up. Bits past the end of src are zeros.
func Unpack(dst []uint32, src []byte, width int) {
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
	if dst = dst[:8*groups]; groups > 0 && width <= widestForTwin {
		done := unpackTwin(dst, &src[0], width, &unpackPlans()[width])
		dst, src = dst[done:], src[done/8*width:]
	}
	unpackGroups(dst, src, uint(width))
}

// widestForTwin is the most bits that lie within four bytes wherever they start.
const widestForTwin = 25

// unpackPlans has, for each width and each value of a group, the bytes to take, the bits to shift out, and a mask.
var unpackPlans = sync.OnceValue(func() (plans *[widestForTwin + 1][3][8]uint32) {
	plans = new([widestForTwin + 1][3][8]uint32)
	for width := range plans {
		for i := range 8 {
			bit := i*width - i/4*(width/2*8) // within its half of the vector
			plans[width][0][i], plans[width][1][i], plans[width][2][i] = uint32(bit/8)*0x01010101+0x03020100, uint32(bit%8), 1<<width-1
		}
	}
	return plans
})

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
