package exec

import (
	"strings"
	"unicode/utf8"

	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/exec/function/jsontext"
	"github.com/volleysql/volley/rdd"
	"github.com/volleysql/volley/vector"
)

// Unnest repeats each row once for each element of a JSON array, which it adds as a last column.
type Unnest struct {
	Unary
	// Args is the array, or else text and a separator, whose parts are then the elements.
	Args []*expr.Expr
}

// Compute implements RDD.
func (u *Unnest) Compute(task rdd.TaskContext, part int) (rdd.BatchReader, error) {
	if len(u.Args) == 2 {
		return generate(task, u.Input, part, u.Args, &partSource{out: task.Arena().Buffer()})
	}
	return generate(task, u.Input, part, u.Args, &elementSource{out: task.Arena().Buffer()})
}

type partSource struct {
	left, separator string
	more            bool
	out             *vector.Buffer
}

func (s *partSource) start(args []vector.Vector, row int) error {
	s.left, s.separator, s.more = vector.Values[string](&args[0])[row], vector.Values[string](&args[1])[row], true
	return nil
}

func (s *partSource) fill(at int) (int, error) {
	for parts := s.out.Strings(vector.BatchSize); at < len(parts) && s.more; at++ {
		if s.separator != "" {
			parts[at], s.left, s.more = strings.Cut(s.left, s.separator)
			continue
		}
		_, size := utf8.DecodeRuneInString(s.left)
		parts[at], s.left, s.more = s.left[:size], s.left[size:], size < len(s.left)
	}
	return at, nil
}

func (s *partSource) result(n int) vector.Vector { return vector.OfStrings(s.out.Strings(n)) }

type elementSource struct {
	left jsontext.Cursor
	out  *vector.Buffer
}

func (s *elementSource) start(args []vector.Vector, row int) error {
	s.left = jsontext.Elements(vector.Values[string](&args[0])[row])
	return nil
}

func (s *elementSource) fill(at int) (int, error) {
	for elements := s.out.Strings(vector.BatchSize); at < len(elements) && s.left.Next(); at++ {
		elements[at] = s.left.Value
	}
	return at, nil
}

func (s *elementSource) result(n int) vector.Vector {
	v := vector.OfStrings(s.out.Strings(n))
	for i, element := range s.out.Strings(n) {
		if element == "null" {
			if v.Valid == nil {
				v.Valid = s.out.Mask.Full(n)
			}
			v.Valid.Clear(i)
		}
	}
	return v
}
