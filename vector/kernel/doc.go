// Package kernel holds the innermost loops of the engine, over plain slices.
//
// Each has a portable loop, which defines its answer. On amd64 it first calls a
// twin in assembly, which does as much of the input as it can and says how much
// that was. No kernel allocates, keeps a slice, or reads or writes past one.
//
// The twins use AVX-512 (with VBMI2: Ice Lake, Zen 4 and later) or AVX2, picked
// once at start-up. Setting the environment variable VOLLEY_CPU to avx2 or
// portable lowers the level, and the purego build tag leaves the twins out.
//
// A mask has a bit per value, in Arrow's bit order, and its bits past the last
// value are zero. Kernels named ...Mask only clear bits, so that filters
// combine by running one after another, and may skip words that are zero.
//
// tools/kernelgen writes the .s files and twins_*.go, the same bytes each time:
//
//	go generate ./vector/kernel
package kernel

//go:generate go run -C ../../tools ./kernelgen ../vector/kernel

// Integer lists the widths in which integers are stored.
type Integer interface {
	int8 | int16 | int32 | int64
}
