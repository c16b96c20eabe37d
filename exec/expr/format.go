package expr

import (
	"strings"

	"github.com/volleysql/volley/vector"
)

var symbols = map[Op]string{
	And: "AND", Or: "OR", Equal: "=", NotEqual: "<>", Less: "<", LessEqual: "<=", Greater: ">", GreaterEqual: ">=",
	Same: "<=>", Like: "LIKE", Add: "+", Subtract: "-", Multiply: "*",
}

// Symbol returns how an infix operator is written.
func (op Op) Symbol() string { return symbols[op] }

// String writes e much as SQL would, for EXPLAIN.
func (e *Expr) String() string {
	switch e.Op {
	case ColumnRef:
		return e.Name
	case Constant:
		text := e.Type.Format(e.Value)
		if !e.Value.Null && (e.Type.Lane() == vector.TextLane || e.Type.IsTemporal()) {
			return "'" + strings.ReplaceAll(text, "'", "''") + "'"
		}
		return text
	case Not:
		return "NOT " + e.Args[0].operand()
	case IsNull:
		return e.Args[0].operand() + " IS NULL"
	case In:
		return e.Args[0].operand() + " IN (" + List(e.Args[1:]) + ")"
	case Case:
		text := "CASE"
		for i := 0; i+1 < len(e.Args); i += 2 {
			text += " WHEN " + e.Args[i].String() + " THEN " + e.Args[i+1].String()
		}
		return text + " ELSE " + e.Args[len(e.Args)-1].String() + " END"
	case Coalesce:
		return "coalesce(" + List(e.Args) + ")"
	case Cast:
		return "CAST(" + e.Args[0].String() + " AS " + e.Type.String() + ")"
	case TryCast:
		return "TRY_CAST(" + e.Args[0].String() + " AS " + e.Type.String() + ")"
	case Call:
		return e.Name + "(" + List(e.Args) + ")"
	}
	parts := make([]string, len(e.Args))
	for i, arg := range e.Args {
		if (e.Op == And || e.Op == Or) && arg.Op != And && arg.Op != Or {
			parts[i] = arg.String()
		} else {
			parts[i] = arg.operand()
		}
	}
	return strings.Join(parts, " "+e.Op.Symbol()+" ")
}

func (e *Expr) operand() string {
	if e.Op.Symbol() != "" || e.Op == Not || e.Op == IsNull || e.Op == In {
		return "(" + e.String() + ")"
	}
	return e.String()
}

// List writes expressions with commas between, cutting a long list short.
func List(exprs []*Expr) string {
	const most = 20
	parts := make([]string, 0, most+1)
	for i, e := range exprs {
		if i == most {
			parts = append(parts, "...")
			break
		}
		parts = append(parts, e.String())
	}
	return strings.Join(parts, ", ")
}

func (a Aggregate) String() string {
	switch {
	case a.Arg == nil:
		return a.Func.String() + "(*)"
	case a.Func == First || a.Func == Last:
		return a.Func.String() + "(" + a.More[0].String() + ")"
	case a.Distinct:
		return a.Func.String() + "(DISTINCT " + a.Arg.String() + ")"
	}
	return a.Func.String() + "(" + a.Arg.String() + ")"
}
