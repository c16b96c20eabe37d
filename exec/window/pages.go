package window

import (
	"slices"
	"sort"

	"github.com/volleysql/volley/storage/spill"
	"github.com/volleysql/volley/vector"
)

// pageRowsFor returns how many rows a page has, so that computing it takes well under a task's share of memory.
func pageRowsFor(budget *vector.Budget, calls int) int {
	const bytesPerCall, most = 256, 8 * vector.BatchSize
	return int(min(budget.TaskShare()/int64(bytesPerCall*calls)+1, most))
}

// page is rows first to end. Its columns may be on disk.
type page struct {
	first, end int64
	chunk      *vector.Chunk
	// totals has, by call, the aggregate of the whole page once that has been needed.
	totals []*vector.Value
}

// pages holds the rows from the start of a partition up to end.
type pages struct {
	budget *vector.Budget
	disk   *spill.Writer
	list   []*page
	end    int64
	// loaded has the columns last read from disk, the latest last.
	loaded []loadedColumn
	rows   *vector.Buffer
}

type loadedColumn struct{ stored, column *vector.Column }

func newPages(arena *vector.Arena) *pages {
	p := &pages{budget: arena.Budget(), disk: spill.NewWriter(arena), rows: arena.Buffer()}
	arena.Defer(func() {
		p.forget(p.end)
		for _, l := range p.loaded {
			l.column.Release()
		}
		p.disk.Close()
	})
	return p
}

// add takes over a chunk.
func (p *pages) add(chunk *vector.Chunk, calls int) (err error) {
	const fewPages = 3 // which short partitions never exceed
	if len(p.list) >= fewPages && p.budget.Crowded(chunk.Bytes()*int64(len(p.list))) {
		if chunk, err = p.disk.WriteColumns(chunk); err != nil {
			return err
		}
	}
	p.list = append(p.list, &page{first: p.end, end: p.end + int64(chunk.Len), chunk: chunk, totals: make([]*vector.Value, calls)})
	p.end += int64(chunk.Len)
	return nil
}

// forget frees the pages that end before a row.
func (p *pages) forget(row int64) {
	for ; len(p.list) > 0 && p.list[0].end <= row; p.list = p.list[1:] {
		p.list[0].chunk.Release()
	}
}

func (p *pages) indexOf(row int64) int {
	return sort.Search(len(p.list), func(i int) bool { return p.list[i].end > row })
}

func (p *pages) holding(row int64) *page { return p.list[p.indexOf(row)] }

// column returns a page's column, which lasts until the next call.
func (p *pages) column(of *page, column int) (*vector.Vector, error) {
	const mostLoaded = 8
	stored := of.chunk.Cols[column]
	if stored.InMemory() {
		return &stored.Vector, nil
	}
	if at := slices.IndexFunc(p.loaded, func(l loadedColumn) bool { return l.stored == stored }); at >= 0 {
		return &p.loaded[at].column.Vector, nil
	}
	if len(p.loaded) == mostLoaded {
		p.loaded[0].column.Release()
		p.loaded = slices.Delete(p.loaded, 0, 1)
	}
	loaded, err := stored.Load(p.budget)
	if err != nil {
		return nil, err
	}
	p.loaded = append(p.loaded, loadedColumn{stored, loaded})
	return &loaded.Vector, nil
}

// each lends visit rows start to end of a column, a batch at a time.
func (p *pages) each(column int, start, end int64, visit func(*vector.Vector) error) error {
	var space vector.Mask
	for start < end {
		from := p.holding(start)
		v, err := p.column(from, column)
		if err != nil {
			return err
		}
		part := v.Slice(int(start-from.first), int(min(start+vector.BatchSize, end, from.end)-from.first), &space)
		if err := visit(&part); err != nil {
			return err
		}
		start += int64(part.Len)
	}
	return nil
}

// gather appends some rows of a column to dst.
func (p *pages) gather(dst *vector.Builder, column int, rows []int64) error {
	for len(rows) > 0 {
		from, picks := p.holding(rows[0]), p.rows.Rows(vector.BatchSize)[:0]
		for _, row := range rows[:min(len(rows), vector.BatchSize)] {
			if row < from.first || row >= from.end {
				break
			}
			picks = append(picks, uint32(row-from.first))
		}
		v, err := p.column(from, column)
		if err != nil {
			return err
		}
		if err := dst.Append(new(v.Pick(picks))); err != nil {
			return err
		}
		rows = rows[len(picks):]
	}
	return nil
}
