// Package kernel holds the innermost loops of the engine, over plain slices.
//
// Each has a portable version, which defines its answer. The hottest also have
// AVX-512 and AVX2 twins, picked once at start-up; the purego build tag leaves
// them out. No kernel allocates, keeps a slice, or reads or writes past one.
//
// A mask has a bit per value, in Arrow's bit order, and its bits past the last
// value are zero. Kernels named ...Mask only clear bits, so that filters
// combine by running one after another, and may skip words that are zero.
package kernel

// Integer lists the widths in which integers are stored.
type Integer interface {
	int8 | int16 | int32 | int64
}
