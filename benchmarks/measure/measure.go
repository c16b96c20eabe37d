// Package measure times queries on any database/sql driver, and compares the
// answers of two engines. Answers are on the Go heap and belong to the caller.
package measure

import (
	"context"
	"database/sql"
	"math"
	"slices"
	"time"
)

// Query runs a query, and times it from its text to its last scanned row.
func Query(ctx context.Context, db *sql.DB, query string) (*Answer, time.Duration, error) {
	start := time.Now()
	rows, err := db.QueryContext(ctx, query)
	if err != nil {
		return nil, 0, err
	}
	defer rows.Close()
	answer := &Answer{}
	columns, err := rows.ColumnTypes()
	if err != nil {
		return nil, 0, err
	}
	for _, c := range columns {
		answer.Columns = append(answer.Columns, Column{Name: c.Name(), Type: c.DatabaseTypeName()})
	}
	targets := make([]any, len(columns))
	for rows.Next() {
		row := make([]any, len(columns))
		for i := range row {
			targets[i] = &row[i]
		}
		if err := rows.Scan(targets...); err != nil {
			return nil, 0, err
		}
		answer.Rows = append(answer.Rows, row)
	}
	return answer, time.Since(start), rows.Err()
}

// Median returns the median of times, which is not empty.
func Median(times []time.Duration) time.Duration {
	sorted := slices.Sorted(slices.Values(times))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

// GeometricMean returns the geometric mean of positive values.
func GeometricMean(values []float64) float64 {
	var sum float64
	for _, v := range values {
		sum += math.Log(v)
	}
	return math.Exp(sum / float64(len(values)))
}

// Milliseconds returns d in milliseconds, fraction included.
func Milliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }
