package function

import (
	"errors"
	"strings"
	"sync"

	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/vector"
)

// The adapters turn a function of one row into a Kernel. They cost an indirect
// call or two a row, so hot functions have whole-slice loops of their own.

// scalar lists the Go types of a flat vector's values.
type scalar interface {
	int64 | vector.Int128 | float64 | string
}

// errNull is how a function of one row gives NULL.
var errNull = errors.New("the result is NULL")

func ints(v *vector.Vector) []int64     { return vector.Values[int64](v) }
func floats(v *vector.Vector) []float64 { return vector.Values[float64](v) }
func texts(v *vector.Vector) []string   { return vector.Values[string](v) }

// wideAt returns row i of a vector in either integer form.
func wideAt(v *vector.Vector, i int) vector.Int128 {
	if v.Form == vector.I128 {
		return vector.Values[vector.Int128](v)[i]
	}
	return vector.Wide(ints(v)[i])
}

func isValid(valid vector.Bitmap, i int) bool { return valid == nil || valid.Get(i) }

// allValid returns the rows in which no argument is NULL, or nil for all of them.
func allValid(out *vector.Buffer, args []*vector.Vector, n int) vector.Bitmap {
	var valid vector.Bitmap
	for _, arg := range args {
		if arg.Valid != nil && valid == nil {
			valid = out.Mask.Full(n)
		}
		valid.And(arg.Valid)
	}
	return valid
}

// emit makes v the result.
func emit(out *vector.Buffer, v vector.Vector, valid vector.Bitmap) *vector.Vector {
	v.Valid = valid
	out.Vector = v
	return &out.Vector
}

func roomFor[T scalar](out *vector.Buffer, n int) (room []T) {
	switch room := any(&room).(type) {
	case *[]int64:
		*room = out.Ints(n)
	case *[]vector.Int128:
		*room = out.Wide(n)
	case *[]float64:
		*room = out.Floats(n)
	case *[]string:
		*room = out.Strings(n)
	}
	return room
}

func vectorOf[T scalar](out *vector.Buffer, values []T) (v vector.Vector) {
	switch values := any(values).(type) {
	case []int64:
		v = vector.OfUnboundedInts(values)
	case []vector.Int128:
		v = narrowest(out, values)
	case []float64:
		v = vector.OfFloats(values)
	case []string:
		v = vector.OfStrings(values)
	}
	return v
}

func narrowest(out *vector.Buffer, wide []vector.Int128) vector.Vector {
	narrow := out.Ints(len(wide))
	for i, x := range wide {
		if !x.FitsInt64() {
			return vector.OfWide(wide)
		}
		narrow[i] = x.Int64()
	}
	return vector.OfUnboundedInts(narrow)
}

// eachRow computes the rows in which no argument is NULL. The others are NULL.
func eachRow[R scalar](out *vector.Buffer, args []*vector.Vector, n int, row func(i int) (R, error)) (*vector.Vector, error) {
	valid, results := allValid(out, args, n), roomFor[R](out, n)
	// Repeating a real result under each NULL keeps the bounds tight.
	var filler R
	for i := range results {
		if isValid(valid, i) {
			switch result, err := row(i); {
			case err == nil:
				filler = result
			case !errors.Is(err, errNull):
				return nil, err
			default:
				if valid == nil {
					valid = out.Mask.Full(n)
				}
				valid.Clear(i)
			}
		}
		results[i] = filler
	}
	for i := 0; i < n && !isValid(valid, i); i++ {
		results[i] = filler
	}
	return emit(out, vectorOf(out, results), valid), nil
}

// eachText is eachRow for a function that appends its result to dst.
func eachText(out *vector.Buffer, args []*vector.Vector, n int, row func(dst []byte, i int) ([]byte, error)) (*vector.Vector, error) {
	valid, results, text := allValid(out, args, n), out.Strings(n), out.Bytes[:0]
	for i := range results {
		if results[i] = ""; !isValid(valid, i) {
			continue
		}
		switch grown, err := row(text, i); {
		case err == nil: // if append moved the bytes, earlier rows keep the old array alive
			results[i], text = vector.View(grown[len(text):]), grown
			if err := out.Charge(cap(text)); err != nil {
				return nil, err
			}
		case !errors.Is(err, errNull):
			return nil, err
		default:
			if valid == nil {
				valid = out.Mask.Full(n)
			}
			valid.Clear(i)
		}
	}
	out.Bytes = text
	return emit(out, vector.OfStrings(results), valid), nil
}

// These bound what a function that lengthens text computes, for one row and for one batch.
const (
	maxValueText = 256 << 20
	maxBatchText = 1 << 30
)

// checkRoom refuses a value of count pieces of the given size, if that is too long.
func checkRoom(count int64, size int) error {
	if size > 0 && (count > maxValueText || count*int64(size) > maxValueText) && count > 0 {
		return sqlerr.New(sqlerr.TooLong, "a computed value would exceed %d MB", maxValueText>>20)
	}
	return nil
}

// CheckLength refuses a computed value of so many bytes, if that is too long.
func CheckLength(bytes int) error {
	if bytes <= maxValueText {
		return nil
	}
	return checkRoom(int64(bytes), 1)
}

// eachLongText is eachText for a function whose result may be much longer than its arguments.
func eachLongText(out *vector.Buffer, args []*vector.Vector, n int, row func(dst []byte, i int) ([]byte, error)) (*vector.Vector, error) {
	return eachText(out, args, n, func(dst []byte, i int) ([]byte, error) {
		grown, err := row(dst, i)
		switch {
		case err != nil:
			return nil, err
		case len(grown) > maxBatchText:
			return nil, sqlerr.New(sqlerr.TooLong, "the text computed for one batch of rows would exceed %d MB", maxBatchText>>20)
		}
		return grown, CheckLength(len(grown) - len(dst))
	})
}

// writerKernel adapts a function of one argument that appends its result to dst.
func writerKernel[A scalar](f func(dst []byte, a A) ([]byte, error)) Kernel {
	return func(out *vector.Buffer, args []*vector.Vector, n int) (*vector.Vector, error) {
		a := vector.Values[A](args[0])
		return eachLongText(out, args, n, func(dst []byte, i int) ([]byte, error) { return f(dst, a[i]) })
	}
}

// rowKernel adapts a function that reads its own row of the arguments.
func rowKernel[R scalar](f func(args []*vector.Vector, i int) (R, error)) Kernel {
	return func(out *vector.Buffer, args []*vector.Vector, n int) (*vector.Vector, error) {
		return eachRow(out, args, n, func(i int) (R, error) { return f(args, i) })
	}
}

// rowWriterKernel is rowKernel for a function that appends its result to dst.
func rowWriterKernel(f func(dst []byte, args []*vector.Vector, i int) ([]byte, error)) Kernel {
	return func(out *vector.Buffer, args []*vector.Vector, n int) (*vector.Vector, error) {
		return eachLongText(out, args, n, func(dst []byte, i int) ([]byte, error) { return f(dst, args, i) })
	}
}

// memo keeps what was compiled from some text, such as a pattern, for the rows that repeat it.
type memo[T any] struct {
	compile func(text string) (T, error)
	text    string
	last    *T
	earlier map[string]*T
}

func (m *memo[T]) get(text string) (*T, error) {
	const most = 256
	if m.last != nil && m.text == text {
		return m.last, nil
	}
	text = strings.Clone(text)
	compiled := m.earlier[text]
	if compiled == nil {
		fresh, err := m.compile(text)
		if err != nil {
			return nil, err
		}
		if m.earlier == nil || len(m.earlier) == most {
			m.earlier = map[string]*T{}
		}
		compiled, m.earlier[text] = &fresh, &fresh
	}
	m.text, m.last = text, compiled
	return compiled, nil
}

// planCompiled plans a function that compiles its argument at a position. A constant is checked
// at once. Any other may fail at some row, whatever traits says.
func planCompiled[T any](args []Arg, position int, compile func(string) (T, error), result vector.Type, traits Traits, build func(*memo[T]) Kernel) (*Overload, error) {
	if text, ok := args[position].literalText(); !ok {
		traits &^= NeverFails
	} else if _, err := compile(text); err != nil {
		return nil, err
	}
	return &Overload{Result: result, Traits: traits, NewKernel: func() Kernel { return build(&memo[T]{compile: compile}) }}, nil
}

func badArgument(format string, args ...any) error {
	return sqlerr.New(sqlerr.WrongArguments, format, args...)
}

// quoted spells text for a message.
func quoted(text string) string { return describe(vector.TextType, vector.Value{Text: text}) }

func unaryKernel[A, R scalar](f func(A) (R, error)) Kernel {
	return func(out *vector.Buffer, args []*vector.Vector, n int) (*vector.Vector, error) {
		a := vector.Values[A](args[0])
		return eachRow(out, args, n, func(i int) (R, error) { return f(a[i]) })
	}
}

func binaryKernel[A, B, R scalar](f func(A, B) (R, error)) Kernel {
	return func(out *vector.Buffer, args []*vector.Vector, n int) (*vector.Vector, error) {
		a, b := vector.Values[A](args[0]), vector.Values[B](args[1])
		return eachRow(out, args, n, func(i int) (R, error) { return f(a[i], b[i]) })
	}
}

// totalUnary adapts a function that is defined for every value, and so may run under NULLs.
func totalUnary[A, R scalar](f func(A) R) Kernel {
	return func(out *vector.Buffer, args []*vector.Vector, n int) (*vector.Vector, error) {
		results := roomFor[R](out, n)
		for i, a := range vector.Values[A](args[0])[:n] {
			results[i] = f(a)
		}
		return emit(out, vectorOf(out, results), args[0].Valid), nil
	}
}

// totalBinary is totalUnary for two arguments.
func totalBinary[A, B, R scalar](f func(A, B) R) Kernel {
	return func(out *vector.Buffer, args []*vector.Vector, n int) (*vector.Vector, error) {
		a, b, results := vector.Values[A](args[0]), vector.Values[B](args[1]), roomFor[R](out, n)
		for i := range results {
			results[i] = f(a[i], b[i])
		}
		return emit(out, vectorOf(out, results), allValid(out, args, n)), nil
	}
}

func identity(_ *vector.Buffer, args []*vector.Vector, _ int) (*vector.Vector, error) {
	return args[0], nil
}

// optionalAt returns row i of an argument, or absent if the call has none at that position.
func optionalAt[T scalar](args []*vector.Vector, position, i int, absent T) T {
	if position >= len(args) {
		return absent
	}
	return vector.Values[T](args[position])[i]
}

func boolInt(b bool) int64 {
	if b {
		return 1
	}
	return 0
}

var applyBuffers = sync.Pool{New: func() any { return new(vector.Buffer) }}

// Apply computes one row, from values of the types Params.
func (o *Overload) Apply(values ...vector.Value) (vector.Value, error) {
	args := make([]*vector.Vector, len(values))
	for i := range values {
		args[i] = new(vector.FromValues(o.Params[i], values[i:i+1]))
	}
	out, _ := applyBuffers.Get().(*vector.Buffer)
	defer applyBuffers.Put(out)
	result, err := o.NewKernel()(out, args, 1)
	if err != nil {
		return vector.Value{}, err
	}
	value := result.Value(0)
	value.Text = strings.Clone(value.Text)
	return value, nil
}
