package text

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/storage/files"
	"github.com/volleysql/volley/vector"
)

// content is a file's text as UTF-8. Every offset in this package is into it.
type content struct {
	io.ReaderAt
	size int64
	// window is how much to read at a time.
	window int
	close  func()
}

const (
	gzipMagic     = "\x1f\x8b"
	zstdMagic     = "\x28\xb5\x2f\xfd"
	byteOrderMark = "\uFEFF"
	// maxZstdWindow is the most that the zstd command accepts unless it is told otherwise.
	maxZstdWindow = 128 << 20
)

func hasPrefix(data []byte, prefix string) bool {
	return len(data) >= len(prefix) && string(data[:len(prefix)]) == prefix
}

// isZstd also knows the skippable frame that parallel compressors start with.
func isZstd(magic []byte) bool {
	return hasPrefix(magic, zstdMagic) || len(magic) == 4 && magic[0]&0xf0 == 0x50 && string(magic[1:]) == "\x2a\x4d\x18"
}

// openContent returns a file's text, which the caller closes.
func openContent(ctx context.Context, budget *vector.Budget, file *files.File, encoding string) (*content, error) {
	handle, err := file.Open(ctx)
	if err != nil {
		return nil, err
	}
	raw := &content{ReaderAt: handle, size: file.Size(), window: limits.window, close: func() { _ = handle.Close() }}
	if file.IsRemote() {
		raw.window = limits.remoteWindow
	}
	magic := make([]byte, min(4, raw.size))
	if err := readFull(raw, magic, 0); err != nil {
		raw.close()
		return nil, err
	}
	compressed := hasPrefix(magic, gzipMagic) || isZstd(magic)
	if !compressed && isUTF8(encoding) && !hasPrefix(magic, "\xff\xfe") && !hasPrefix(magic, "\xfe\xff") {
		if hasPrefix(magic, byteOrderMark) {
			raw.size -= int64(len(byteOrderMark))
			raw.ReaderAt = io.NewSectionReader(handle, int64(len(byteOrderMark)), raw.size)
		}
		return raw, nil
	}
	defer raw.close()
	c := copies.acquire(copyKey{file.Path, file.Version, encoding})
	defer c.mu.Unlock()
	if c.file == nil {
		stream := bufio.NewReaderSize(io.NewSectionReader(raw, 0, raw.size), int(min(int64(raw.window), raw.size)))
		small, err := c.fill(ctx, budget, stream, magic)
		if small != nil || err != nil {
			copies.release(c)
			return small, err
		}
		copies.keep(c)
	}
	return &content{c.file, c.size, limits.window, func() { copies.release(c) }}, nil
}

func isUTF8(encoding string) bool {
	named, err := htmlindex.Get(cmp.Or(encoding, "utf-8"))
	return err == nil && named == unicode.UTF8
}

// decoded lends use the text of a file, as a stream of UTF-8.
func decoded(ctx context.Context, stream io.Reader, magic []byte, encoding string, use func(io.Reader) error) (err error) {
	switch {
	case hasPrefix(magic, gzipMagic):
		if stream, err = gzip.NewReader(stream); err != nil {
			return err
		}
	case isZstd(magic):
		frames, err := zstd.NewReader(stream, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxZstdWindow))
		if err != nil {
			return err
		}
		defer frames.Close()
		stream = frames
	}
	var fallback transform.Transformer = transform.Nop // UTF-8's own decoder would replace what is invalid
	if !isUTF8(encoding) {
		named, err := htmlindex.Get(encoding)
		if err != nil {
			return err
		}
		fallback = named.NewDecoder()
	}
	return use(cancelable{ctx, transform.NewReader(stream, unicode.BOMOverride(fallback))})
}

type cancelable struct {
	ctx context.Context
	io.Reader
}

func (c cancelable) Read(p []byte) (int, error) {
	if err := c.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := c.Reader.Read(p)
	if errors.Is(err, io.ErrUnexpectedEOF) {
		err = errors.New("its compressed data is cut short")
	}
	return n, err
}

func readFull(from io.ReaderAt, p []byte, offset int64) error {
	if len(p) == 0 {
		return nil
	}
	if n, err := from.ReadAt(p, offset); n < len(p) {
		if errors.Is(err, io.EOF) {
			return files.ErrChanged
		}
		return err
	}
	return nil
}

// flaw is something wrong at a place in the text.
type flaw struct {
	offset  int64
	message string
}

func (f *flaw) Error() string { return f.message }

func flawAt(offset int, format string, args ...any) error {
	return &flaw{int64(offset), fmt.Sprintf(format, args...)}
}

// shifted makes a flaw's offset count from base bytes earlier.
func shifted(err error, base int64) error {
	if f, ok := errors.AsType[*flaw](err); ok {
		return &flaw{f.offset + base, f.message}
	}
	return err
}

// explain names the file, and for a flaw the line.
func explain(name string, text *content, err error) error {
	if f, ok := errors.AsType[*flaw](err); ok {
		return sqlerr.New(sqlerr.BadFile, "cannot read '%s', line %d: %s", name, text.lineOf(f.offset), f.message)
	}
	return files.Error(name, err)
}

// lineOf counts lines as an editor does. Only messages need it, so surveys keep no count.
func (c *content) lineOf(offset int64) int {
	line, buffer, afterReturn := 1, make([]byte, 64<<10), false
	for at := int64(0); at < offset; at += int64(len(buffer)) {
		data := buffer[:min(int64(len(buffer)), offset-at)]
		if readFull(c, data, at) != nil {
			break
		}
		line += bytes.Count(data, []byte("\n")) + bytes.Count(data, []byte("\r")) - bytes.Count(data, []byte("\r\n"))
		if afterReturn && data[0] == '\n' {
			line--
		}
		afterReturn = data[len(data)-1] == '\r'
	}
	return line
}
