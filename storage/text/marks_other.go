//go:build !amd64 || purego

package text

func mark(marks []blockMarks, data []byte, delimiter, quote byte) {
	markGo(marks, data, delimiter, quote)
}
