package kernel

// Widen copies src into dst, which is as long.
func Widen[T Integer](dst []int64, src []T) {
	dst = dst[:len(src)]
	for i, v := range src {
		dst[i] = int64(v)
	}
}

// Narrow copies src, whose values all fit, into dst, which is as long.
func Narrow[T Integer](dst []T, src []int64) {
	dst = dst[:len(src)]
	for i, v := range src {
		dst[i] = T(v)
	}
}

// Gather sets dst[i] to src[rows[i]]. Rows are in range, in any order.
func Gather[T Integer](dst []int64, src []T, rows []uint32) {
	dst = dst[:len(rows)]
	for i, row := range rows {
		dst[i] = int64(src[row])
	}
}

// GatherRows sets dst[i] to src[rows[i]]. Rows are in range, in any order.
func GatherRows(dst, src, rows []uint32) {
	dst = dst[:len(rows)]
	for i, row := range rows {
		dst[i] = src[row]
	}
}
