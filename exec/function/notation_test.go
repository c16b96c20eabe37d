package function_test

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"strconv"
	"strings"
	"testing"

	"github.com/volleysql/volley/exec/eval"
	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/exec/function"
	"github.com/volleysql/volley/vector"
)

// Cases are written in Go's syntax, which the standard library parses. Numbers
// are typed as SQL types them. A type's name casts, DECIMAL(x, 5, 2) takes its
// precision and scale last, and TRY_ before the name makes it a TRY_CAST.

var typeNames = map[string]vector.Type{
	"BOOLEAN": vector.BoolType, "TINYINT": {Kind: vector.TinyInt}, "INT": vector.IntType, "BIGINT": vector.BigIntType,
	"UTINYINT": {Kind: vector.UTinyInt}, "UBIGINT": {Kind: vector.UBigInt}, "FLOAT": {Kind: vector.Float}, "DOUBLE": vector.DoubleType,
	"DATE": vector.DateType, "TIME": vector.TimeType, "DATETIME": vector.DatetimeType, "TIMESTAMP": vector.TimestampType,
	"DATETIME9": {Kind: vector.Datetime, Scale: 9}, "TIME9": {Kind: vector.Time, Scale: 9},
	"VARCHAR": vector.TextType, "BLOB": vector.BinaryType,
}

var operators = map[token.Token]expr.Op{
	token.ADD: expr.Add, token.SUB: expr.Subtract, token.MUL: expr.Multiply, token.EQL: expr.Equal, token.NEQ: expr.NotEqual,
	token.LSS: expr.Less, token.LEQ: expr.LessEqual, token.GTR: expr.Greater, token.GEQ: expr.GreaterEqual,
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func number(text string) *expr.Expr {
	whole, fraction, hasPoint := strings.Cut(strings.TrimPrefix(text, "-"), ".")
	t := vector.IntType
	switch {
	case strings.Contains(text, "e"):
		t = vector.DoubleType
	case hasPoint || len(whole) > 18:
		t = vector.DecimalType(len(whole)+len(fraction), len(fraction))
	case len(whole) > 9:
		t = vector.BigIntType
	}
	return expr.Literal(t, must(function.ParseValue(text, t)))
}

// reader builds an expression. What it passes to col() becomes a column of its one-row batch.
type reader struct {
	batch vector.Batch
}

func (r *reader) read(node ast.Expr) (*expr.Expr, error) {
	switch node := node.(type) {
	case *ast.Ident:
		return map[string]*expr.Expr{"NULL": expr.Literal(vector.NullType, vector.NullValue), "TRUE": expr.True, "FALSE": expr.False}[node.Name], nil
	case *ast.BasicLit:
		if node.Kind == token.STRING {
			return expr.Literal(vector.TextType, vector.Value{Text: must(strconv.Unquote(node.Value))}), nil
		}
		return number(node.Value), nil
	case *ast.UnaryExpr:
		return number("-" + node.X.(*ast.BasicLit).Value), nil
	case *ast.BinaryExpr:
		a, b := must(r.read(node.X)), must(r.read(node.Y))
		if op := operators[node.Op]; op.IsArithmetic() {
			return expr.Arithmetic(op, a, b)
		}
		return expr.Compare(operators[node.Op], a, b)
	}
	call := node.(*ast.CallExpr)
	args := make([]*expr.Expr, len(call.Args))
	for i, arg := range call.Args {
		args[i] = must(r.read(arg))
	}
	return r.call(call.Fun.(*ast.Ident).Name, args)
}

func (r *reader) call(name string, args []*expr.Expr) (*expr.Expr, error) {
	typeName, try := strings.CutPrefix(name, "TRY_")
	if t, ok := typeNames[typeName]; ok {
		return expr.NewCast(args[0], t, try)
	}
	switch typeName {
	case "DECIMAL":
		return expr.NewCast(args[0], vector.DecimalType(int(args[1].Value.Int.Lo), int(args[2].Value.Int.Lo)), try)
	case "CASE":
		return expr.NewCase(args)
	case "COALESCE":
		return expr.NewCoalesce(args)
	case "IN":
		return expr.NewIn(args[0], args[1:])
	case "col":
		r.batch.Cols = append(r.batch.Cols, vector.FromValues(args[0].Type, []vector.Value{must(eval.Fold(args[0]))}))
		return expr.Column{ID: expr.ColumnID(len(r.batch.Cols) - 1), Type: args[0].Type}.Ref(), nil
	}
	return expr.NewCall(name, args...)
}

// evaluate returns "value: TYPE", or "error: message".
func evaluate(source string) string {
	r := reader{batch: vector.Batch{Len: 1}}
	e, err := r.read(must(parser.ParseExpr(source)))
	if err != nil {
		return "error: " + err.Error()
	}
	arena := vector.NewArena(nil)
	defer arena.Close()
	out, err := must(eval.Compile(arena, []*expr.Expr{e})).Run(&r.batch)
	if err != nil {
		return "error: " + err.Error()
	}
	return fmt.Sprintf("%s: %s", e.Type.Format(out.Cols[0].Value(0)), e.Type)
}

// check runs lines of "expression -> answer". An answer is a value, with its
// type where that matters, or "error: " and a part of the message.
func check(t *testing.T, cases string) {
	t.Helper()
	for line := range strings.Lines(cases) {
		if line = strings.TrimSpace(line); line == "" {
			continue
		}
		source, want, _ := strings.Cut(line, " ->")
		got := evaluate(source)
		want = strings.TrimSpace(want)
		ok := got == want || got[:strings.LastIndex(got, ": ")] == want
		if part, wantsError := strings.CutPrefix(want, "error: "); wantsError {
			ok = strings.HasPrefix(got, "error: ") && strings.Contains(got, part)
		}
		if !ok {
			t.Errorf("%s gave %q, want %q", source, got, want)
		}
	}
}
