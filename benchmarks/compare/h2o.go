package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/volleysql/volley/benchmarks/measure"
)

// h2oQueries are db-benchmark's ten questions on groups, and then its five on joins.
var h2oQueries = []string{
	grouped("id1", "sum(v1) AS v1"),
	grouped("id1, id2", "sum(v1) AS v1"),
	grouped("id3", "sum(v1) AS v1, avg(v3) AS v3"),
	grouped("id4", "avg(v1) AS v1, avg(v2) AS v2, avg(v3) AS v3"),
	grouped("id6", "sum(v1) AS v1, sum(v2) AS v2, sum(v3) AS v3"),
	grouped("id4, id5", "quantile_cont(v3, 0.5) AS median_v3, stddev(v3) AS sd_v3"),
	grouped("id3", "max(v1)-min(v2) AS range_v1_v2"),
	`SELECT id6, v3 AS largest2_v3
	FROM (SELECT id6, v3, row_number() OVER (PARTITION BY id6 ORDER BY v3 DESC) AS place FROM x_group WHERE v3 IS NOT NULL) ranked
	WHERE place <= 2`,
	grouped("id2, id4", "pow(corr(v1, v2), 2) AS r2"),
	grouped("id1, id2, id3, id4, id5, id6", "sum(v3) AS v3, count(*) AS count"),
	joined("JOIN", "small", "id1", "id4"),
	joined("JOIN", "medium", "id2", "id1", "id4", "id5"),
	joined("LEFT JOIN", "medium", "id2", "id1", "id4", "id5"),
	joined("JOIN", "medium", "id5", "id1", "id2", "id4"),
	joined("JOIN", "big", "id3", "id1", "id2", "id4", "id5", "id6"),
}

func grouped(keys, values string) string {
	return fmt.Sprintf("SELECT %s, %s FROM x_group GROUP BY %[1]s", keys, values)
}

func joined(kind, table, key string, others ...string) string {
	query := "SELECT x.*"
	for _, column := range others {
		query += fmt.Sprintf(", %s.%s AS %[1]s_%[2]s", table, column)
	}
	return fmt.Sprintf("%s, v2 FROM x %s %s USING (%s)", query, kind, table, key)
}

// h2oGeneration follows db-benchmark's rules, with ten million rows for each unit of scale.
func h2oGeneration(d dataset, out string) []string {
	n := int64(d.sf * 1e7)
	small, medium, many := max(n/1e6, 10), n/1e3, max(n/int64(d.groups), 1)
	key := "draw(i, stream, n)"
	if d.skewed { // Zipf's law: a key's share falls with its rank
		key = "floor(pow(n + 1, draw(i, stream, 1000000007) / 1000000007))::BIGINT - 1"
	}
	statements := []string{
		"CREATE MACRO draw(i, stream, n) AS (hash(i * 64 + stream) % n::UBIGINT)::BIGINT",
		"CREATE MACRO draw_key(i, stream, n) AS " + key,
		// NULL replaces a share of the values of a join key, and of the rows of any other column.
		fmt.Sprintf("CREATE MACRO holed(value, lot) AS CASE WHEN lot * 37 %% 100 >= %d THEN value END", d.nulls),
		"CREATE MACRO pick(i, stream, n) AS holed(draw_key(i, stream, n) + 1, draw(i, stream + 32, 100))::INT",
		"CREATE MACRO measure(i, stream, value) AS holed(value, draw(i, stream + 32, 100))",
		"CREATE MACRO fraction(i, stream) AS measure(i, stream, draw(i, stream, 100000001) / 1e6)",
		// Each side has all of its n keys, and nine in ten are on the other side too.
		"CREATE MACRO place(i, stream, n) AS CASE WHEN i < n THEN i ELSE draw_key(i, stream, n) END",
		"CREATE MACRO join_key(i, stream, n, side) AS ((place(i, stream, n) + side * (n // 10)) * 2654435761 % (n + n // 10) + 1)::INT",
		fmt.Sprintf(`COPY (SELECT printf('id%%03d', pick(i, 1, %[1]d)) AS id1, printf('id%%03d', pick(i, 2, %[1]d)) AS id2,
			printf('id%%010d', pick(i, 3, %[2]d)) AS id3, pick(i, 4, %[1]d) AS id4, pick(i, 5, %[1]d) AS id5, pick(i, 6, %[2]d) AS id6,
			measure(i, 7, draw(i, 7, 5) + 1)::INT AS v1, measure(i, 8, draw(i, 8, 15) + 1)::INT AS v2, fraction(i, 9) AS v3
			FROM range(%[3]d) AS r(i)) TO %[4]s`, d.groups, many, n, parquetFile(out, "x_group")),
	}
	for number, t := range []struct {
		name string
		keys []int64 // how many values each has; the last is unique
	}{{"x", []int64{small, medium, n}}, {"small", []int64{small}}, {"medium", []int64{small, medium}}, {"big", []int64{small, medium, n}}} {
		side, stream := min(number, 1), 10+5*number
		var numbers, texts []string
		for k, values := range t.keys {
			key := fmt.Sprintf("join_key(i, %d, %d, %d)", stream+k, values, side)
			if side == 0 {
				key = fmt.Sprintf("holed(%s, %[1]s::BIGINT)", key)
			}
			numbers, texts = append(numbers, fmt.Sprintf("%s AS id%d", key, k+1)), append(texts, fmt.Sprintf("'id' || id%d AS id%d", k+1, k+4))
		}
		statements = append(statements, fmt.Sprintf("COPY (SELECT %s, fraction(i, %d) AS v%d FROM (FROM range(%d) AS r(i) ORDER BY hash(i * 64 + %d))) TO %s",
			strings.Join(append(numbers, texts...), ", "), stream+3, side+1, t.keys[len(t.keys)-1], stream+4, parquetFile(out, t.name)))
	}
	return statements
}

// storedAnswer returns the table ans. Of a long one it returns the
// count and the sum of every column, for each value of the first two.
func storedAnswer(ctx context.Context, e *engine) (*measure.Answer, error) {
	const mostRows = 250_000
	answer, _, err := measure.Query(ctx, e.db, fmt.Sprint("SELECT * FROM ans LIMIT ", mostRows))
	if err == nil && len(answer.Rows) == mostRows {
		sums := "count(*)"
		for _, column := range answer.Columns[2:] {
			value := `"` + column.Name + `"`
			if column.Type == "VARCHAR" || column.Type == "TEXT" {
				value = "CAST(substr(" + value + ", 3) AS BIGINT)"
			}
			sums += fmt.Sprintf(", count(%s), sum(%[1]s)", value)
		}
		keys := answer.Columns[0].Name + ", " + answer.Columns[1].Name
		answer, _, err = measure.Query(ctx, e.db, fmt.Sprintf("SELECT %s, %s FROM ans GROUP BY %[1]s", keys, sums))
	}
	return answer, err
}
