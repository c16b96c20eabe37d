package kernel

// Vectorized reports whether AVX-512 or AVX2 kernels are in use.
func Vectorized() bool { return false }
