package kernel

import (
	"encoding/binary"
	"math"
	"sync"
	"unsafe"
)

// Compressed text is a random mix of short literals and short copies, so a
// decoder that branches on which is next spends its time on mispredictions. This
// one does not branch. Without its twin, a library's is the faster on numbers and long matches.

// snappyTag is what the first byte of an element says about it.
type snappyTag struct {
	length                 int // of its output, or unusualLength
	offsetMask, offsetHigh int // make a copy's offset from the two bytes that follow
	isCopy                 int // all ones, or zero for a literal
}

const (
	shortLength   = 60 // above this, a literal's length has bytes of its own
	reach         = 64 // the most that is copied for a short element
	unusualLength = 1 << 30
)

var snappyTags = func() (tags [256]snappyTag) {
	for tag := range tags {
		switch tag & 3 {
		case 0:
			tags[tag] = snappyTag{length: tag>>2 + 1}
		case 1:
			tags[tag] = snappyTag{tag>>2&7 + 4, 0xff, tag >> 5 << 8, -1}
		case 2:
			tags[tag] = snappyTag{tag>>2 + 1, 0xffff, 0, -1}
		default:
			tags[tag] = snappyTag{length: unusualLength}
		}
	}
	return tags
}()

// snappyTables are the twin's constants.
type snappyTables struct {
	iota  [64]byte
	steps [64]byte // by kind, in each 16 bytes: an element's size, less a literal's length above one
	// patterns[offset][length:] permutes the last 64 bytes of output and 64 from memory
	// into the next last 64. The offset 0 stands for whatever comes from memory.
	patterns [65][128]byte
}

var theSnappyTables = sync.OnceValue(func() *snappyTables {
	t := new(snappyTables)
	for i := range 64 {
		t.iota[i], t.steps[i] = byte(i), [4]byte{2, 2, 3, 64}[i%4]
		t.patterns[0][i], t.patterns[0][64+i] = byte(i), byte(64+i)
		for offset := 1; offset <= 64; offset++ {
			t.patterns[offset][i], t.patterns[offset][64+i] = byte(i), byte(64-offset+i%offset)
		}
	}
	return t
})

// UnsnappyHasTwin reports whether [Unsnappy] is vectorized, which takes AVX-512.
func UnsnappyHasTwin() bool { return hasTwins && level == avx512 }

// Unsnappy decompresses a Snappy block, and reports whether it held exactly enough to fill dst.
func Unsnappy(dst, src []byte) bool {
	size, s := binary.Uvarint(src)
	if s <= 0 || size != uint64(len(dst)) {
		return false
	}
	d, ok := 0, true
	for ok && s < len(src) {
		if d >= reach && len(dst) <= math.MaxInt32 {
			wrote, read := snappyTwin(dst, src, d, s, &theSnappyTables().iota[0])
			d, s = shortElements(dst, src, d+wrote, s+read)
		}
		d, s, ok = anyElement(dst, src, d, s)
	}
	return ok && d == len(dst)
}

// shortElements decodes from src[s:] into dst[d:], and returns how far it got. It
// stops short of both ends, and of any element that is long, overlaps itself or is invalid.
func shortElements(dst, src []byte, d, s int) (int, int) {
	out, in := unsafe.Pointer(unsafe.SliceData(dst)), unsafe.Pointer(unsafe.SliceData(src))
	dEnd, sEnd := len(dst)-reach, len(src)-reach-1
	sources := [2]unsafe.Pointer{in, out}
	for d < dEnd && s < sEnd {
		head := (*[3]byte)(unsafe.Add(in, s))
		first := int(head[0])
		tag := &snappyTags[first]
		offset := int(binary.LittleEndian.Uint16(head[1:]))&tag.offsetMask | tag.offsetHigh
		if (d-offset)|(offset-tag.length)&tag.isCopy < 0 {
			break
		}
		from := s + 1
		from ^= (from ^ (d - offset)) & tag.isCopy
		to, text := (*[reach / 16][16]byte)(unsafe.Add(out, d)), (*[reach / 16][16]byte)(unsafe.Add(sources[tag.isCopy&1], from))
		to[0] = text[0]
		to[1] = text[1]
		if tag.length > 32 {
			if tag.length > shortLength {
				break
			}
			to[2] = text[2]
			to[3] = text[3]
		}
		d += tag.length
		kind := first & 3 // worked out, since a second load from the table would delay the next element
		s += 1 + kind + (first>>2+1)&((kind-1)>>63)
	}
	return d, s
}

// anyElement decodes the element at src[s], and returns where it ends in each buffer.
func anyElement(dst, src []byte, d, s int) (dEnd, sEnd int, ok bool) {
	first := int(src[s])
	kind, length := first&3, first>>2+1
	extra := [4]int{max(length-60, 0), 1, 2, 4}[kind]
	if s += 1 + extra; s > len(src) {
		return 0, 0, false
	}
	argument := 0
	for i, b := range src[s-extra : s] {
		argument |= int(b) << (8 * i)
	}
	switch {
	case kind == 1:
		length, argument = snappyTags[first].length, argument|snappyTags[first].offsetHigh
	case kind == 0 && extra > 0:
		length = argument + 1
	}
	switch {
	case length > len(dst)-d:
		return 0, 0, false
	case kind == 0:
		return d + length, s + length, copy(dst[d:d+length], src[s:]) == length
	case argument == 0 || argument > d:
		return 0, 0, false
	}
	for done := 0; done < length; {
		done += copy(dst[d+done:d+length], dst[d-argument:d+done])
	}
	return d + length, s, true
}
