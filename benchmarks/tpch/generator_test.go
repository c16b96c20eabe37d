package tpch

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/volleysql/volley/vector"
)

// columns holds generated values by column name: decimals in cents, and dates in days.
type columns struct {
	ints  map[string][]int64
	texts map[string][]string
}

func newColumns() columns { return columns{map[string][]int64{}, map[string][]string{}} }

func (c columns) collect(table Table) func(*vector.Batch) error {
	return func(b *vector.Batch) error {
		for i, f := range table.Schema {
			ints, texts := c.ints[f.Name], c.texts[f.Name]
			for row := range b.Len {
				if v := b.Cols[i].Value(row); f.Type == vector.TextType {
					texts = append(texts, strings.Clone(v.Text))
				} else {
					ints = append(ints, v.Int.Int64())
				}
			}
			c.ints[f.Name], c.texts[f.Name] = ints, texts
		}
		return nil
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func generate(sf float64, tables ...Table) columns {
	g, c := must(NewGenerator(sf)), newColumns()
	for _, table := range tables {
		for part := range g.Parts(table) {
			must(0, g.Generate(table, part, c.collect(table)))
		}
	}
	return c
}

var smallest = sync.OnceValue(func() columns { return generate(0.01, Tables...) })

func distinct[T int64 | string](values []T) []T {
	seen := map[T]bool{}
	for _, v := range values {
		seen[v] = true
	}
	return slices.Sorted(maps.Keys(seen))
}

func TestCardinalities(t *testing.T) {
	c := smallest()
	for name, want := range map[string]int{
		"r_regionkey": 5, "n_nationkey": 25, "s_suppkey": 100, "c_custkey": 1500, "p_partkey": 2000,
		"ps_partkey": 8000, "o_orderkey": 15000, "l_orderkey": 60175,
	} {
		if got := len(c.ints[name]); got != want || !slices.IsSorted(c.ints[name]) {
			t.Errorf("%s has %d rows, want %d in key order", name, got, want)
		}
	}
	for name, want := range map[string]int{
		"r_name": 5, "n_name": 25, "c_mktsegment": 5, "p_mfgr": 5, "p_brand": 25, "p_type": 150, "p_container": 40,
		"o_orderpriority": 5, "o_clerk": 1000, "l_shipinstruct": 4, "l_shipmode": 7, "l_returnflag": 3,
	} {
		if got := len(distinct(c.texts[name])); got != want {
			t.Errorf("%s has %d different values, want %d", name, got, want)
		}
	}
}

func TestRanges(t *testing.T) {
	for name, limits := range map[string][2]int64{
		"s_acctbal": {-999_99, 9999_99}, "c_acctbal": {-999_99, 9999_99}, "p_size": {1, 50},
		"ps_availqty": {1, 9999}, "ps_supplycost": {1_00, 1000_00}, "o_shippriority": {0, 0},
		"o_orderdate":  {day(1992, 1, 1), day(1998, 8, 2)},
		"l_linenumber": {1, 7}, "l_quantity": {1_00, 50_00}, "l_discount": {0, 10}, "l_tax": {0, 8},
	} {
		values := smallest().ints[name]
		lo, hi, slack := slices.Min(values), slices.Max(values), (limits[1]-limits[0])/20
		if lo < limits[0] || lo > limits[0]+slack || hi > limits[1] || hi < limits[1]-slack {
			t.Errorf("%s runs from %d to %d, want it to fill %v", name, lo, hi, limits)
		}
	}
}

func TestTextFormats(t *testing.T) {
	const phone, address = `[123]\d-\d{3}-\d{3}-\d{4}`, `[[:alnum:], ]{10,40}`
	for name, pattern := range map[string]string{
		"s_name": `Supplier#\d{9}`, "c_name": `Customer#\d{9}`, "o_clerk": `Clerk#\d{9}`,
		"s_phone": phone, "c_phone": phone, "s_address": address, "c_address": address,
		"p_name": `[a-z]+( [a-z]+){4}`, "p_mfgr": `Manufacturer#[1-5]`, "p_brand": `Brand#[1-5][1-5]`,
	} {
		format := regexp.MustCompile("^" + pattern + "$")
		for _, value := range distinct(smallest().texts[name]) {
			if !format.MatchString(value) {
				t.Fatalf("%s has %q, want %s", name, value, pattern)
			}
		}
	}
	for name, limits := range map[string][2]int{
		"r_comment": {31, 115}, "n_comment": {31, 114}, "s_comment": {25, 100}, "c_comment": {29, 116},
		"p_comment": {5, 22}, "ps_comment": {49, 198}, "o_comment": {19, 78}, "l_comment": {10, 43},
	} {
		for _, value := range smallest().texts[name] {
			if len(value) < limits[0] || len(value) > limits[1] {
				t.Fatalf("%s has %q, want a length in %v", name, value, limits)
			}
		}
	}
}

func TestForeignKeys(t *testing.T) {
	c := smallest().ints
	for child, parent := range map[string]string{
		"n_regionkey": "r_regionkey", "s_nationkey": "n_nationkey", "c_nationkey": "n_nationkey",
		"ps_partkey": "p_partkey", "ps_suppkey": "s_suppkey", "o_custkey": "c_custkey", "l_orderkey": "o_orderkey",
	} {
		if len(distinct(c[parent])) != len(c[parent]) {
			t.Errorf("%s repeats", parent)
		}
		for _, key := range c[child] {
			if _, found := slices.BinarySearch(c[parent], key); !found {
				t.Fatalf("%s %d is not in %s", child, key, parent)
			}
		}
	}
	supplied := map[[2]int64]bool{}
	for i, part := range c["ps_partkey"] {
		supplied[[2]int64{part, c["ps_suppkey"][i]}] = true
	}
	if len(supplied) != len(c["ps_partkey"]) {
		t.Error("partsupp repeats a pair of keys")
	}
	for i, part := range c["l_partkey"] {
		if pair := [2]int64{part, c["l_suppkey"][i]}; !supplied[pair] {
			t.Fatalf("the part and supplier %v are not in partsupp", pair)
		}
	}
}

func TestOrdersAgreeWithTheirLines(t *testing.T) {
	ints, texts := smallest().ints, smallest().texts
	today, line := day(1995, 6, 17), 0
	for order, key := range ints["o_orderkey"] {
		check := func(rule string, holds bool) {
			if !holds {
				t.Fatalf("order %d breaks the rule for %s", key, rule)
			}
		}
		ordered, first, total := ints["o_orderdate"][order], line, 0.0
		for ; line < len(ints["l_orderkey"]) && ints["l_orderkey"][line] == key; line++ {
			of := func(name string) int64 { return ints[name][line] }
			within := func(name string, from, lo, hi int64) { check(name, of(name) >= from+lo && of(name) <= from+hi) }
			within("l_shipdate", ordered, 1, 121)
			within("l_commitdate", ordered, 30, 90)
			within("l_receiptdate", of("l_shipdate"), 1, 30)
			check("l_linenumber", of("l_linenumber") == int64(line-first+1))
			check("l_extendedprice", 100*of("l_extendedprice") == of("l_quantity")*ints["p_retailprice"][of("l_partkey")-1])
			check("l_linestatus", (texts["l_linestatus"][line] == "O") == (of("l_shipdate") > today))
			check("l_returnflag", (texts["l_returnflag"][line] == "N") == (of("l_receiptdate") > today))
			total += float64(of("l_extendedprice")*(100+of("l_tax"))*(100-of("l_discount"))) / 1e4
		}
		status := "P"
		if all := distinct(texts["l_linestatus"][first:line]); len(all) == 1 {
			status = all[0]
		}
		check("o_orderstatus", line > first && texts["o_orderstatus"][order] == status)
		// Each line's price is cut to a cent twice.
		check("o_totalprice", math.Abs(total-float64(ints["o_totalprice"][order])) < 2.1*float64(line-first))
		check("o_orderkey", key%32 < 8)
		check("o_custkey", ints["o_custkey"][order]%3 != 0)
	}
}

// Q13 and Q16 search comments, so how often they match decides the work that they do.
func TestCommentsMatchAsOftenAsTheReferences(t *testing.T) {
	count := func(comments []string, pattern string) int {
		matches := regexp.MustCompile(pattern).MatchString
		return len(slices.DeleteFunc(slices.Clone(comments), func(s string) bool { return !matches(s) }))
	}
	if got := count(generate(1, supplier).texts["s_comment"], "Customer.*Complaints"); got != 4 {
		t.Errorf("%d suppliers have complaints at scale factor 1, want the reference's 4", got)
	}
	if got := count(smallest().texts["o_comment"], "special.*requests"); got < 130 || got > 200 {
		t.Errorf("%d orders have special requests, want about the reference's 166", got)
	}
}

func TestRowsDoNotDependOnParts(t *testing.T) {
	g, want := must(NewGenerator(0.01)), smallest()
	for _, parts := range []int64{1, 7} {
		got := newColumns()
		for _, table := range Tables {
			r := g.recipe(table)
			for part := range parts {
				must(0, r.run(table.Schema, part*r.items/parts, (part+1)*r.items/parts, got.collect(table)))
			}
		}
		for name := range want.ints {
			if !slices.Equal(got.ints[name], want.ints[name]) || !slices.Equal(got.texts[name], want.texts[name]) {
				t.Errorf("%s differs when made in %d parts", name, parts)
			}
		}
	}
}

func TestPartsCoverTheTable(t *testing.T) {
	g := must(NewGenerator(0.2))
	rows := make([]int, g.Parts(partsupp))
	var group sync.WaitGroup
	for part := range rows {
		group.Go(func() {
			must(0, g.Generate(partsupp, part, func(b *vector.Batch) error { rows[part] += b.Len; return nil }))
		})
	}
	group.Wait()
	if want := []int{vector.ChunkRows, 160_000 - vector.ChunkRows}; !slices.Equal(rows, want) {
		t.Errorf("got parts of %v rows, want %v", rows, want)
	}
}

func TestGenerateStopsAtAnError(t *testing.T) {
	full, calls := errors.New("full"), 0
	err := must(NewGenerator(0.01)).Generate(lineitem, 0, func(*vector.Batch) error { calls++; return full })
	if !errors.Is(err, full) || calls != 1 {
		t.Errorf("got %v after %d calls, want %v after 1", err, calls, full)
	}
}

func TestBadScaleFactors(t *testing.T) {
	for _, sf := range []float64{0, -1, 0.001, 1e6, math.NaN(), math.Inf(1)} {
		if _, err := NewGenerator(sf); err == nil || !strings.Contains(err.Error(), fmt.Sprint(sf)) {
			t.Errorf("scale factor %v: got %v, want an error that names it", sf, err)
		}
	}
}
