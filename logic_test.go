package volley

import (
	"compress/gzip"
	"crypto/md5"
	"database/sql"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"math/big"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

var allLogic = flag.Bool("sqllogictest", false, "run every query of the sqllogictest corpus, and list each failure")

const logicCorpus = "../shared/testdata/sqllogictest"

// TestSQLLogic runs SQLite's sqllogictest files, as MySQL answered them. By default it takes one query in sixty.
func TestSQLLogic(t *testing.T) {
	var paths []string
	err := filepath.WalkDir(logicCorpus, func(path string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(strings.TrimSuffix(path, ".gz"), ".test") && (*allLogic || !strings.Contains(path, "delete")) {
			paths = append(paths, path)
		}
		return err
	})
	if err != nil || testing.Short() {
		t.Skip("the sqllogictest corpus is absent, or the run is short:", err)
	}
	var total logicRun
	for _, path := range paths {
		t.Run(filepath.ToSlash(strings.TrimPrefix(path, filepath.Clean(logicCorpus)))[1:], func(t *testing.T) {
			run := logicRun{t: t}
			run.file(path)
			total.ran, total.failed, total.wrong = total.ran+run.ran, total.failed+run.failed, total.wrong+run.wrong
			t.Logf("%d of %d passed; the slowest query took %v", run.ran-run.failed, run.ran, run.slowest)
		})
	}
	share := float64(total.ran-total.failed) / float64(total.ran)
	if t.Logf("%d of %d records passed (%.3f%%); %d gave other rows", total.ran-total.failed, total.ran, 100*share, total.wrong); share < 0.995 {
		t.Error("fewer than 99.5% passed")
	}
}

type logicRun struct {
	t                           *testing.T
	conn                        *sql.Conn
	queries, ran, failed, wrong int
	slowest                     time.Duration
}

func readLogicFile(t *testing.T, path string) string {
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	var in io.Reader = file
	if strings.HasSuffix(path, ".gz") {
		if in, err = gzip.NewReader(file); err != nil {
			t.Fatal(err)
		}
	}
	text, err := io.ReadAll(in)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

func (r *logicRun) file(path string) {
	var err error
	if r.conn, err = open(r.t, Config{}).Conn(r.t.Context()); err != nil {
		r.t.Fatal(err)
	}
	defer r.conn.Close()
	for record := range strings.SplitSeq(readLogicFile(r.t, path), "\n\n") {
		lines, applies := strings.Split(strings.Trim(record, "\n"), "\n"), true
		for ; len(lines) > 0; lines = lines[1:] {
			words := append(strings.Fields(lines[0]), "", "")
			if words[0] == "skipif" || words[0] == "onlyif" {
				applies = applies && (words[1] == "mysql") == (words[0] == "onlyif")
			} else if !strings.HasPrefix(words[0], "#") && words[0] != "hash-threshold" {
				break
			}
		}
		if len(lines) == 0 || !applies {
			continue
		}
		text, want, _ := strings.Cut(strings.Join(lines[1:], "\n"), "\n----")
		switch header := append(strings.Fields(lines[0]), "", "", ""); header[0] {
		case "halt":
			return
		case "statement":
			_, err := r.conn.ExecContext(r.t.Context(), text)
			r.count((err == nil) == (header[1] == "ok"), text, err)
		case "query":
			if r.queries++; *allLogic || r.queries%60 == 1 {
				r.query(text, header[1], header[2], strings.TrimPrefix(want, "\n"))
			}
		}
	}
}

func (r *logicRun) count(passed bool, text string, problem error) {
	if r.ran++; !passed {
		r.failed++
		r.t.Logf("FAILED %s\n\t=> %s", strings.Join(strings.Fields(text), " "), strings.SplitN(fmt.Sprint(problem), "\n", 2)[0])
	}
}

func (r *logicRun) query(text, letters, order, want string) {
	start := time.Now()
	rows, err := r.readRows(text, letters)
	if r.slowest = max(r.slowest, time.Since(start)); err != nil {
		r.count(false, text, err)
		return
	}
	if order == "rowsort" {
		slices.SortFunc(rows, slices.Compare)
	}
	values := slices.Concat(rows...)
	if order == "valuesort" {
		slices.Sort(values)
	}
	got := strings.Join(values, "\n")
	if strings.Contains(want, " values hashing to ") {
		got = fmt.Sprintf("%d values hashing to %x", len(values), md5.Sum([]byte(got+"\n")))
	}
	if got != want {
		r.wrong++
	}
	r.count(got == want, text, fmt.Errorf("got %.80q, want %.80q", got, want))
}

func (r *logicRun) readRows(text, letters string) (all [][]string, err error) {
	rows, err := r.conn.QueryContext(r.t.Context(), text)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	cells, targets := make([]sql.NullString, len(letters)), make([]any, len(letters))
	for i := range cells {
		targets[i] = &cells[i]
	}
	for rows.Next() {
		if err := rows.Scan(targets...); err != nil {
			return nil, err
		}
		row := make([]string, len(cells))
		for i, cell := range cells {
			row[i] = printByLetter(cell, letters[i])
		}
		all = append(all, row)
	}
	return all, rows.Err()
}

func printByLetter(cell sql.NullString, letter byte) string {
	text := map[string]string{"true": "1", "false": "0"}[cell.String]
	if text == "" || letter == 'T' {
		text = cell.String
	}
	number, isNumber := new(big.Rat).SetString(text)
	switch {
	case !cell.Valid:
		return "NULL"
	case text == "":
		return "(empty)"
	case letter == 'T' || !isNumber:
		return text
	case letter == 'I':
		return new(big.Int).Quo(number.Num(), number.Denom()).String()
	}
	f, _ := number.Float64()
	return strconv.FormatFloat(f, 'f', 3, 64)
}
