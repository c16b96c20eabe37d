package parquet

import (
	"math"
	"strings"
	"sync"

	format "github.com/apache/arrow/go/v17/parquet"
	"github.com/apache/arrow/go/v17/parquet/metadata"

	"github.com/volleysql/volley/storage/files"
	"github.com/volleysql/volley/vector"
)

// statistics is the part of a footer's claims about a column chunk that can be believed.
type statistics struct {
	nulls    int64 // -1 if unknown
	distinct int64 // 0 if unknown
	hasRange bool
	min, max string // plain values, with no length before them
}

// longestBound keeps long strings out of summaries.
const longestBound = 256

var firstToOrderDecimals = metadata.NewAppVersionExplicit("parquet-cpp-arrow", 4, 0, 0)

func readStatistics(meta *metadata.FileMetaData, group int, f *node, writer *metadata.AppVersion) statistics {
	chunk := meta.RowGroups[group].Columns[f.First].MetaData
	s, claims := statistics{nulls: -1}, chunk.Statistics
	if f.Defined == 0 {
		s.nulls = 0
	}
	if claims == nil {
		return s
	}
	if nulls := claims.NullCount; f.Defined > 0 && nulls != nil && *nulls >= 0 && *nulls <= chunk.NumValues {
		s.nulls = *nulls
	}
	s.distinct = min(max(claims.GetDistinctCount(), 0), chunk.NumValues)

	// The legacy fields, and files that state no order, compare everything as signed.
	lo, hi := claims.MinValue, claims.MaxValue
	statesOrder := f.First < len(meta.ColumnOrders)
	signed := !f.Stored.isBytes() && !f.Stored.isUnsigned()
	if signed && lo == nil && hi == nil {
		lo, hi = claims.Min, claims.Max
	}
	switch {
	case lo == nil || hi == nil || max(len(lo), len(hi)) > longestBound:
	case f.Stored.Physical == format.Types.Int96:
	case statesOrder && !meta.ColumnOrders[f.First].IsSetTYPE_ORDER():
	case !signed && !statesOrder:
	case writer.App == "parquet-go" && (!signed || f.Stored.Type.Lane() == vector.FloatLane): // Arrow's Go writer gets these wrong
	case f.Stored.isBytes() && f.Stored.Type.Kind == vector.Decimal && (writer.App == "parquet-cpp" || writer.LessThan(firstToOrderDecimals)):
	default:
		s.hasRange, s.min, s.max = true, string(lo), string(hi)
	}
	return s
}

// boundConverters spare each of thousands of small files the room for three batches.
var boundConverters = sync.Pool{New: func() any { return newConverter(nil) }}

func summarize(stored *storedType, stats *statistics, rows int, c *converter) vector.Summary {
	s := vector.Summary{Rows: int64(rows), Nulls: stats.nulls}
	if stats.hasRange && stored.Type.Kind != vector.JSON {
		if s.Nulls == s.Rows { // one of the two claims is false
			s.Nulls = -1
		}
		c.from = stored
		lo, hi := c.bound(stats.min), c.bound(stats.max)
		if lo.Null || hi.Null || lo.Compare(hi) > 0 {
			return s
		}
		if stored.Type.Lane() == vector.FloatLane {
			hi.Float = math.NaN() // which writers leave out, and we order above every number
		}
		s.HasRange, s.Min, s.Max = true, lo, hi
	}
	return s
}

// bound converts a footer's least or greatest value, or returns NULL if it is of no use.
func (c *converter) bound(encoded string) vector.Value {
	var raw vector.Vector
	switch {
	case c.from.Physical == format.Types.ByteArray:
		raw = vector.OfStrings([]string{encoded})
	case len(encoded) != max(c.from.Width, 1):
		return vector.NullValue
	default:
		raw, _ = (&plainValues{stored: c.from, data: []byte(encoded), out: c.raw}).next(1)
	}
	v, err := c.convert(raw)
	if err != nil {
		return vector.NullValue
	}
	value := v.Value(0)
	if math.IsNaN(value.Float) || !files.Within(c.from.Type, value.Int, value.Int) {
		return vector.NullValue
	}
	value.Text = strings.Clone(value.Text)
	return value
}
