package measure

import (
	"fmt"
	"slices"
)

// Agree returns an error unless got is as right an answer to query as want is.
//
// Rows must come in the same order as far as the query's ORDER BY fixes it. A
// LIMIT may keep other rows from among those that tie, and to learn which rows
// those are, Agree may call run with the query less its LIMIT. If the query sorts
// by something other than its result columns, ties cannot be seen, and the rows
// must come in the very same order.
func Agree(query string, got, want *Answer, run func(query string) (*Answer, error)) error {
	if len(got.Columns) != len(want.Columns) {
		return fmt.Errorf("got %d columns, want %d", len(got.Columns), len(want.Columns))
	}
	if len(got.Rows) != len(want.Rows) {
		return fmt.Errorf("got %d rows, want %d", len(got.Rows), len(want.Rows))
	}
	order := readOrder(query, want.Columns)
	gotRows, wantRows := got.rows(), want.rows()
	for i := range gotRows {
		for _, key := range order.keys {
			if gotRows[i][key].compare(wantRows[i][key]) != 0 {
				return fmt.Errorf("row %d differs in %s:\n   got %v\n  want %v", i+1, want.Columns[key].Name, gotRows[i], wantRows[i])
			}
		}
	}
	extra := firstMissing(gotRows, wantRows)
	if extra == nil {
		return nil
	}
	if order.uncut != "" {
		all, err := run(order.uncut)
		if err != nil {
			return fmt.Errorf("looking for ties at the LIMIT: %w", err)
		}
		if extra = firstMissing(gotRows, all.rows()); extra == nil {
			return nil
		}
	}
	return fmt.Errorf("the rows differ:\n  unexpected %v\n     missing %v", extra, firstMissing(wantRows, gotRows))
}

// AgreeExactly is Agree for a query whose LIMIT has no ties to choose among.
func AgreeExactly(query string, got, want *Answer) error {
	return Agree(query, got, want, func(string) (*Answer, error) { return want, nil })
}

// firstMissing returns a row that occurs more often in rows than in pool, or nil. It sorts both.
func firstMissing(rows, pool []row) row {
	slices.SortFunc(rows, compareRows)
	slices.SortFunc(pool, compareRows)
	for _, r := range rows {
		for len(pool) > 0 && compareRows(pool[0], r) < 0 {
			pool = pool[1:]
		}
		if len(pool) == 0 || compareRows(pool[0], r) != 0 {
			return r
		}
		pool = pool[1:]
	}
	return nil
}

func compareRows(a, b row) int { return slices.CompareFunc(a, b, cell.compare) }
