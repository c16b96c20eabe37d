package volley

import (
	"database/sql"
	"strings"
	"testing"
)

func TestParseDSN(t *testing.T) {
	type settings struct {
		memory             int64
		threads, executors int
		noCache            bool
	}
	for dsn, want := range map[string]settings{
		"":                            {},
		"?":                           {},
		"?memory_limit=2GB&threads=4": {memory: 2e9, threads: 4},
		"?memory_limit=1.5GiB":        {memory: 3 << 29},
		"?executors=3&cache=OFF":      {executors: 3, noCache: true},
	} {
		c, err := ParseDSN(dsn)
		if got := (settings{c.MemoryLimit, c.Threads, c.Executors, c.NoCache}); got != want || err != nil {
			t.Errorf("%q gave %+v, %v; want %+v", dsn, got, err, want)
		}
	}
}

func TestBadDSN(t *testing.T) {
	for dsn, want := range map[string]string{
		"threads=2":            `"?threads=2"`,
		"?thread=2":            `unknown setting "thread"`,
		"?time_zone=Mars/Base": "unknown time zone",
		"?sql_mode=ORACLE":     "ORACLE is not supported",
		"?threads=0":           "whole number",
		"?threads=1&threads=2": "twice",
		"?memory_limit=1,5GB":  "not a size",
		"?memory_limit=-1":     "not a size",
		"?cache=maybe":         "neither on nor off",
	} {
		if _, err := sql.Open("volley", dsn); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %q", dsn, err, want)
		}
	}
}

func TestBadConfigFailsEachUse(t *testing.T) {
	db := sql.OpenDB(NewConnector(Config{Threads: -1}))
	defer db.Close()
	if err := db.Ping(); err == nil || !strings.Contains(err.Error(), "Threads (-1)") {
		t.Errorf("got %v", err)
	}
}

func TestThreadsAreSharedAmongExecutors(t *testing.T) {
	for _, c := range []struct{ threads, executors, slots int }{{7, 3, 7}, {2, 3, 3}, {4, 1, 4}} {
		db := open(t, Config{Threads: c.threads, Executors: c.executors})
		if env := db.engine.plannerEnv(forClient); env.Slots != c.slots || env.Executors != c.executors {
			t.Errorf("%+v gave %d slots on %d executors", c, env.Slots, env.Executors)
		}
	}
}
