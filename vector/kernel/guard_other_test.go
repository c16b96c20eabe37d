//go:build !unix

package kernel

import "testing"

// guardedMemory has no guard pages here, so the tests check answers only.
func guardedMemory(_ *testing.T, size int) []byte { return make([]byte, size) }
