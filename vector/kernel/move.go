package kernel

import (
	"math"
	"unsafe"
)

// Widen copies src into dst, which is as long.
func Widen[T Integer](dst []int64, src []T) {
	dst = dst[:len(src)]
	if sizeOf[T]() == 8 {
		copy(dst, asInt64s(src))
		return
	}
	for i := widenTwin(dst, start(src), sizeOf[T]()); i < len(src); i++ {
		dst[i] = int64(src[i])
	}
}

// Narrow copies src, whose values all fit, into dst, which is as long.
func Narrow[T Integer](dst []T, src []int64) {
	dst = dst[:len(src)]
	if sizeOf[T]() == 8 {
		copy(asInt64s(dst), src)
		return
	}
	for i := narrowTwin(src, start(dst), sizeOf[T]()); i < len(src); i++ {
		dst[i] = T(src[i])
	}
}

// Gather sets dst[i] to src[rows[i]]. Rows are in range, in any order.
func Gather[T Integer](dst []int64, src []T, rows []uint32) {
	dst = dst[:len(rows)]
	done := 0
	if worthGathering(len(src), rows) {
		done = gatherTwin(&dst[0], start(src), len(src), sizeOf[T](), rows)
	}
	dst, rows = dst[done:], rows[done:]
	for i, row := range rows {
		dst[i] = int64(src[row])
	}
}

// GatherRows sets dst[i] to src[rows[i]]. Rows are in range, in any order.
func GatherRows(dst, src, rows []uint32) {
	dst = dst[:len(rows)]
	done := 0
	if worthGathering(len(src), rows) {
		done = gatherRowsTwin(&dst[0], &src[0], len(src), rows)
	}
	dst, rows = dst[done:], rows[done:]
	for i, row := range rows {
		dst[i] = src[row]
	}
}

func worthGathering(from int, rows []uint32) bool {
	return len(rows) >= 8 && from > 0 && from <= math.MaxInt32
}

// asInt64s views values, whose type is int64, as such.
func asInt64s[T Integer](values []T) []int64 {
	return unsafe.Slice((*int64)(unsafe.Pointer(start(values))), len(values))
}
