package syntax

import (
	"encoding/hex"
	"errors"
	"fmt"
	"io"

	"github.com/pingcap/tidb/pkg/parser/ast"
	"github.com/pingcap/tidb/pkg/parser/format"
)

// TiDB leaves literals to a driver. Ours keeps numbers exact, for the binder to type.
func init() {
	ast.NewValueExpr = func(value any, _, _ string) ast.ValueExpr {
		if wrapped, ok := value.(*Literal); ok { // as in a column's DEFAULT
			return wrapped
		}
		return &Literal{Value: value}
	}
	ast.NewParamMarkerExpr = func(offset int) ast.ParamMarkerExpr { return &Param{lowered: offset} }
	ast.NewDecimal = func(text string) (any, error) { return Decimal(text), nil }
	ast.NewHexLiteral = func(text string) (any, error) { return hex.DecodeString(text[len("x'") : len(text)-1]) }
	ast.NewBitLiteral = func(string) (any, error) { return nil, errors.ErrUnsupported }
}

// Decimal is a number as it was typed: one with a point, or too large for 64 bits.
type Decimal string

// Literal is a constant in the text.
type Literal struct {
	ast.TexprNode
	// Value is nil, or a bool, int, int64, uint64, float64, Decimal, string or []byte.
	Value any
}

// Param is a question mark.
type Param struct {
	Literal
	// Index counts the statement's parameters from 0, in the order of the text.
	Index   int
	lowered int
}

// Accept implements ast.Node.
func (n *Literal) Accept(ast.Visitor) (ast.Node, bool) { return n, true }

// Restore implements ast.Node.
func (n *Literal) Restore(ctx *format.RestoreCtx) error {
	n.Format(ctx.In)
	return nil
}

// Format implements ast.ExprNode.
func (n *Literal) Format(w io.Writer) { fmt.Fprint(w, n.Value) }

// SetValue implements ast.ValueExpr.
func (n *Literal) SetValue(value any) { n.Value = value }

// GetValue implements ast.ValueExpr.
func (n *Literal) GetValue() any { return n.Value }

// GetString implements ast.ValueExpr.
func (n *Literal) GetString() string {
	text, _ := n.Value.(string)
	return text
}

// GetDatumString implements ast.ValueExpr.
func (n *Literal) GetDatumString() string { return n.GetString() }

// GetProjectionOffset implements ast.ValueExpr.
func (n *Literal) GetProjectionOffset() int { return -1 }

// SetProjectionOffset implements ast.ValueExpr.
func (n *Literal) SetProjectionOffset(int) {}

// Accept implements ast.Node.
func (n *Param) Accept(v ast.Visitor) (ast.Node, bool) { return v.Leave(n) }

// SetOrder implements ast.ParamMarkerExpr.
func (n *Param) SetOrder(index int) { n.Index = index }
