package main

import (
	"fmt"
	"strings"
)

// wideGeneration makes ten million events for each unit of scale, in no order but that of id.
func wideGeneration(d dataset, out string) []string {
	rows := max(int64(d.sf*1e7), 100)
	tenth := rows / 10
	var logColumns []string
	for c := range 100 {
		value := fmt.Sprintf([]string{"draw(i, %d, 1000)", "'v' || draw(i, %d, 50)", "draw(i, %d, 100000) / 8"}[c%3], c)
		logColumns = append(logColumns, fmt.Sprintf("CASE WHEN draw(i, %d, 10) >= %d THEN %s END AS c%d", 100+c, c%10, value, c))
	}
	write := func(table string, rows int64, columns string) string {
		return fmt.Sprintf("COPY (SELECT %s FROM range(%d) AS r(i)) TO %s", columns, rows, parquetFile(out, table))
	}
	return []string{
		"CREATE MACRO draw(i, stream, n) AS (hash(i * 256 + stream) % n::UBIGINT)::BIGINT",
		"CREATE MACRO mail(n) AS 'user.' || (n * 7919 % 1000003) || '.' || n || '@' || ['example.com', 'mail.example.org', 'Example.NET'][n % 3 + 1]",
		write("events", rows, fmt.Sprintf(`i AS id, draw(i, 1, %[1]d) AS person, (%[1]d / (draw(i, 2, %[1]d) + 1))::BIGINT - 1 AS skewed,
			draw(i, 3, 1000)::INT AS shop, 'kind ' || draw(i, 4, 20) AS kind, draw(i, 5, 1000000000) AS big, draw(i, 6, 100000000) / 1024 AS ratio,
			(draw(i, 7, 10000000) * 0.01)::DECIMAL(12,2) AS price, (draw(i, 8, 1000000000000000)::HUGEINT * 1000003)::DECIMAL(30,4) AS huge,
			CASE WHEN draw(i, 9, 50) = 0 THEN draw(i, 10, 1000) END AS rare, DATE '2020-01-01' + draw(i, 11, 1500)::INT AS day,
			make_timestamp(1577836800000000 + draw(i, 12, 130000000) * 1000000) AS moment, mail(draw(i, 1, %[1]d)) AS email,
			'https://example.com/' || ['shop', 'search', 'café', 'help/faq'][draw(i, 13, 4) + 1] || '/' || to_hex(draw(i, 14, 4000000000)) || '?page=' || draw(i, 15, 100) AS url,
			draw(i, 16, 100000000)::VARCHAR AS digits`, tenth)),
		write("people", tenth, fmt.Sprintf("i AS person, mail(i) AS email, draw(i, 20, 90)::INT AS age, draw(i, 21, %d) AS friend, i // 4 AS parent", tenth)),
		write("documents", tenth, `json_object('id', i, 'tags', ['a' || i % 7, 'b'], 'user', json_object('name', mail(i), 'age', draw(i, 20, 90)))::VARCHAR AS body`),
		write("bands", 100, "i AS band, i * 10000000 AS lo, i * 10000000 + 10000000 AS hi"),
		write("logs", tenth, strings.Join(logColumns, ", ")),
		write("ledger", rows, "i AS id, draw(i, 3, 1000) AS shop, draw(i, 5, 1000000) AS amount"),
	}
}
