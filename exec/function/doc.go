// Package function holds the scalar functions and the casts.
//
// [Resolve] and [ResolveCast] take argument types and give an [Overload]: the
// types to cast the arguments to, the result's type, and a [Kernel] that
// computes a batch. Resolving is deterministic, so a plan carries only names and
// types, and each executor resolves them again.
//
// A result is exact, or rounded as its function says, or else an error that
// names the value: nothing wraps. A result in the integer lane is I64 whenever
// its values fit, and its Min and Max cover the values under NULLs too.
//
// Kernels own no memory. A result lives in the caller's buffer or in an argument,
// and lasts as long as both. An Overload may be shared between goroutines; a
// Kernel may not.
package function

//go:generate go test -run TestReferenceIsCurrent -update
