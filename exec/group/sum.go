package group

import (
	"math"
	"math/bits"

	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/vector"
	"github.com/volleysql/volley/vector/kernel"
)

// intSum adds in int64 for as long as the values' ranges prove that no group
// can overflow. A group's total is its narrow sum plus its wide one.
type intSum struct {
	arena   *vector.Arena
	typ     vector.Type
	narrow  []int64
	wide    []vector.Int128 // empty until needed
	scratch *vector.Buffer
	bound   uint64 // on the magnitude of any narrow sum
}

func (s *intSum) resize(groups int) (err error) {
	if groups == 0 {
		s.bound = 0
	}
	if s.narrow, err = extend(s.arena, s.narrow, groups, 0); err == nil && len(s.wide) > 0 {
		s.wide, err = extend(s.arena, s.wide, groups, vector.Int128{})
	}
	return err
}

func magnitude(v int64) uint64 { return vector.Wide(v).Abs().Lo }

func (s *intSum) add(rows *placement, values *vector.Vector) (err error) {
	excess, growth := bits.Mul64(max(magnitude(values.Min), magnitude(values.Max)), uint64(values.Len))
	small := values.Form == vector.I64 && excess == 0 && growth <= math.MaxInt64
	if !small || s.bound+growth > math.MaxInt64 {
		if s.wide, err = extend(s.arena, s.wide, len(s.narrow), vector.Int128{}); err != nil {
			return err
		}
		if !small || len(s.narrow) > values.Len {
			return s.addWide(rows.ids, values)
		}
		if err := s.carry(0, len(s.narrow)); err != nil {
			return err
		}
		s.bound = 0
	}
	s.bound += growth
	sums, ints := s.narrow, vector.Values[int64](values)
	switch len(rows.masks) {
	case 0:
		ints = ints[:len(rows.ids)]
		for i, id := range rows.ids {
			sums[id] += ints[i]
		}
	case 1:
		sums[0] += kernel.Sum(ints)
	default:
		for id, mask := range rows.masks {
			sums[id] += kernel.SumMasked(ints, mask)
		}
	}
	return nil
}

func (s *intSum) addWide(ids []uint32, values *vector.Vector) error {
	var fits bool
	sums := s.wide
	for i, value := range s.scratch.ReadWide(values)[:len(ids)] {
		if sums[ids[i]], fits = sums[ids[i]].AddChecked(value); !fits {
			return s.overflow()
		}
	}
	return nil
}

// carry moves the narrow sums of some groups into their wide ones.
func (s *intSum) carry(start, end int) error {
	for id := start; id < end; id++ {
		sum, fits := s.wide[id].AddChecked(vector.Wide(s.narrow[id]))
		if !fits {
			return s.overflow()
		}
		s.wide[id], s.narrow[id] = sum, 0
	}
	return nil
}

func (s *intSum) result(out *vector.Buffer, start, end int) (vector.Vector, error) {
	if len(s.wide) == 0 {
		return vector.OfUnboundedInts(s.narrow[start:end]), nil
	}
	if err := s.carry(start, end); err != nil {
		return vector.Vector{}, err
	}
	if narrow, fits := out.Narrow(s.wide[start:end]); fits {
		return narrow, nil
	}
	lo, hi := s.typ.Limits()
	for _, sum := range s.wide[start:end] {
		if sum.Compare(lo) < 0 || sum.Compare(hi) > 0 {
			return vector.Vector{}, s.overflow()
		}
	}
	return vector.OfWide(s.wide[start:end]), nil
}

func (s *intSum) overflow() error {
	return sqlerr.New(sqlerr.OutOfRange, "a sum is out of range for %s", s.typ)
}

type floatSum struct {
	arena *vector.Arena
	sums  []float64
	bound float64 // on the magnitude of any sum
}

func (s *floatSum) resize(groups int) (err error) {
	if groups == 0 {
		s.bound = 0
	}
	s.sums, err = extend(s.arena, s.sums, groups, 0)
	return err
}

func (s *floatSum) add(rows *placement, values *vector.Vector) error {
	sums, floats := s.sums, vector.Values[float64](values)[:len(rows.ids)]
	switch s.bound += kernel.Largest(floats) * float64(len(floats)); {
	case s.bound >= math.MaxFloat64/2 || math.IsNaN(s.bound):
		return addChecked(sums, rows.ids, floats)
	case len(sums) == 1:
		sums[0] += kernel.SumFloats(floats)
	default:
		for i, id := range rows.ids {
			sums[id] += floats[i]
		}
	}
	return nil
}

func addChecked(sums []float64, ids []uint32, floats []float64) error {
	for i, id := range ids {
		before := sums[id]
		sum := before + floats[i]
		if math.Abs(sum) > math.MaxFloat64 && !math.IsInf(before, 0) && !math.IsInf(floats[i], 0) {
			return sqlerr.New(sqlerr.OutOfRange, "a sum is out of range for %s", vector.DoubleType)
		}
		sums[id] = sum
	}
	return nil
}

func (s *floatSum) result(_ *vector.Buffer, start, end int) (vector.Vector, error) {
	return vector.OfFloats(s.sums[start:end]), nil
}
