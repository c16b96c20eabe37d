package function

import (
	"encoding/binary"
	"math"

	"github.com/volleysql/volley/vector"
)

// Moments summarizes points (x, y) so that two summaries merge without the
// cancellation that sums of squares suffer (Chan, Golub and LeVeque).
type Moments struct {
	Count, MeanX, MeanY float64
	// These add up the products of distances from the means.
	XX, XY, YY float64
}

func floatAt(blob string, i int) float64 {
	return math.Float64frombits(binary.LittleEndian.Uint64([]byte(blob[8*i : 8*i+8])))
}

// ParseMoments reads a BLOB as Add does.
func ParseMoments(blob string) (m Moments) {
	m.Add(blob)
	return m
}

// Add takes in a BLOB from AppendTo, or the two floats of one point. Any other holds no point.
func (m *Moments) Add(blob string) {
	switch len(blob) {
	case 2 * 8: // Merge, for a count of one (Welford)
		x, y := floatAt(blob, 0), floatAt(blob, 1)
		m.Count++
		share, dx, dy := 1/m.Count, x-m.MeanX, y-m.MeanY
		m.MeanX += dx * share
		m.MeanY += dy * share
		m.XX += dx * (x - m.MeanX)
		m.XY += dx * (y - m.MeanY)
		m.YY += dy * (y - m.MeanY)
	case 6 * 8:
		*m = m.Merge(Moments{floatAt(blob, 0), floatAt(blob, 1), floatAt(blob, 2), floatAt(blob, 3), floatAt(blob, 4), floatAt(blob, 5)})
	}
}

// AppendTo appends m as a BLOB.
func (m Moments) AppendTo(dst []byte) []byte {
	return appendFloats(dst, m.Count, m.MeanX, m.MeanY, m.XX, m.XY, m.YY)
}

func appendFloats(dst []byte, values ...float64) []byte {
	for _, f := range values {
		dst = binary.LittleEndian.AppendUint64(dst, math.Float64bits(f))
	}
	return dst
}

// Merge returns the moments of the points of both.
func (m Moments) Merge(other Moments) Moments {
	if m.Count == 0 || other.Count == 0 {
		if m.Count == 0 {
			return other
		}
		return m
	}
	count := m.Count + other.Count
	share, dx, dy := other.Count/count, other.MeanX-m.MeanX, other.MeanY-m.MeanY
	weight := m.Count * share
	return Moments{
		Count: count, MeanX: m.MeanX + dx*share, MeanY: m.MeanY + dy*share,
		XX: m.XX + other.XX + dx*dx*weight, XY: m.XY + other.XY + dx*dy*weight, YY: m.YY + other.YY + dy*dy*weight,
	}
}

// statistics has each formula as a quotient. It is NULL where the divisor is zero.
var statistics = map[string]func(m Moments) (dividend, divisor float64){
	"var_pop":        func(m Moments) (float64, float64) { return m.XX, m.Count },
	"var_samp":       func(m Moments) (float64, float64) { return m.XX, m.Count - 1 },
	"covar_pop":      func(m Moments) (float64, float64) { return m.XY, m.Count },
	"covar_samp":     func(m Moments) (float64, float64) { return m.XY, m.Count - 1 },
	"regr_slope":     func(m Moments) (float64, float64) { return m.XY, m.XX },
	"regr_intercept": func(m Moments) (float64, float64) { return m.MeanY*m.XX - m.XY*m.MeanX, m.XX },
	"regr_avgx":      func(m Moments) (float64, float64) { return m.MeanX, 1 },
	"regr_avgy":      func(m Moments) (float64, float64) { return m.MeanY, 1 },
	"regr_sxx":       func(m Moments) (float64, float64) { return m.XX, 1 },
	"regr_sxy":       func(m Moments) (float64, float64) { return m.XY, 1 },
	"regr_syy":       func(m Moments) (float64, float64) { return m.YY, 1 },
	"regr_r2": func(m Moments) (float64, float64) {
		if m.YY == 0 {
			return m.XX, m.XX
		}
		return min(m.XY*m.XY/m.YY, m.XX), m.XX
	},
	"corr": func(m Moments) (float64, float64) {
		// Rounding must not carry it past ±1.
		return m.XY, max(math.Sqrt(m.XX)*math.Sqrt(m.YY), math.Abs(m.XY))
	},
}

var momentFunctions = []*Function{
	{
		Name: "point", Usage: "x, y", takes: []parameter{floatParam, floatParam},
		plan: always(vector.BinaryType, total, func(out *vector.Buffer, args []*vector.Vector, n int) (*vector.Vector, error) {
			x, y, points := floats(args[0]), floats(args[1]), out.Strings(n)
			both := out.Wide(n)
			all := vector.View(vector.Reinterpret[byte](both))
			for i := range points {
				both[i], points[i] = vector.Int128{Lo: math.Float64bits(x[i]), Hi: int64(math.Float64bits(y[i]))}, all[16*i:16*i+16]
			}
			return emit(out, vector.OfStrings(points), allValid(out, args, n)), nil
		}),
	},
	{
		Name: "statistic", Usage: "moments, name", takes: []parameter{bytesParam, textParam},
		plan: func(args []Arg) (*Overload, error) {
			name, _ := args[1].literalText()
			formula := statistics[name]
			return overloadOf(vector.DoubleType, nullable, unaryKernel(func(blob string) (float64, error) {
				dividend, divisor := formula(ParseMoments(blob))
				if divisor == 0 {
					return 0, errNull
				}
				return dividend / divisor, nil
			})), nil
		},
	},
}
