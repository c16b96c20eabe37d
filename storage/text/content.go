package text

import (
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
	"github.com/volleysql/volley/vector"
)

// Input is one version of a file, open for reading.
type Input struct {
	// Name is for messages, and its extension suggests a format.
	Name string
	// Key differs between files, and between versions of one.
	Key  string
	Size int64
	io.ReaderAt
}

// content is a file's text as UTF-8. Every offset in this package is into it.
type content struct {
	io.ReaderAt
	size  int64
	close func()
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

func openContent(ctx context.Context, budget *vector.Budget, in Input, encoding string) (*content, error) {
	magic := make([]byte, min(4, in.Size))
	if err := readFull(in, magic, 0); err != nil {
		return nil, err
	}
	compressed := hasPrefix(magic, gzipMagic) || isZstd(magic)
	if !compressed && isUTF8(encoding) && !hasPrefix(magic, "\xff\xfe") && !hasPrefix(magic, "\xfe\xff") {
		skip := int64(len(magic) - len(bytes.TrimPrefix(magic, []byte(byteOrderMark))))
		return &content{io.NewSectionReader(in, skip, in.Size-skip), in.Size - skip, func() {}}, nil
	}
	c := copies.acquire(copyKey{in.Key, encoding})
	defer c.mu.Unlock()
	if c.file == nil {
		small, err := c.fill(ctx, budget, in, magic)
		if small != nil || err != nil {
			copies.release(c)
			return small, err
		}
		copies.keep(c)
	}
	return &content{c.file, c.size, func() { copies.release(c) }}, nil
}

func isUTF8(encoding string) bool {
	named, err := htmlindex.Get(cmp.Or(encoding, "utf-8"))
	return err == nil && named == unicode.UTF8
}

// decoded lends use the text of a file, as a stream of UTF-8.
func decoded(ctx context.Context, in Input, magic []byte, encoding string, use func(io.Reader) error) (err error) {
	var stream io.Reader = io.NewSectionReader(in, 0, in.Size)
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
			return errChanged
		}
		return err
	}
	return nil
}

var errChanged = errors.New("the file changed while it was being read: run the statement again")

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
	if errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	if f, ok := errors.AsType[*flaw](err); ok {
		return sqlerr.New(sqlerr.BadFile, "cannot read '%s', line %d: %s", name, text.lineOf(f.offset), f.message)
	}
	code := sqlerr.BadFile
	if known, ok := errors.AsType[*sqlerr.Error](err); ok {
		code = known.Code
	}
	return sqlerr.New(code, "cannot read '%s': %v", name, err)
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
