package sql

import (
	"time"

	"github.com/pingcap/tidb/pkg/parser/ast"

	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/exec/function"
	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/vector"
)

// These functions are macros because they need the statement's time, the connection's zone, or an INTERVAL.

var clockMacros = []*macro{
	newMacro("now current_timestamp sysdate get_current_timestamp", "[digits]",
		"The TIMESTAMP at which the statement began, cut to digits after the second if they are given.", "microsecond(now(0))", "0", clock(vector.TimestampType, nil)),
	newMacro("localtimestamp localtime", "[digits]", "That moment as a DATETIME in the connection's zone.", "localtimestamp() = now()", "true", clock(vector.DatetimeType, nil)),
	newMacro("current_date curdate today", "", "Its DATE.", "current_date() = date(now())", "true", clock(vector.DateType, nil)),
	newMacro("current_time curtime", "[digits]", "Its TIME.", "current_time() = time(now())", "true", clock(vector.TimeType, nil)),
	newMacro("utc_timestamp", "[digits]", "That moment as a DATETIME in UTC.", "epoch(utc_timestamp()) = epoch(now())", "true", clock(vector.DatetimeType, time.UTC)),
	newMacro("utc_date", "", "Its DATE.", "utc_date() = date(utc_timestamp())", "true", clock(vector.DateType, time.UTC)),
	newMacro("utc_time", "[digits]", "Its TIME.", "utc_time() = time(utc_timestamp())", "true", clock(vector.TimeType, time.UTC)),
	newMacro("current_timezone", "", "The name of the connection's zone.", "current_timezone()", "UTC",
		func(s *scope, _ *ast.FuncCallExpr, _ []*expr.Expr) *expr.Expr {
			return text(s.instantType().Zone().String())
		}),
	newMacro("from_utc_timestamp", "datetime, zone", "`convert_tz` from UTC.", "from_utc_timestamp('2024-06-01', 'Asia/Seoul')", "2024-06-01 09:00:00",
		func(s *scope, n *ast.FuncCallExpr, args []*expr.Expr) *expr.Expr {
			return s.call(n, "convert_tz", args[0], text("UTC"), args[1])
		}),
	newMacro("to_utc_timestamp", "datetime, zone", "`convert_tz` to UTC.", "to_utc_timestamp('2024-06-01', 'Asia/Seoul')", "2024-05-31 15:00:00",
		func(s *scope, n *ast.FuncCallExpr, args []*expr.Expr) *expr.Expr {
			return s.call(n, "convert_tz", args[0], args[1], text("UTC"))
		}),
	newMacro("timezone", "zone, x", "For a TIMESTAMP, the DATETIME that it is in zone. For a DATETIME, the TIMESTAMP at which zone shows it.",
		"timezone('Asia/Seoul', TIMESTAMP '2024-06-01 00:00:00')", "2024-06-01 09:00:00", expandTimezone),
}

var datePartMacros = []*macro{
	newMacro("date_part datepart", "'unit', date", "The same as `EXTRACT(unit FROM date)`.", "date_part('month', DATE '2024-03-01')", "3", expandDatePart),
}

var intervalMacros = []*macro{
	newMacro("date_add adddate", "date, interval", "The same as `date + interval`. A number is a count of days.",
		"date_add(DATE '2024-01-31', INTERVAL 1 MONTH)", "2024-02-29", expandMisplaced),
	newMacro("date_sub subdate", "date, interval", "The same as `date - interval`.", "date_sub(DATE '2024-03-01', 1)", "2024-02-29", expandMisplaced),
	newMacro("timestampadd dateadd", "unit, count, date", "The same as `date + INTERVAL count unit`.",
		"timestampadd(HOUR, 1, '2024-03-01')", "2024-03-01 01:00:00", expandMisplaced),
}

var epochMacros = []*macro{
	newMacro("unix_timestamp unix_seconds to_unix_timestamp", "[datetime]",
		"The whole seconds from when 1970 began in UTC until datetime, or until now. A DATE or a DATETIME counts as in the connection's zone.",
		"unix_timestamp('1970-01-02 00:00:00.5')", "86400", func(s *scope, n *ast.FuncCallExpr, args []*expr.Expr) *expr.Expr {
			instant := s.instant(n, append(args, s.now())[0])
			return s.call(n, "div", s.call(n, "epoch_us", s.call(n, "date_trunc", text("second"), instant)), integer(1e6))
		}),
	newMacro("unix_millis", "datetime", "Like `unix_timestamp`, in milliseconds.", "unix_millis('1970-01-01 00:00:01')", "1000", ofInstant("epoch_ms")),
	newMacro("unix_micros", "datetime", "Like `unix_timestamp`, in microseconds.", "unix_micros('1970-01-01 00:00:01')", "1000000", ofInstant("epoch_us")),
	newMacro("from_unixtime", "seconds[, format]", "Undoes `unix_timestamp`, as a DATETIME, or as text by the codes of `date_format`.",
		"from_unixtime(86400, '%d.%m.%Y')", "02.01.1970", func(s *scope, n *ast.FuncCallExpr, args []*expr.Expr) *expr.Expr {
			wall := s.cast(n, s.instant(n, s.call(n, "timestamp_seconds", args[0])), vector.DatetimeType)
			if len(args) == 1 {
				return wall
			}
			return s.call(n, "date_format", wall, args[1])
		}),
}

var dateTextMacros = []*macro{
	newMacro("to_date", "text[, format]", "The DATE that text spells: in ISO's form, or by the codes of `strptime`.", "to_date('1/3/2024', '%d/%m/%Y')", "2024-03-01",
		func(s *scope, n *ast.FuncCallExpr, args []*expr.Expr) *expr.Expr {
			return s.cast(n, s.byFormat(n, args), vector.DateType)
		}),
	newMacro("to_timestamp", "x[, format]", "Like `to_date`, as a TIMESTAMP. A number is seconds since 1970 began in UTC.", "to_timestamp(86400)", "1970-01-02 00:00:00",
		func(s *scope, n *ast.FuncCallExpr, args []*expr.Expr) *expr.Expr {
			if len(args) == 1 && args[0].Type.IsNumeric() {
				return s.instant(n, s.call(n, "timestamp_seconds", args[0]))
			}
			return s.instant(n, s.byFormat(n, args))
		}),
	newMacro("timestamp", "x[, duration]", "x as a DATETIME, plus a duration as for `addtime`.", "timestamp('2024-03-01', '12:30:00')", "2024-03-01 12:30:00",
		func(s *scope, n *ast.FuncCallExpr, args []*expr.Expr) *expr.Expr {
			wall := s.cast(n, args[0], vector.DatetimeType)
			if len(args) == 1 {
				return wall
			}
			return s.call(n, "addtime", wall, args[1])
		}),
}

func (b *binder) instantType() vector.Type { return vector.TimestampType.InZone(b.settings.Zone) }

func (b *binder) now() *expr.Expr {
	return expr.Literal(b.instantType(), vector.IntValue(b.settings.Now.UnixMicro()))
}

// instant returns e as a TIMESTAMP in the connection's zone.
func (b *binder) instant(at ast.Node, e *expr.Expr) *expr.Expr {
	t := b.instantType()
	if function.IsMoment(e.Type) {
		t.Scale = max(t.Scale, e.Type.Scale)
	}
	return b.cast(at, e, t)
}

func ofInstant(name string) expansion {
	return func(s *scope, n *ast.FuncCallExpr, args []*expr.Expr) *expr.Expr {
		return s.call(n, name, s.instant(n, args[0]))
	}
}

// byFormat reads the first argument by the second, if there is one.
func (b *binder) byFormat(at ast.Node, args []*expr.Expr) *expr.Expr {
	if len(args) == 1 {
		return args[0]
	}
	read := b.call(at, "strptime", args...)
	return b.cast(at, read, read.Type.InZone(b.settings.Zone))
}

// clock expands a function to the statement's start as a value of type t, in a zone, or the connection's if that is nil.
func clock(t vector.Type, zone *time.Location) expansion {
	return func(s *scope, n *ast.FuncCallExpr, args []*expr.Expr) *expr.Expr {
		now := s.now()
		if zone != nil {
			now.Type = now.Type.InZone(zone)
		}
		if len(args) > 0 {
			digits := args[0].Value.Int.Clamp()
			if args[0].Op != expr.Constant || !args[0].Type.IsInteger() || args[0].Value.Null || digits < 0 || digits > int64(now.Type.Scale) {
				return s.fail(s.at(n), sqlerr.WrongArguments, "the digits of %s must be a constant from 0 to 6", n.FnName.L)
			}
			_, extra := now.Value.Int.QuoRem(vector.Pow10(int(now.Type.Scale) - int(digits)))
			now.Value.Int = now.Value.Int.Sub(extra)
		}
		return s.cast(n, now, t.InZone(s.settings.Zone))
	}
}

func expandTimezone(s *scope, n *ast.FuncCallExpr, args []*expr.Expr) *expr.Expr {
	zone, x, utc := args[0], args[1], text("UTC")
	if x.Type.Kind == vector.Timestamp {
		return s.call(n, "convert_tz", s.cast(n, x, x.Type.InZone(nil)), utc, zone)
	}
	inUTC := s.call(n, "convert_tz", x, zone, utc)
	return s.instant(n, s.cast(n, inUTC, vector.Type{Kind: vector.Timestamp, Scale: inUTC.Type.Scale}))
}
