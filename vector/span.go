package vector

// Span is rows Start to End of a segment, which it borrows.
type Span struct {
	Segment    *Segment
	Start, End int
}

// Spans is a run of rows that lie in segments, in memory or on disk.
type Spans []Span

// SpansOf returns the rows in some buckets of blocks.
func SpansOf(blocks []*Block, firstBucket, endBucket int) (spans Spans) {
	for _, block := range blocks {
		for i := range block.Segments {
			segment := &block.Segments[i]
			if start, end := int(segment.Offsets[firstBucket]), int(segment.Offsets[endBucket]); start < end {
				spans = append(spans, Span{Segment: segment, Start: start, End: end})
			}
		}
	}
	return spans
}

// Rows returns the number of rows.
func (s Spans) Rows() (n int) {
	for _, span := range s {
		n += span.End - span.Start
	}
	return n
}

// Bytes returns about how much memory the rows take when they are loaded.
func (s Spans) Bytes() (n int64) {
	for _, span := range s {
		offsets := span.Segment.Offsets
		n += span.Segment.rows().Bytes() * int64(span.End-span.Start) / int64(max(offsets[len(offsets)-1], 1))
	}
	return n
}

// Retain adds a reference to what the rows lie in, so that they outlast their blocks.
func (s Spans) Retain() {
	for _, span := range s {
		span.Segment.rows().Retain()
	}
}

// Release undoes Retain.
func (s Spans) Release() {
	for _, span := range s {
		span.Segment.rows().Release()
	}
}

// Slice returns rows start to end.
func (s Spans) Slice(start, end int) (part Spans) {
	for _, span := range s {
		n := span.End - span.Start
		if from, to := max(start, 0), min(end, n); from < to {
			part = append(part, Span{Segment: span.Segment, Start: span.Start + from, End: span.Start + to})
		}
		start, end = start-n, end-n
	}
	return part
}

// EachPage lends visit the pages that the rows lie in, with the part of each that is theirs.
func (s Spans) EachPage(budget *Budget, visit func(page *Chunk, start, end int) error) error {
	for _, span := range s {
		for row := span.Start; row < span.End; {
			page, first, err := span.Segment.Load(budget, row)
			if err != nil {
				return err
			}
			end := min(span.End, first+page.Len)
			err = func() error {
				defer page.Release()
				return visit(page, row-first, end-first)
			}()
			if row = end; err != nil {
				return err
			}
		}
	}
	return nil
}

// SpanReader yields rows in batches, holding one page at a time. It has to be closed.
type SpanReader struct {
	budget *Budget
	spans  Spans
	done   int // rows of the first span

	page      *Chunk
	pageOf    *Segment
	pageFirst int
	cols      []Vector
	slicer    Slicer
}

// NewSpanReader returns a reader that loads pages on budget.
func NewSpanReader(budget *Budget, spans Spans) *SpanReader {
	return &SpanReader{budget: budget, spans: spans}
}

// Reset has the reader go on with other rows.
func (r *SpanReader) Reset(spans Spans) { r.spans, r.done = spans, 0 }

// Next returns a batch that is borrowed until the next call, or nil after the last.
func (r *SpanReader) Next() (_ *Batch, err error) {
	if len(r.spans) == 0 {
		r.Close()
		return nil, nil
	}
	span := r.spans[0]
	row := span.Start + r.done
	if r.page == nil || r.pageOf != span.Segment || row < r.pageFirst || row >= r.pageFirst+r.page.Len {
		r.Close()
		if r.page, r.pageFirst, err = span.Segment.Load(r.budget, row); err != nil {
			return nil, err
		}
		r.pageOf, r.cols = span.Segment, r.cols[:0]
		for _, col := range r.page.Cols {
			r.cols = append(r.cols, col.Vector)
		}
	}
	end := min(row+BatchSize, span.End, r.pageFirst+r.page.Len)
	if r.done += end - row; end == span.End {
		r.spans, r.done = r.spans[1:], 0
	}
	return r.slicer.Slice(r.cols, row-r.pageFirst, end-r.pageFirst), nil
}

// Close releases the page that the reader holds.
func (r *SpanReader) Close() {
	if r.page != nil {
		r.page.Release()
		r.page = nil
	}
}
