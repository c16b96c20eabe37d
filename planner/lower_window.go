package planner

import (
	"github.com/volleysql/volley/sql/plan"
	"github.com/volleysql/volley/sqlerr"
)

func (l *lowerer) lowerWindow(n *plan.Window, _ demand) flow {
	l.err = sqlerr.New(sqlerr.NotSupported, "window functions are not supported")
	return l.lowerValues(&plan.Values{Cols: n.Columns()})
}
