package volley

import (
	"fmt"
	"strings"
	"testing"

	"github.com/volleysql/volley/planner"
)

func TestHotKeysAreDividedOnlyWhereThatKeepsTheAnswer(t *testing.T) {
	// hot has a NULL, 3,000 rows with the key 0, and a row for each multiple of 4 from 0 to 3,996.
	// few has the keys 0 to 99 twice each: 25 of them match, and 3,001 + 24 rows of hot do.
	const pairs, hotAlone, fewAlone = 2 * (3001 + 24), 4001 - 3001 - 24, 200 - 2*25
	for _, side := range []planner.BuildSide{planner.BuildLeft, planner.BuildRight} {
		db := open(t, tuned(planner.Tuning{Join: planner.JoinPartitioned, Build: side, Partitions: 4, NoRuntimeFilters: true, Skip: planner.SplitAggregates}))
		db.addNumbers("t", 4, 1000)
		db.do("CREATE TABLE hot AS SELECT CASE WHEN n % 4 = 0 THEN n ELSE 0 END AS k FROM t UNION ALL SELECT NULL")
		db.do("CREATE VIEW few AS SELECT n % 100 AS j FROM t WHERE n < 200")
		for _, c := range []struct {
			from    string
			rows    int
			divided bool
		}{
			{"hot JOIN few ON k = j", pairs, true},
			{"hot LEFT JOIN few ON k = j", pairs + hotAlone, true},
			{"hot SEMI JOIN few ON k = j", pairs / 2, true},
			{"hot ANTI JOIN few ON k = j", hotAlone, true},
			{"few LEFT JOIN hot ON k = j", pairs + fewAlone, false},
			{"few SEMI JOIN hot ON k = j", 50, false},
			{"hot FULL JOIN few ON k = j", pairs + hotAlone + fewAlone, false},
			// The groups of a key that was divided have to be brought together again.
			{"(SELECT k FROM hot JOIN few ON k = j GROUP BY k) g", 25, true},
		} {
			query := "SELECT count(*) FROM " + c.from
			db.expect(query, fmt.Sprint(c.rows))
			lines, err := db.rows("EXPLAIN ANALYZE " + query)
			if plan := strings.Join(lines, "\n"); err != nil || strings.Contains(plan, "hot keys divided") != c.divided {
				t.Errorf("%s: want divided = %v, but got %v\n%s", c.from, c.divided, err, plan)
			}
		}
	}
}
