package text

import (
	"bytes"
	"errors"
	"fmt"
	"math/bits"

	"github.com/volleysql/volley/vector"
	"github.com/volleysql/volley/vector/kernel"
)

// bareName is the one column of a file whose rows are not objects.
const bareName = "value"

// jsonSplitter checks JSON rows, and notes where each key's value lies.
type jsonSplitter struct {
	*dialect
	arena *vector.Arena
	data  []byte // with its padding
	size  int
	final bool
	at    int

	keys   []*jsonKey // in order of first appearance
	byName map[string]*jsonKey
	first  jsonKey // stands before the first key of a row
	// wanted, if it is not nil, has the only keys whose values are noted.
	wanted map[string]bool
	// serial numbers the rows, to tell when one has a key twice.
	serial int
	rows   int
	bad    int
	// varied is set once the rows are known not to be uniform, and begun after the first of them.
	varied, begun bool
	uniform       *columnwise // nil until it is tried
}

type jsonKey struct {
	name   string
	spans  []span
	serial int
	// Rows mostly repeat their keys. next is the key that last followed this one,
	// and lead the text from the end of this one's value to the start of that one's.
	next *jsonKey
	lead lead
}

// lead is text that can be compared a word at a time.
type lead struct {
	size         int
	words, masks [3]uint64
	text         []byte
}

func (l *lead) set(text []byte) {
	l.size, l.words, l.masks = len(text), [3]uint64{}, [3]uint64{}
	head := text[:min(len(text), 24)]
	for i, c := range head {
		l.words[i/8] |= uint64(c) << (i % 8 * 8)
		l.masks[i/8] |= 0xff << (i % 8 * 8)
	}
	l.text = append(l.text[:0], text...)
}

func (s *jsonSplitter) load(data []byte, final bool) error {
	s.data, s.size, s.final, s.at = data[:len(data)+padding], len(data), final, 0
	s.varied = s.varied || s.wanted != nil || bytes.Contains(data, []byte(`\`+keyEnd))
	if s.uniform != nil {
		s.uniform.loaded = false
	}
	return nil
}

func (s *jsonSplitter) next(limit int) (rows, end int, err error) {
	s.rows = 0
	if err := s.takeUniform(limit); err != nil {
		return 0, 0, err
	}
	for _, key := range s.keys {
		clear(key.spans[min(s.rows, len(key.spans)):])
	}
	for s.rows < batchRows {
		if s.at = skipSpace(s.data, s.at); s.at >= limit {
			break
		}
		known := len(s.keys)
		end, err := s.row(s.at)
		if err == nil {
			s.rows, s.at, s.begun = s.rows+1, end, true
			continue
		}
		s.forgetRow(known)
		wrong, isFlaw := errors.AsType[*flaw](err)
		// A token that the window cuts in two looks wrong from its start.
		const longestToken = len("-Infinity")
		if isFlaw && !s.final && int(wrong.offset)+longestToken > s.size {
			break
		}
		if !isFlaw || !s.SkipBadRows || s.Array {
			return 0, 0, s.advise(err)
		}
		length := bytes.IndexAny(s.data[s.at:s.size], "\r\n")
		if length < 0 && !s.final {
			break
		} else if length < 0 {
			length = s.size - s.at
		}
		s.bad, s.at = s.bad+1, s.at+length
	}
	return s.rows, s.at, nil
}

// row notes the values of the row at start, and returns where the next may start.
func (s *jsonSplitter) row(start int) (end int, err error) {
	switch {
	case s.Bare:
		end, err = s.bare(start)
	case s.data[start] != '{':
		err = flawAt(start, "a row must be a JSON object, but this starts with %s", excerpt(s.data[start:s.size]))
	default:
		end, err = s.object(start)
	}
	if err != nil {
		return 0, err
	}
	switch end = skipSpace(s.data, end); {
	case end == s.size && s.final:
		return end, nil
	case end == s.size || s.Array && s.data[end] != ',':
		return 0, s.wrongAt(end)
	case s.Array:
		return end + 1, nil
	case s.SkipBadRows && !bytes.ContainsAny(s.data[start:end], "\r\n"):
		return 0, s.wrongAt(end) // a line is kept or skipped whole
	}
	return end, nil
}

func (s *jsonSplitter) bare(start int) (int, error) {
	key, err := s.named(bareName)
	if err != nil {
		return 0, err
	}
	end := skipValue(s.data, start, 0)
	if end < 0 {
		return 0, s.wrongAt(^end)
	}
	if key.spans != nil && s.data[start] != 'n' {
		key.spans[s.rows] = span{uint32(start), uint32(end)}
	}
	return end, nil
}

func (s *jsonSplitter) object(i int) (_ int, err error) {
	s.serial++
	data, row, serial := s.data, s.rows, s.serial
	for last := &s.first; ; {
		key, l, text := last.next, &last.lead, data[i:i+24:i+24]
		if key != nil && (load(text, 0)^l.words[0])&l.masks[0]|(load(text, 8)^l.words[1])&l.masks[1]|(load(text, 16)^l.words[2])&l.masks[2] == 0 &&
			(l.size <= 24 || bytes.HasPrefix(data[i:], l.text)) && data[i+l.size] > ' ' {
			i += l.size
		} else if data[i] == '}' {
			s.varied = s.varied || key != nil
			return i + 1, nil
		} else if key, i, err = s.unforeseen(last, i); key == nil {
			s.varied = s.varied || err == nil && (last.next != nil || last == &s.first)
			return i, err
		}
		if key.serial == serial {
			return 0, flawAt(i, "the row has the key %q twice", key.name)
		}
		var end int
		switch c := data[i]; {
		case c == '"':
			// Most values end within a word or two, and are spared a call.
			end = i + 1 + bits.TrailingZeros64(stringStops(load(data, i+1)))/8
			if end == i+9 {
				end += bits.TrailingZeros64(stringStops(load(data, i+9))) / 8
			}
			if end++; data[end-1] != '"' {
				end = skipString(data, i)
			}
		case isDigit(c):
			others := kernel.NotDigits(load(data, i) ^ '0'*eachByte)
			end = i + bits.TrailingZeros64(others)/8
			zeroLeads := c == '0' && end > i+1
			if data[end] == '.' && others != 0 && isDigit(data[end+1]) {
				end = i + bits.TrailingZeros64(others&(others-1))/8
			}
			if data[end] != ',' || zeroLeads {
				end = skipNumber(data, i)
			}
		default:
			if end = skipValue(data, i, 0); c == 'n' && end > 0 {
				i = end
			} else if opensNested(c) {
				s.varied = true
			}
		}
		if end < 0 {
			return 0, s.wrongAt(^end)
		}
		if row < len(key.spans) {
			key.spans[row] = span{uint32(i), uint32(end)}
		}
		key.serial, last, i = serial, key, end
	}
}

// unforeseen reads on from the end of last's value. It returns the next key and where its value starts, or nil and the end of the row.
func (s *jsonSplitter) unforeseen(last *jsonKey, from int) (*jsonKey, int, error) {
	i := skipSpace(s.data, from)
	if last != &s.first && s.data[i] == '}' {
		return nil, i + 1, nil
	} else if last != &s.first && s.data[i] != ',' {
		return nil, 0, s.wrongAt(i)
	}
	if i = skipSpace(s.data, i+1); last == &s.first && s.data[i] == '}' {
		return nil, i + 1, nil
	}
	quoted, value := skipKey(s.data, i)
	if value < 0 {
		return nil, 0, s.wrongAt(^value)
	} else if value >= s.size {
		return nil, 0, s.wrongAt(value)
	}
	key := s.byName[string(quoted[1:len(quoted)-1])]
	if key == nil || bytes.IndexByte(quoted, '\\') >= 0 {
		var err error
		if key, err = s.named(keyName(quoted)); err != nil {
			return nil, 0, err
		}
	}
	last.next, s.varied = key, s.varied || s.begun
	last.lead.set(s.data[from:value])
	return key, value, nil
}

var errTooManyKeys = fmt.Errorf("its rows have more than %d different keys", maxColumns)

func (s *jsonSplitter) named(name string) (_ *jsonKey, err error) {
	if key := s.byName[name]; key != nil {
		return key, nil
	}
	if len(s.keys) == maxColumns {
		return nil, errTooManyKeys
	}
	key := &jsonKey{name: name}
	if s.wanted == nil || s.wanted[name] {
		words, err := vector.MakeZeroed[uint64](s.arena, batchRows)
		if err != nil {
			return nil, err
		}
		key.spans = asSpans(words)
	}
	s.keys, s.byName[name] = append(s.keys, key), key
	return key, nil
}

// forgetRow undoes a row that is bad or cut short, before which there were so many keys.
func (s *jsonSplitter) forgetRow(known int) {
	for _, key := range s.keys[known:] {
		delete(s.byName, key.name)
		vector.Free(s.arena, asWords(key.spans))
	}
	dropped := known < len(s.keys)
	if s.keys = s.keys[:known]; dropped {
		s.first.next = nil
	}
	for _, key := range s.keys {
		if dropped {
			key.next = nil
		}
		if key.spans != nil {
			key.spans[s.rows] = span{}
		}
	}
}

func (s *jsonSplitter) wrongAt(i int) error {
	switch {
	case i >= s.size:
		return flawAt(s.size, "the JSON is cut short")
	case s.data[i] == '{' || s.data[i] == '[':
		return flawAt(i, "the JSON is not valid, or is nested more than %d deep, at %s", maxDepth, excerpt(s.data[i:s.size]))
	}
	return flawAt(i, "the JSON is not valid at %s", excerpt(s.data[i:s.size]))
}

func (s *jsonSplitter) advise(err error) error {
	if wrong, ok := errors.AsType[*flaw](err); ok && !s.Array && !s.SkipBadRows {
		wrong.message += "; set skip_bad_rows=true to leave such lines out"
	}
	return err
}

func (s *jsonSplitter) cells(column int) []span { return s.keys[column].spans[:s.rows] }

func (s *jsonSplitter) find(column *partColumn) []span {
	if key := s.byName[column.Key]; key != nil {
		return key.spans[:s.rows]
	}
	return noCells[:s.rows]
}

func (s *jsonSplitter) width() int { return len(s.keys) }

func (s *jsonSplitter) key(column int) string { return s.keys[column].name }

func (s *jsonSplitter) skipped() int { return s.bad }

// excerpt quotes the start of some text for a message.
func excerpt(text []byte) string {
	const most = 40
	if len(text) > most {
		return fmt.Sprintf("%q...", bytes.ToValidUTF8(text[:most], nil))
	}
	return fmt.Sprintf("%q", text)
}

// jsonLayout works a layout out from the start of a file. last is its last byte that is not a space, which ends at end.
func jsonLayout(sample []byte, last byte, end int64, o *options) (layout, error) {
	l := layout{dialect: dialect{JSON: true, Quote: '"', Escape: '\\', SkipBadRows: o.SkipBadRows}, end: end}
	data := sample[:len(sample)+padding]
	start := skipSpace(data, 0)
	if data[start] == '[' {
		after := skipValue(data, start, 0)
		if l.dialect.Array = after < 0 || skipSpace(data, after) >= len(sample); l.dialect.Array {
			if last != ']' {
				return l, &flaw{end - 1, "the JSON array is never closed"}
			}
			start, l.end = skipSpace(data, start+1), end-1
		}
	}
	l.start = int64(start)
	l.dialect.Bare = data[start] != '{' && skipValue(data, start, 0) > 0 && (l.dialect.Array || !bytes.Contains(sample, []byte("\n{")))
	return l, nil
}
