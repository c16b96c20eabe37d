package tpch

import "github.com/volleysql/volley/vector"

// dictionaries holds the word list of each column that is written as positions in one.
var dictionaries = map[string]*vector.Dictionary{
	"c_mktsegment":    dictionary(segments),
	"p_mfgr":          dictionary(manufacturers),
	"p_brand":         dictionary(brands),
	"p_type":          dictionary(partTypes),
	"p_container":     dictionary(containers),
	"o_orderstatus":   dictionary(statuses),
	"o_orderpriority": dictionary(priorities),
	"l_returnflag":    dictionary(returnFlags),
	"l_linestatus":    dictionary(statuses[:partlyShipped]),
	"l_shipinstruct":  dictionary(instructions),
	"l_shipmode":      dictionary(shipModes),
}

func dictionary(words []string) *vector.Dictionary {
	return &vector.Dictionary{Entries: vector.OfStrings(words)}
}

// writer gathers rows into batches. A row's values are given in schema order, and then endRow is called.
type writer struct {
	add     func(*vector.Batch) error
	err     error // the first from add, after which rows are dropped
	columns []column
	batch   vector.Batch
	row, at int    // where the next value goes
	bytes   []byte // holds the batch's built strings
}

type column struct {
	ints  *[vector.BatchSize]int64
	texts *[vector.BatchSize]string
	words *vector.Dictionary
}

func newWriter(schema vector.Schema, add func(*vector.Batch) error) *writer {
	w := &writer{add: add, columns: make([]column, len(schema))}
	for i, f := range schema {
		if words := dictionaries[f.Name]; f.Type == vector.TextType && words == nil {
			w.columns[i] = column{texts: new([vector.BatchSize]string)}
		} else {
			w.columns[i] = column{ints: new([vector.BatchSize]int64), words: words}
		}
	}
	return w
}

// int writes an integer, a decimal in hundredths, a date in days, or a position in a word list.
func (w *writer) int(v int64) {
	w.columns[w.at].ints[w.row] = v
	w.at++
}

func (w *writer) text(s string) {
	w.columns[w.at].texts[w.row] = s
	w.at++
}

// built writes the text that the caller appended to w.bytes to make grown.
func (w *writer) built(grown []byte) {
	w.text(vector.View(grown[len(w.bytes):]))
	w.bytes = grown
}

func (w *writer) endRow() {
	w.row, w.at = w.row+1, 0
	if w.row == vector.BatchSize {
		w.flush()
	}
}

func (w *writer) flush() {
	if w.row > 0 && w.err == nil {
		w.batch.Len, w.batch.Cols = w.row, w.batch.Cols[:0]
		for _, c := range w.columns {
			w.batch.Cols = append(w.batch.Cols, c.vector(w.row))
		}
		w.err = w.add(&w.batch)
	}
	w.row, w.bytes = 0, w.bytes[:0]
}

func (c column) vector(rows int) vector.Vector {
	switch {
	case c.texts != nil:
		return vector.OfStrings(c.texts[:rows])
	case c.words != nil:
		return vector.OfCodes(c.ints[:rows], c.words)
	}
	return vector.OfUnboundedInts(c.ints[:rows])
}
