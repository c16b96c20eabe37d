package text

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"unicode/utf8"

	"golang.org/x/sync/errgroup"

	"github.com/volleysql/volley/vector"
)

// column is a column of one file.
type column struct {
	name  string
	index int // among the fields of a CSV row
	evidence
	// decimal is its numbers' separator, or 0 if they can be read with either.
	decimal byte
}

// extent is a run of whole rows.
type extent struct {
	start, end int64
	rows       int
	slots      []slot // set if they are uniform JSON
}

// piece is the survey of the rows from start to end.
type piece struct {
	start, end int64
	extents    []extent
	columns    []*column
	skipped    int
}

type surveyor struct {
	ctx    context.Context
	budget *vector.Budget
	text   *content
	isJSON bool
	layout
}

func (s *surveyor) findLayout(name string, o *options) error {
	arena := vector.NewArena(s.budget)
	defer arena.Close()
	for size := limits.sample; ; size *= 2 {
		n := int(min(int64(size), s.text.size))
		sample, err := vector.MakeZeroed[byte](arena, n+padding)
		if err != nil {
			return err
		}
		if err := readFull(s.text, sample[:n], 0); err != nil {
			return err
		}
		if err = s.layoutFrom(arena, sample[:n], name, o); !errors.Is(err, errShortSample) {
			s.dialect.Decimal, s.dialect.Order = o.Decimal, o.DateOrder
			return err
		}
		if size >= limits.row {
			return flawAt(0, "found no two whole rows in the first %s", vector.FormatBytes(int64(n)))
		}
		arena.Close()
	}
}

func (s *surveyor) layoutFrom(arena *vector.Arena, sample []byte, name string, o *options) error {
	final := int64(len(sample)) == s.text.size
	if at := bytes.IndexByte(sample[:min(len(sample), 16)], 0); at >= 0 {
		return flawAt(at, "it has a zero byte, so it is not UTF-8 text; if it is UTF-16, set encoding='utf-16le'")
	}
	if err := checkEncoding(sample[:bytes.LastIndexAny(sample, "\r\n")+1], 0); err != nil {
		return err
	}
	if len(bytes.TrimLeft(sample, " \t\r\n")) == 0 && !final {
		return errShortSample
	}
	if s.isJSON {
		end, last, err := s.text.trimEnd(" \t\r\n")
		if err == nil {
			s.layout, err = jsonLayout(sample, last, end, o)
		}
		return err
	}
	end, _, err := s.text.trimEnd("\r\n\x1a") // the last is how DOS ended a file
	if err != nil {
		return err
	}
	if end <= int64(len(sample)) {
		sample, final = sample[:end], true
	}
	if s.layout, err = csvLayout(arena, sample, final, name, o); err != nil {
		return err
	}
	if s.dialect.Width > 0 {
		s.end = end
	}
	return checkEncoding(sample[:s.start], 0)
}

// trimEnd returns where the text ends without its last bytes that are in set, and the byte before them.
func (c *content) trimEnd(set string) (end int64, last byte, err error) {
	buffer := make([]byte, 4<<10)
	for end = c.size; end > 0; {
		tail := buffer[:min(end, int64(len(buffer)))]
		end -= int64(len(tail))
		if err := readFull(c, tail, end); err != nil {
			return 0, 0, err
		}
		if tail = bytes.TrimRight(tail, set); len(tail) > 0 {
			return end + int64(len(tail)), tail[len(tail)-1], nil
		}
	}
	return 0, 0, nil
}

func checkEncoding(data []byte, base int) error {
	if utf8.Valid(data) {
		return nil
	}
	for at := 0; ; {
		r, size := utf8.DecodeRune(data[at:])
		if r == utf8.RuneError && size == 1 {
			return flawAt(base+at, "byte 0x%02X is not valid UTF-8; name the file's encoding, as in encoding='windows-1252'", data[at])
		}
		at += size
	}
}

// cover surveys all the rows. Each goroutine guesses where a row starts, which
// cannot be known without reading all that comes before. A piece counts only if
// the one before it ends just there; what the pieces leave out is surveyed afterwards.
func (s *surveyor) cover(threads int) (pieces []*piece, err error) {
	var guesses []*piece
	if size := int64(limits.piece); s.end-s.start > size {
		guesses = make([]*piece, (s.end-s.start+size-1)/size)
		var group errgroup.Group
		group.SetLimit(max(threads, 1))
		for i := range guesses {
			group.Go(func() (err error) {
				defer func() {
					if bug := recover(); bug != nil { // no caller's recover reaches this goroutine
						err = fmt.Errorf("internal error: %v", bug)
					}
				}()
				from := s.start + int64(i)*size
				guesses[i] = s.guess(from, min(from+size, s.end))
				return nil
			})
		}
		if err := group.Wait(); err != nil {
			return nil, err
		}
	}
	at := s.start
	for _, guess := range append(guesses, &piece{start: s.end, end: s.end}) {
		if guess != nil && at < guess.start {
			gap, err := s.survey(at, guess.start, limits.row)
			if err != nil {
				return nil, err
			}
			pieces, at = append(pieces, gap), gap.end
		}
		if guess != nil && at == guess.start {
			pieces, at = append(pieces, guess), guess.end
		}
	}
	return pieces, nil
}

// guess surveys from the first place after from where rows seem to start, or returns nil.
func (s *surveyor) guess(from, limit int64) *piece {
	const tries = 32
	for range tries {
		start, ok := s.likelyStart(from, limit)
		if !ok {
			break
		}
		p, err := s.survey(start, limit, limits.piece/16)
		wrong, isFlaw := errors.AsType[*flaw](err)
		if !isFlaw {
			return p
		}
		from = max(start, wrong.offset) + 1
	}
	return nil
}

// likelyStart finds the first start of a line from from on, or in a JSON array, of an object that follows another.
func (s *surveyor) likelyStart(from, limit int64) (int64, bool) {
	if from == s.start {
		return from, true
	}
	buffer := make([]byte, 4<<10)
	var before [2]byte
	for at := from - 1; at < limit; at += int64(len(buffer)) {
		data := buffer[:min(int64(len(buffer)), limit-at)]
		if readFull(s.text, data, at) != nil {
			break
		}
		for i, c := range data {
			switch {
			case s.dialect.Array && c <= ' ':
				continue
			case s.dialect.Array && c == '{' && before == [2]byte{'}', ','},
				!s.dialect.Array && (before[1] == '\n' || before[1] == '\r' && c != '\n') && (!s.dialect.JSON || s.dialect.Bare || c == '{'):
				return at + int64(i), true
			}
			before = [2]byte{before[1], c}
		}
	}
	return 0, false
}

// survey goes through the rows that start from start and before limit.
func (s *surveyor) survey(start, limit int64, maxRow int) (*piece, error) {
	arena := vector.NewArena(s.budget)
	defer arena.Close()
	split := newExplorer(&s.dialect, arena, nil)
	w := walker{ctx: s.ctx, arena: arena, text: s.text, split: split, maxRow: maxRow}
	p, o := &piece{start: start}, observer{dialect: &s.dialect}
	run := extent{start: start}
	end, err := w.walk(start, limit, s.end, func(b *batch) error {
		if err := checkEncoding(b.data[b.start:b.end], b.start); err != nil {
			return err
		}
		for c := range split.width() {
			if c == len(p.columns) {
				p.columns = append(p.columns, &column{name: split.key(c)})
			}
			if e := &p.columns[c].evidence; s.dialect.JSON || e.saw&sawText == 0 {
				o.observe(e, b.data, split.cells(c))
			}
		}
		if run.rows, run.end = run.rows+b.rows, b.base+int64(b.end); run.isFull(len(p.columns)) {
			p.extents, run = append(p.extents, run), extent{start: run.end}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	if run.rows > 0 {
		p.extents = append(p.extents, run)
	}
	if rows, ok := split.(*jsonSplitter); ok {
		slots := rows.uniformSlots()
		for i := range p.extents {
			p.extents[i].slots = slots
		}
	}
	p.end, p.skipped = end, split.skipped()
	return p, nil
}

// isFull keeps a chunk's columns to a size that a task can hold.
func (x *extent) isFull(columns int) bool {
	const mostCells = 4 << 20
	return x.rows >= 2*vector.ChunkRows || x.rows*columns >= mostCells || x.rows > 0 && x.end-x.start > int64(limits.piece+limits.piece/8)
}
