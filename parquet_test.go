package volley

import (
	"slices"
	"strings"
	"testing"
)

// A table in memory is the oracle: its scan reads whole columns, and no footers.
func TestFiltersWhileDecodingChangeNoAnswer(t *testing.T) {
	db := open(t, Config{NoCache: true})
	for _, name := range []string{"default", "plain", "delta", "duckdb_v1"} {
		file := "'storage/parquet/testdata/" + name + ".parquet'"
		db.do("CREATE OR REPLACE TABLE loaded AS SELECT * FROM " + file)
		for _, query := range []string{
			"SELECT * FROM @ WHERE i8 = -47 AND `row` % 3 = 0",
			"SELECT * FROM @ WHERE `row` BETWEEN 4090 AND 4100 OR `row` = 6499",
			"SELECT word, dec38 FROM @ WHERE i16 IS NULL AND `row` < 100 AND word IS NULL",
			"SELECT `row`, 100 DIV i8 FROM @ WHERE i32 > 0 AND `row` % 50 = 1 AND word LIKE '%2%'",
			"SELECT a.id, b.f64 FROM @ a JOIN @ b ON a.`row` = b.`row` + 1 WHERE a.u8 = 201",
			"SELECT `row`, word FROM @ WHERE flag ORDER BY `row` DESC LIMIT 7",
		} {
			got, err := db.rows(strings.ReplaceAll(query, "@", file))
			if err != nil {
				t.Fatal(err)
			}
			want, err := db.rows(strings.ReplaceAll(query, "@", "loaded"))
			if err != nil {
				t.Fatal(err)
			}
			slices.Sort(got)
			slices.Sort(want)
			if len(want) == 0 || !slices.Equal(got, want) {
				t.Errorf("%s on %s: got %d rows, want %d, or they differ", query, name, len(got), len(want))
			}
		}
	}
}

// The footer says that the least and the greatest value are both 7.5.
func TestPruningKeepsNaN(t *testing.T) {
	rows, err := open(t, Config{}).rows("SELECT count(*) FROM 'storage/parquet/testdata/awkward.parquet' WHERE nan <> 7.5")
	if err != nil || !slices.Equal(rows, []string{"1"}) {
		t.Errorf("got %v, %v", rows, err)
	}
}

func TestNestedInstantsDoNotMoveWithTheZone(t *testing.T) {
	db := open(t, Config{})
	db.SetMaxOpenConns(1)
	db.do("SET time_zone = 'Asia/Tokyo'")
	db.expect("SELECT unix_timestamp(t) = 3600 FROM 'storage/parquet/testdata/instants.parquet', unnest(times) u(t)", "true")
}
