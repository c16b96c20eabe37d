package text

import (
	"encoding/csv"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/klauspost/compress/gzip"
)

func TestLateValuesWidenTheType(t *testing.T) {
	for _, c := range []struct{ name, head, usual, late, want string }{
		{"f.csv", "kg\n", "2\n", "0.4\n", "kg DOUBLE / 2 / 0.4"},
		{"f.csv", "sku\n", "\"410\"\n", "\"K7\"\n", "sku TEXT / '410' / 'K7'"},
		{"f.jsonl", "", "{\"n\":1}\n", `{"n":1,"err":"disk"}`, "n BIGINT, err TEXT / 1|NULL / 1|'disk'"},
	} {
		withSeams(limits.window, 20000, func() {
			got, err := readText(t, c.name, c.head+strings.Repeat(c.usual, 30000)+c.late, nil)
			if err != nil {
				t.Fatal(err)
			}
			if got.rows = got.rows[29999:]; got.String() != c.want {
				t.Errorf("the last rows are %s, want %s", got, c.want)
			}
		})
	}
}

func TestManyFiles(t *testing.T) {
	for want, contents := range map[string]map[string]string{
		"lo BIGINT, hi BIGINT / 1|50 / 2|70":                     {"a.csv": "lo,hi\n1,50\n", "b.CSV": "HI,lo\n70,2\n"},
		"id BIGINT, km BIGINT, toll BIGINT / 1|10|NULL / 2|20|3": {"1.csv": "id,km\n1,10\n", "2.csv": "id,km,toll\n2,20,3\n"},
		"item TEXT, qty BIGINT / 'bolt'|12":                      {"a.csv": "item,qty\n", "b.csv": "item,qty\nbolt,12\n", "c.csv": ""},
		"a TEXT, b DOUBLE / '1.50'|1.234 / '007'|1.5":            {"a.csv": "a,b\n1.50,1.234\n", "b.csv.gz": gzipped("a;b\n007;1,5\n")},
		"a DECIMAL(17,1) / 9007199254740993.0 / 0.5":             {"a.jsonl": `{"a":9007199254740993}`, "b.json": `[{"a":0.5}]`},
	} {
		if got := readPath(t, writeFiles(t, contents)).String(); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

const publicFiles = "../../../shared/testdata/files"

func publicFile(t *testing.T, name string) []byte {
	f, err := os.Open(filepath.Join(publicFiles, name))
	if err != nil {
		t.Skipf("the public test files are absent: %v", err)
	}
	defer f.Close()
	var stream io.Reader = f
	if strings.HasSuffix(name, ".gz") {
		if stream, err = gzip.NewReader(f); err != nil {
			t.Fatal(err)
		}
	}
	data, err := io.ReadAll(stream)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestPublicFiles(t *testing.T) {
	var expected map[string]struct {
		Rows    int
		Columns []string
	}
	if err := json.Unmarshal(publicFile(t, "expected.json"), &expected); err != nil {
		t.Fatal(err)
	}
	for name, want := range expected {
		got := readPath(t, filepath.Join(publicFiles, name))
		var names []string
		for _, field := range got.schema {
			names = append(names, field.Name)
		}
		if len(got.rows) != want.Rows || !slices.Equal(names, want.Columns) {
			t.Fatalf("%s has %d rows of %q, want %v", name, len(got.rows), names, want)
		}
		if strings.Contains(name, ".csv") {
			checkAgainstEncodingCSV(t, name, got)
		}
	}
}

func checkAgainstEncodingCSV(t *testing.T, name string, got *table) {
	records, err := csv.NewReader(strings.NewReader(string(publicFile(t, name)))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	number := func(text string) float64 {
		f, err := strconv.ParseFloat(text, 64)
		if err != nil {
			t.Fatal(err)
		}
		return f
	}
	for r, row := range got.rows {
		for c, cell := range row {
			var same bool
			switch want, kind := records[r+1][c], got.schema[c].Type; {
			case cell == nil:
				same = want == "" || want == "NA"
			case kind.IsNumeric():
				same = number(*cell) == number(want)
			case kind.IsTemporal():
				same = *cell == strings.NewReplacer("T", " ", "Z", "").Replace(want)
			default:
				same = *cell == want
			}
			if !same {
				t.Fatalf("%s: row %d has the wrong %s for %q", name, r, got.schema[c].Name, records[r+1][c])
			}
		}
	}
}

func TestCSVSpectrum(t *testing.T) {
	for _, name := range strings.Fields("comma_in_quotes empty escaped_quotes newlines newlines_crlf simple simple_crlf utf8") {
		var want []map[string]string
		if err := json.Unmarshal(publicFile(t, "csv-spectrum/"+name+".json"), &want); err != nil {
			t.Fatal(err)
		}
		got, err := readText(t, "f.csv", string(publicFile(t, "csv-spectrum/"+name+".csv")), with{"all_varchar": "true"})
		if err != nil || len(got.rows) != len(want) || len(got.schema) != len(want[0]) {
			t.Fatalf("%s: got %v, %v", name, got, err)
		}
		for r, row := range got.rows {
			for c, cell := range row {
				if cell == nil || *cell != want[r][got.schema[c].Name] {
					t.Errorf("%s: got %v, want %v", name, got, want)
				}
			}
		}
	}
}
