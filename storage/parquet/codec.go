package parquet

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"sync"

	"github.com/andybalholm/brotli"
	"github.com/apache/arrow/go/v17/parquet/compress"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/s2"
	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"
)

type codec struct {
	// decompress reports whether src held exactly enough to fill dst.
	decompress func(dst, src []byte) bool
	// bestRatio is more than the format can reach, so a header that claims it is false.
	bestRatio int
}

const lz4Raw compress.Compression = 7 // Arrow has no name for it

var codecs = map[compress.Compression]codec{
	compress.Codecs.Snappy: {decompressSnappy, 32},
	compress.Codecs.Gzip:   {decompressGzip, 1 << 11},
	compress.Codecs.Brotli: {decompressBrotli, 1 << 22},
	compress.Codecs.Lz4:    {decompressLegacyLZ4, 1 << 8},
	compress.Codecs.Zstd:   {decompressZstd, 1 << 16},
	lz4Raw:                 {decompressLZ4, 1 << 8},
}

func decompressSnappy(dst, src []byte) bool {
	if size, err := s2.DecodedLen(src); err != nil || size != len(dst) {
		return false
	}
	_, err := s2.Decode(dst, src)
	return err == nil
}

var zstdDecoder = sync.OnceValues(func() (*zstd.Decoder, error) {
	return zstd.NewReader(nil, zstd.WithDecoderConcurrency(0), zstd.WithDecodeAllCapLimit(true))
})

func decompressZstd(dst, src []byte) bool {
	decoder, err := zstdDecoder()
	if err != nil {
		return false
	}
	out, err := decoder.DecodeAll(src, dst[:0])
	if err != nil || len(out) != len(dst) {
		return false
	}
	if &out[0] != &dst[0] {
		copy(dst, out)
	}
	return true
}

var gzipReaders = sync.Pool{New: func() any { return new(gzip.Reader) }}

func decompressGzip(dst, src []byte) bool {
	reader, _ := gzipReaders.Get().(*gzip.Reader)
	defer gzipReaders.Put(reader)
	return reader.Reset(bytes.NewReader(src)) == nil && readExactly(dst, reader)
}

func decompressBrotli(dst, src []byte) bool {
	return readExactly(dst, brotli.NewReader(bytes.NewReader(src)))
}

// readExactly reads on to the end of the stream, which is where its checksum is.
func readExactly(dst []byte, stream io.Reader) bool {
	if _, err := io.ReadFull(stream, dst); err != nil {
		return false
	}
	_, err := io.ReadFull(stream, make([]byte, 1))
	return errors.Is(err, io.EOF)
}

func decompressLZ4(dst, src []byte) bool {
	n, err := lz4.UncompressBlock(src, dst)
	return err == nil && n == len(dst)
}

// decompressLegacyLZ4 reads both framings that writers have called LZ4.
func decompressLegacyLZ4(dst, src []byte) bool {
	return decompressHadoopLZ4(dst, src) || decompressLZ4(dst, src)
}

// decompressHadoopLZ4 reads blocks that each follow their two sizes.
func decompressHadoopLZ4(dst, src []byte) bool {
	for len(src) >= 8 {
		size, stored := int(binary.BigEndian.Uint32(src)), int(binary.BigEndian.Uint32(src[4:]))
		if src = src[8:]; size > len(dst) || stored > len(src) || !decompressLZ4(dst[:size], src[:stored]) {
			return false
		}
		dst, src = dst[size:], src[stored:]
	}
	return len(dst) == 0 && len(src) == 0
}
