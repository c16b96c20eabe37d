package expr

import (
	"slices"
	"strings"

	"github.com/volleysql/volley/sql/spelling"
	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/vector"
)

// NewMember returns e.name, in the SQL type that the shape of e gives it, or else as JSON.
// A struct's members match in any letter case. A member that is absent or a JSON null is NULL.
func NewMember(e *Expr, name string) (*Expr, error) {
	if _, isList := e.Type.Element(); isList {
		return nil, wrongTypes("a list has no member %q: unnest it, or take one of its elements", name)
	}
	if e.Type.Kind != vector.JSON {
		return nil, wrongTypes("a value of type %s has no member %q", e.Type, name)
	}
	var names []string
	for _, member := range e.Type.Members() {
		names = append(names, member.Name)
	}
	if names != nil && !slices.Contains(names, name) {
		at := slices.IndexFunc(names, func(other string) bool { return strings.EqualFold(other, name) })
		if at < 0 {
			return nil, sqlerr.New(sqlerr.UnknownColumn, "unknown member %q%s", name, spelling.Hint(name, names))
		}
		name = names[at]
	}
	return NewCall("json_member", e, Literal(vector.TextType, vector.Value{Text: name}))
}

// FromJSON returns the value of type t that e, an element or a member, is the JSON of. A JSON null is NULL.
func FromJSON(e *Expr, t vector.Type) (*Expr, error) {
	if t.Kind == vector.Null {
		return Literal(t, vector.NullValue), nil
	}
	return NewCall("json_as", e, Literal(t, vector.Value{}))
}

// compareJSON compares two JSON values by what they hold, not by how they are spelled.
func compareJSON(op Op, a, b *Expr) (*Expr, error) {
	a, err := NewCall("json_sort_key", a)
	if err != nil {
		return nil, err
	}
	if b, err = NewCall("json_sort_key", b); err != nil {
		return nil, err
	}
	return Predicate(op, a, b), nil
}
