//go:build !purego

package text

import "github.com/volleysql/volley/vector/kernel"

//go:noescape
func markAVX2(marks *uint64, data *byte, blocks int, wanted *[4]byte)

func mark(marks []blockMarks, data []byte, delimiter, quote byte) {
	if !kernel.Vectorized() || len(marks) == 0 {
		markGo(marks, data, delimiter, quote)
		return
	}
	data = data[:len(marks)*blockSize]
	markAVX2(&marks[0].delimiters, &data[0], len(marks), &[4]byte{delimiter, quote, '\n', '\r'})
}
