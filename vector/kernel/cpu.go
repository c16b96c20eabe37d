package kernel

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"unsafe"

	"golang.org/x/sys/cpu"
)

// cpuLevel is a set of instructions that the twins are written for.
type cpuLevel uint8

const (
	portable cpuLevel = iota
	avx2
	avx512
)

var levelNames = []string{portable: "portable", avx2: "avx2", avx512: "avx512"}

// level is read by every twin.
var level = func() cpuLevel {
	chosen, err := lowerLevel(supportedLevel(), os.Getenv("VOLLEY_CPU"))
	if err != nil {
		fmt.Fprintln(os.Stderr, "volley:", err) // there is no caller yet to return it to
	}
	return chosen
}()

// Vectorized reports whether AVX-512 or AVX2 kernels are in use.
func Vectorized() bool { return hasTwins && level > portable }

func supportedLevel() cpuLevel {
	switch x := &cpu.X86; {
	case !hasTwins || !x.HasAVX2 || !x.HasBMI1 || !x.HasBMI2 || !x.HasPOPCNT || !x.HasFMA:
		return portable
	case x.HasAVX512F && x.HasAVX512CD && x.HasAVX512BW && x.HasAVX512DQ && x.HasAVX512VL && x.HasAVX512VBMI && x.HasAVX512VBMI2:
		return avx512
	}
	return avx2
}

// lowerLevel returns supported, or the level that is named if that is lower.
func lowerLevel(supported cpuLevel, name string) (cpuLevel, error) {
	if name == "" {
		return supported, nil
	}
	named := slices.Index(levelNames, strings.ToLower(name))
	if named < 0 {
		return supported, fmt.Errorf("ignoring VOLLEY_CPU=%q, which is not one of %s", name, strings.Join(levelNames, ", "))
	}
	return min(supported, cpuLevel(named)), nil
}

// start and sizeOf describe integers of any width to a twin.
func start[T Integer](values []T) *byte { return (*byte)(unsafe.Pointer(unsafe.SliceData(values))) }

func sizeOf[T Integer]() int {
	var zero T
	return int(unsafe.Sizeof(zero))
}
