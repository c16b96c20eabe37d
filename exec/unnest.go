package exec

import (
	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/exec/function/jsontext"
	"github.com/volleysql/volley/rdd"
	"github.com/volleysql/volley/vector"
)

// Unnest repeats each row once for each element of a JSON array, which it adds as a last column.
type Unnest struct {
	Unary
	Array *expr.Expr
}

// Compute implements RDD.
func (u *Unnest) Compute(task rdd.TaskContext, part int) (rdd.BatchReader, error) {
	return generate(task, u.Input, part, []*expr.Expr{u.Array}, &elementSource{out: task.Arena().Buffer()})
}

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
