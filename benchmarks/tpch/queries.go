package tpch

import (
	"embed"
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"time"
)

//go:embed queries/*.sql
var templates embed.FS

// QueryCount is the number of queries, which are numbered from 1.
const QueryCount = 22

// Query is a statement with its parameters filled in.
type Query struct {
	Name string // such as "Q6"
	SQL  string
}

// Queries returns the queries with the given numbers, or all of them if there
// are none. Seed 0 gives the specification's validation parameters, and any
// other seed draws them by its substitution rules.
func Queries(sf float64, seed uint64, numbers ...int) ([]Query, error) {
	if err := CheckScale(sf); err != nil {
		return nil, err
	}
	if len(numbers) == 0 {
		for n := range QueryCount {
			numbers = append(numbers, n+1)
		}
	}
	queries := make([]Query, len(numbers))
	for i, n := range numbers {
		template, err := templates.ReadFile(fmt.Sprintf("queries/q%02d.sql", n))
		if err != nil {
			return nil, fmt.Errorf("there is no query %d: they are numbered 1 to %d", n, QueryCount)
		}
		values := validationParameters[n]
		if seed != 0 {
			values = drawParameters(n, dice{rand.New(rand.NewPCG(seed, uint64(n)))})
		}
		sql := strings.ReplaceAll(string(template), "[FRACTION]", fmt.Sprintf("%.10f", 0.0001/sf))
		for name, value := range values {
			sql = strings.ReplaceAll(sql, "["+name+"]", value)
		}
		queries[i] = Query{Name: "Q" + strconv.Itoa(n), SQL: sql}
	}
	return queries, nil
}

// parameters gives the text that replaces each [NAME] in a query.
type parameters map[string]string

var validationParameters = [QueryCount + 1]parameters{
	1:  {"DELTA": "90"},
	2:  {"SIZE": "15", "TYPE": "BRASS", "REGION": "EUROPE"},
	3:  {"SEGMENT": "BUILDING", "DATE": "1995-03-15"},
	4:  {"DATE": "1993-07-01"},
	5:  {"REGION": "ASIA", "DATE": "1994-01-01"},
	6:  {"DATE": "1994-01-01", "DISCOUNT": "0.06", "QUANTITY": "24"},
	7:  {"NATION1": "FRANCE", "NATION2": "GERMANY"},
	8:  {"NATION": "BRAZIL", "REGION": "AMERICA", "TYPE": "ECONOMY ANODIZED STEEL"},
	9:  {"COLOR": "green"},
	10: {"DATE": "1993-10-01"},
	11: {"NATION": "GERMANY"},
	12: {"SHIPMODES": "'MAIL', 'SHIP'", "DATE": "1994-01-01"},
	13: {"WORD1": "special", "WORD2": "requests"},
	14: {"DATE": "1995-09-01"},
	15: {"DATE": "1996-01-01"},
	16: {"BRAND": "Brand#45", "TYPE": "MEDIUM POLISHED", "SIZES": "49, 14, 23, 45, 19, 3, 36, 9"},
	17: {"BRAND": "Brand#23", "CONTAINER": "MED BOX"},
	18: {"QUANTITY": "300"},
	19: {
		"QUANTITY1": "1", "QUANTITY2": "10", "QUANTITY3": "20",
		"BRAND1": "Brand#12", "BRAND2": "Brand#23", "BRAND3": "Brand#34",
	},
	20: {"COLOR": "forest", "DATE": "1994-01-01", "NATION": "CANADA"},
	21: {"NATION": "SAUDI ARABIA"},
	22: {"CODES": "'13', '31', '23', '29', '30', '18', '17'"},
}

func drawParameters(query int, d dice) parameters {
	switch query {
	case 1:
		return parameters{"DELTA": d.number(60, 120)}
	case 2:
		return parameters{"SIZE": d.number(1, 50), "TYPE": d.word(metals), "REGION": d.word(regions)}
	case 3:
		return parameters{"SEGMENT": d.word(segments), "DATE": fmt.Sprintf("1995-03-%02d", 1+d.IntN(31))}
	case 4, 15:
		return parameters{"DATE": d.month(1993, time.January, 1997, time.October)}
	case 5:
		return parameters{"REGION": d.word(regions), "DATE": d.year()}
	case 6:
		return parameters{"DATE": d.year(), "DISCOUNT": "0.0" + d.number(2, 9), "QUANTITY": d.number(24, 25)}
	case 7:
		pair := d.distinct(2, nations)
		return parameters{"NATION1": pair[0], "NATION2": pair[1]}
	case 8:
		n := d.IntN(len(nations))
		return parameters{"NATION": nations[n], "REGION": regions[regionOfNation[n]], "TYPE": d.word(partTypes)}
	case 9:
		return parameters{"COLOR": d.word(colors)}
	case 10:
		return parameters{"DATE": d.month(1993, time.February, 1995, time.January)}
	case 11, 21:
		return parameters{"NATION": d.word(nations)}
	case 12:
		return parameters{"SHIPMODES": quotedList(d.distinct(2, shipModes)), "DATE": d.year()}
	case 13:
		return parameters{
			"WORD1": d.word([]string{"special", "pending", "unusual", "express"}),
			"WORD2": d.word([]string{"packages", "requests", "accounts", "deposits"}),
		}
	case 14:
		return parameters{"DATE": d.month(1993, time.January, 1997, time.December)}
	case 16:
		sizes := strings.Join(d.distinct(8, numerals(1, 50)), ", ")
		return parameters{"BRAND": d.word(brands), "TYPE": d.word(finishes), "SIZES": sizes}
	case 17:
		return parameters{"BRAND": d.word(brands), "CONTAINER": d.word(containers)}
	case 18:
		return parameters{"QUANTITY": d.number(312, 315)}
	case 19:
		return parameters{
			"QUANTITY1": d.number(1, 10), "QUANTITY2": d.number(10, 20), "QUANTITY3": d.number(20, 30),
			"BRAND1": d.word(brands), "BRAND2": d.word(brands), "BRAND3": d.word(brands),
		}
	case 20:
		return parameters{"COLOR": d.word(colors), "DATE": d.year(), "NATION": d.word(nations)}
	default:
		codes := numerals(firstCountryCode, firstCountryCode+len(nations)-1)
		return parameters{"CODES": quotedList(d.distinct(7, codes))}
	}
}

// dice draws parameter values. Ranges include both ends.
type dice struct{ *rand.Rand }

func (d dice) number(lo, hi int) string   { return strconv.Itoa(lo + d.IntN(hi-lo+1)) }
func (d dice) word(words []string) string { return words[d.IntN(len(words))] }
func (d dice) year() string               { return d.number(1993, 1997) + "-01-01" }

func (d dice) month(firstYear int, first time.Month, lastYear int, last time.Month) string {
	months := 12*(lastYear-firstYear) + int(last-first) + 1
	return time.Date(firstYear, first+time.Month(d.IntN(months)), 1, 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
}

func (d dice) distinct(n int, words []string) []string {
	picked := make([]string, n)
	for i, at := range d.Perm(len(words))[:n] {
		picked[i] = words[at]
	}
	return picked
}

func numerals(lo, hi int) []string {
	var words []string
	for n := lo; n <= hi; n++ {
		words = append(words, strconv.Itoa(n))
	}
	return words
}

func quotedList(words []string) string { return "'" + strings.Join(words, "', '") + "'" }
