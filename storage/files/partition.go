package files

import (
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/volleysql/volley/vector"
)

// partition is what a folder named key=value says of the rows under it.
type partition struct {
	key   string
	value vector.Value // text, or NULL
}

func partitionsOf(folders string) (partitions []partition) {
	for folder := range strings.SplitSeq(folders, "/") {
		key, text, ok := strings.Cut(folder, "=")
		if !ok || key == "" {
			continue
		}
		value := vector.Value{Text: unescape(text)}
		if text == "__HIVE_DEFAULT_PARTITION__" || text == "NULL" { // Spark's spelling, and DuckDB's
			value = vector.NullValue
		}
		partitions = append(partitions, partition{unescape(key), value})
	}
	return partitions
}

func unescape(text string) string {
	if plain, err := url.PathUnescape(text); err == nil {
		return plain
	}
	return text
}

// parsePartition converts a folder's value to BIGINT, DATE or text. It reports
// false if the value would not print as it is written, so 007 stays text.
func parsePartition(value vector.Value, t vector.Type) (vector.Value, bool) {
	parsed := value
	switch {
	case value.Null:
		return value, true
	case t == vector.BigIntType:
		n, _ := strconv.ParseInt(value.Text, 10, 64)
		parsed = vector.IntValue(n)
	case t == vector.DateType:
		day, _ := time.Parse(time.DateOnly, value.Text)
		parsed = vector.IntValue(day.Unix() / vector.SecondsPerDay)
	}
	return parsed, t.Format(parsed) == value.Text
}

// partitionType returns the first of BIGINT, DATE and text that holds every value.
func partitionType(values []vector.Value) vector.Type {
	for _, t := range []vector.Type{vector.BigIntType, vector.DateType} {
		fits := true
		for _, value := range values {
			_, ok := parsePartition(value, t)
			fits = fits && ok
		}
		if fits {
			return t
		}
	}
	return vector.TextType
}
