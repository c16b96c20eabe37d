package text

import (
	"bytes"
	"encoding/csv"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/volleysql/volley/storage/files"
)

type with = files.Options

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const clean = "item TEXT, qty BIGINT / 'bolt'|12 / 'nut'|7"
	var examples []example
	for _, contents := range []string{
		"item,qty\nbolt,12\nnut,7\n", "item,qty\nbolt,12\nnut,7", "item,qty\r\nbolt,12\r\nnut,7\r\n", "item,qty\rbolt,12\rnut,7\r",
		"item,qty\r\r\nbolt,12\nnut,7\r\n\x1a", "\n\nitem,qty\n\nbolt,12\n  \n,\nnut,7\n,\n\n", "\uFEFFitem,qty\nbolt,12\nnut,7\n",
		"item\tqty\nbolt\t12\nnut\t7\n", "item;qty\nbolt;12\nnut;7\n", "item|qty\nbolt|12\nnut|7\n",
		"sep=:\nitem:qty\nbolt:12\nnut:7\n", "\"sep=;\"\r\nitem;qty\r\nbolt;12\r\nnut;7\r\n",
		"Stock\nitem,qty\nbolt,12\nnut,7\n", "Stock,\n,\nitem,qty\nbolt,12\nnut,7\n", "Stock, March 2024\n\nitem;qty\nbolt;12\nnut;7\n",
		"# by, for, of\n# stock\nitem,qty\nbolt,12\nnut,7\n", "Stock,,,\nPrinted,Monday,,\n,,,\nitem,qty,,\nbolt,12,,\nnut,7,,\n",
		" item , qty \nbolt, 12 \nnut,7\n", `"item","qty"` + "\n" + `"bolt", "12"` + "\n" + `"nut" ,"7"`, "item,qty,\nbolt,12,\nnut,7,\n",
	} {
		examples = append(examples, example{contents, clean, nil})
	}
	checkExamples(t, "f.csv", examples)
}

func TestHeaders(t *testing.T) {
	checkExamples(t, "f.csv", []example{
		{"1,a\n2,b\n", "column0 BIGINT, column1 TEXT / 1|'a' / 2|'b'", nil},
		{"1,a\n2,b\n", "1 BIGINT, a TEXT / 2|'b'", with{"header": "true"}},
		{"x,y\na,b\n", "x TEXT, y TEXT / 'a'|'b'", nil},
		{"x,y\na,b\n", "p TEXT, column1 TEXT / 'x'|'y' / 'a'|'b'", with{"header": "false", "names": "p"}},
		{"a,A,,a_1\n1,2,3,4\n", "a BIGINT, A_2 BIGINT, column2 BIGINT, a_1 BIGINT / 1|2|3|4", nil},
		{",x\n0,a\n1,b\n", "column0 BIGINT, x TEXT / 0|'a' / 1|'b'", nil},
		{"land,2023,2024\nPeru,1,2\n", "land TEXT, 2023 BIGINT, 2024 BIGINT / 'Peru'|1|2", nil},
		{"Who,,Sums,\na,b,c,d\nx,y,1,2\n", "a TEXT, b TEXT, c BIGINT, d BIGINT / 'x'|'y'|1|2", nil},
		{"a, b\n1, x\n2, \n", "a BIGINT, b TEXT / 1|'x' / 2|NULL", nil},
		{"a,b\n1, x\n", "a BIGINT, b TEXT / 1|' x'", nil},
		{"a,b\n", "a TEXT, b TEXT", nil},
		{"\n\n", "", nil},
		{"x,y\nwhat,ever,else\na,b\n1,2\n", "a BIGINT, b BIGINT / 1|2", with{"skip": "2"}},
		{"a,b\n1,2,3\n4,5,6\n", "error: line 2 & 3 fields where 2", nil},
		{"name\nLee, Ann\nRoy, Bo\n", "error: line 2 & delim", nil},
		{"note\na;b\nc;d\ne;f\n", "note TEXT / 'a;b' / 'c;d' / 'e;f'", nil},
	})
}

func TestQuotesAndBadRows(t *testing.T) {
	checkExamples(t, "f.csv", []example{
		{"a,b\n\"x,\r\n\"\"y\"\"\",5\" pipe\n\"\",z\n", "a TEXT, b TEXT / 'x,\r\n\"y\"'|'5\" pipe' / ''|'z'", nil},
		{"a,b\n\"\",1\n\"\",\n,\"\"\n", "a TEXT, b BIGINT / ''|1 / ''|NULL / NULL|NULL", nil},
		{"a,b\nx,y\n\"\",\n", "a TEXT, b TEXT / 'x'|'y' / NULL|NULL", nil},
		{"n\r\n\r\n1\r\n\r\n2\r\n\r\n", "n BIGINT / 1 / NULL / 2", nil},
		{"a,b\n1,\"x\\\"y\\\\\"\n", `a BIGINT, b TEXT / 1|'x"y\'`, with{"escape": `\`}},
		{"a,b\n1,\"x\\\"y\"\n", "error: line 2 & escape=", nil},
		{"a,b\n1,x\n2,\"y\n3,z\n", "error: 'f.csv', line 3 & never closed", nil},
		{"a,b\n1,\"y\n", `a BIGINT, b TEXT / 1|'"y'`, with{"quote": ""}},
		{"a,b\n1,'x,y'\n", "a BIGINT, b TEXT / 1|'x,y'", with{"quote": "'"}},
		{"a,b\r\n1,\"x\ny\"\r\n2\r\n3,z\r\n", "error: 'f.csv', line 4 & 1 fields & skip_bad_rows", nil},
		{"a,b\n1,x\n2\n3,y\n4,z,z\n5,w\n", "a BIGINT, b TEXT / 1|'x' / 3|'y' / 5|'w' / skipped 2 bad rows of 'f.csv'", with{"skip_bad_rows": "true"}},
		{"a b\n1 2\n", "a BIGINT, b BIGINT / 1|2", with{"delim": " "}},
		{"a\n1\n", "error: delim & one ASCII character", with{"delim": "||"}},
	})
}

func TestEncodings(t *testing.T) {
	checkExamples(t, "f.csv", []example{
		{"a,b\n1,x\n2,caf\xe9\n", "error: line 3 & 0xE9 & encoding=", nil},
		{"\uFEFFcaf\xe9\n1\n", "error: line 1 & encoding=", nil},
		{"a\ncaf\xe9 \x80\n", "a TEXT / 'café €'", with{"encoding": "windows-1252"}},
		{"\uFEFFa\ncafé\n", "a TEXT / 'café'", with{"encoding": "windows-1252"}},
		{"\xff\xfea\x00\n\x00\xe9\x00", "a TEXT / 'é'", nil},
		{"\xfe\xff\x00a\x00\n\x00\xe9", "a TEXT / 'é'", nil},
		{"a\x00\n\x00b\x00", "error: encoding='utf-16le'", nil},
		{"a\n1\n", "error: encoding & windows-1252", with{"encoding": "martian"}},
	})
}

func gzipped(text string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = w.Write([]byte(text))
	_ = w.Close()
	return out.String()
}

func TestCompression(t *testing.T) {
	const text, want = "item,qty\nbolt,12\nnut,7\n", "item TEXT, qty BIGINT / 'bolt'|12 / 'nut'|7"
	encoder, err := zstd.NewWriter(nil)
	if err != nil {
		t.Fatal(err)
	}
	packed := string(encoder.EncodeAll([]byte(text), nil))
	checkExamples(t, "f", []example{
		{gzipped(text), want, nil}, {gzipped(text[:11]) + gzipped(text[11:]), want, nil}, {packed, want, nil},
		{gzipped("\uFEFF" + text), want, nil}, {gzipped(`{"a":1}`), "a BIGINT / 1", nil},
		{gzipped("\uFEFFa\n\xe9"), "error: line 2 & encoding", nil},
		{gzipped(text)[:30], "error: 'f' & cut short", nil}, {packed[:len(packed)-3], "error: 'f'", nil},
	})
	if len(copies.byKey) > 0 {
		t.Errorf("%d temporary copies are left", len(copies.byKey))
	}
}

func TestLongRows(t *testing.T) {
	defer func(usual sizes) { limits = usual }(limits)
	limits.row, limits.remoteWindow = 1<<20, 1<<10
	long := strings.Repeat("x", limits.row/2)
	for name, start := range map[string]string{"f.csv": "a\n\"", "f.jsonl": "\n{\"a\":\""} {
		end := map[string]string{"f.csv": "\"\n", "f.jsonl": "\"}\n"}[name]
		if got, err := readText(t, name, start+long+end, nil); err != nil || *got.rows[0][0] != long {
			t.Errorf("%s: a long row was not read whole: %v", name, err)
		}
		if got := outcome(t, name, start+long+long+long+end, nil); !strings.Contains(got, "1.0 MB") {
			t.Errorf("%s: got %.200s, want the limit", name, got)
		}
	}
}

// Fields that look like rows, and like the ends of fields, lead every guess about a split point astray.
func TestSplittingAgreesWithEncodingCSV(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	scraps := []string{"x", "é", ",", "\n", `"`, "\nx,y,z\n", `","`, "some longer words "}
	for range 150 {
		rows := make([][]string, 1+random.IntN(700))
		for r := range rows {
			for range 3 {
				field := "k"
				for range random.IntN(5) {
					field += scraps[random.IntN(len(scraps))]
				}
				rows[r] = append(rows[r], field)
			}
		}
		var file strings.Builder
		if err := csv.NewWriter(&file).WriteAll(append([][]string{{"a", "b", "c"}}, rows...)); err != nil {
			t.Fatal(err)
		}
		withSeams(1+random.IntN(3000), 100+random.IntN(9000), func() {
			got, err := readText(t, "f.csv", file.String(), nil)
			if err != nil || !slices.EqualFunc(got.rows, rows, func(a []*string, b []string) bool {
				return slices.EqualFunc(a, b, func(a *string, b string) bool { return a != nil && *a == b })
			}) {
				t.Fatalf("%v: misread %q", err, file.String())
			}
		})
	}
}

func TestMarkTwins(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	data := make([]byte, 9*blockSize)
	for i := range data {
		data[i] = ",\"\n\r\x00\xac\xa2+-#\x0b"[random.IntN(11)]
	}
	for start := range blockSize {
		got, twin, want := make([]blockMarks, start%8), make([]blockMarks, start%8), make([]blockMarks, start%8)
		mark(got, data[start:], ',', '"')
		markGo(twin, data[start:], ',', '"')
		for i, c := range data[start:][:len(want)*blockSize] {
			m := &want[i/blockSize]
			if bits := map[byte]*uint64{',': &m.delimiters, '"': &m.quotes, '\n': &m.lineEnds, '\r': &m.lineEnds}[c]; bits != nil {
				*bits |= 1 << (i % blockSize)
			}
		}
		if !slices.Equal(got, want) || !slices.Equal(twin, want) {
			t.Fatalf("from %d: got %x and %x, want %x", start, got, twin, want)
		}
	}
}
