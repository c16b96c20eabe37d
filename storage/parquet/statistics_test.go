package parquet

import (
	"testing"

	format "github.com/apache/arrow/go/v17/parquet"
	"github.com/apache/arrow/go/v17/parquet/metadata"

	"github.com/volleysql/volley/vector"
)

func TestWhichBoundsAreBelieved(t *testing.T) {
	var (
		signed   = storedType{Physical: format.Types.Int32, Width: 4, Type: vector.IntType}
		unsigned = storedType{Physical: format.Types.Int32, Width: 4, Type: vector.Type{Kind: vector.UInt}}
		float    = storedType{Physical: format.Types.Float, Width: 4, Type: vector.Type{Kind: vector.Float}}
		text     = storedType{Physical: format.Types.ByteArray, Type: vector.TextType}
		decimal  = storedType{Physical: format.Types.FixedLenByteArray, Width: 4, Type: vector.DecimalType(9, 0)}
	)
	const one, two, nan, absent = "\x01\x00\x00\x00", "\x02\x00\x00\x00", "\x00\x00\xc0\x7f", "absent"
	for _, test := range []struct {
		name, writer string
		stored       storedType
		legacy       bool
		lo, hi       string
		want         bool
	}{
		{"legacy integers", "", signed, true, one, two, true},
		{"legacy unsigned integers", "", unsigned, true, one, two, false},
		{"legacy text", "", text, true, "é", "ê", false},
		{"text", "", text, false, "", "é", true},
		{"one bound", "", text, false, absent, "z", false},
		{"bounds the wrong way round", "", signed, false, two, one, false},
		{"a bound of the wrong size", "", signed, false, one, two[:3], false},
		{"NaN below", "", float, false, nan, nan, false},
		{"NaN above", "", float, false, one, nan, false},
		{"unsigned integers", "parquet-mr version 1.13.1", unsigned, false, one, two, true},
		{"unsigned integers from Go", "parquet-go version 17.0.0", unsigned, false, one, two, false},
		{"decimals", "parquet-cpp-arrow version 4.0.0", decimal, false, one, two, true},
		{"decimals from old Arrow", "parquet-cpp version 1.5.1", decimal, false, one, two, false},
	} {
		var meta metadata.FileMetaData
		allocate(&meta.FileMetaData)
		column := appendNew(&appendNew(&meta.RowGroups).Columns)
		allocate(&column.MetaData)
		allocate(&column.MetaData.Statistics)
		claims := column.MetaData.Statistics
		lo, hi := &claims.Min, &claims.Max
		if !test.legacy {
			lo, hi = &claims.MinValue, &claims.MaxValue
			allocate(&appendNew(&meta.ColumnOrders).TYPE_ORDER)
		}
		if *hi = []byte(test.hi); test.lo != absent {
			*lo = []byte(test.lo)
		}
		stats := readStatistics(&meta, 0, &node{Stored: test.stored, Defined: 1}, metadata.NewAppVersion(test.writer))
		got := summarize(&test.stored, &stats, 5, newConverter(nil))
		if got.HasRange != test.want || got.Nulls != -1 {
			t.Errorf("%s: %+v", test.name, got)
		}
	}
}

func appendNew[T any](list *[]*T) *T {
	*list = append(*list, new(T))
	return (*list)[len(*list)-1]
}
