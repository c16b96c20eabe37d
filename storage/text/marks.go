package text

const (
	blockSize = 64
	// stripeBlocks is how many blocks are marked at a time.
	stripeBlocks = 64
)

// blockMarks has a bit for each byte of a block that matters to CSV.
type blockMarks struct{ delimiters, quotes, lineEnds uint64 }

// markGo fills marks from as many blocks of data. It is the portable twin of mark.
func markGo(marks []blockMarks, data []byte, delimiter, quote byte) {
	for b := range marks {
		var m blockMarks
		for i := 0; i < blockSize; i += 8 {
			word := load(data, b*blockSize+i)
			m.delimiters |= equalBits(word, delimiter) << i
			m.quotes |= equalBits(word, quote) << i
			m.lineEnds |= (equalBits(word, '\n') | equalBits(word, '\r')) << i
		}
		marks[b] = m
	}
}

// equalBits returns a bit for each byte of word that is c.
func equalBits(word uint64, c byte) uint64 {
	const low = 0x7f * eachByte
	word ^= uint64(c) * eachByte
	zero := ^(word&low + low | word | low)
	return zero >> 7 * 0x0102040810204080 >> 56
}
