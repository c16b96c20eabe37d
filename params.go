package volley

import (
	"cmp"
	"database/sql/driver"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/vector"
)

// Typed is an argument of a given SQL type, for the types that Go has no value of. Value lies within Type.
type Typed struct {
	Type  vector.Type
	Value vector.Value
}

// convertParam does what database/sql would, but lets every uint64 and Typed through.
func convertParam(value any) (driver.Value, error) {
	if _, ok := value.(Typed); ok {
		return value, nil
	}
	converted, err := driver.DefaultParameterConverter.ConvertValue(value)
	if err == nil {
		return converted, nil
	}
	if valuer, ok := value.(driver.Valuer); ok {
		if value, err = valuer.Value(); err != nil {
			return nil, err
		}
	}
	if number := reflect.Indirect(reflect.ValueOf(value)); number.CanUint() {
		return number.Uint(), nil
	}
	return driver.DefaultParameterConverter.ConvertValue(value)
}

// literals returns the value of each parameter. One without a name takes the next argument without
// one. Arguments with a name may go unused.
func literals(names []string, args []driver.NamedValue) ([]*expr.Expr, error) {
	var positional []driver.Value
	for _, arg := range args {
		if arg.Name == "" {
			positional = append(positional, arg.Value)
		}
	}
	values, marks := make([]driver.Value, len(names)), 0
	for i, name := range names {
		if name == "" {
			if marks++; marks <= len(positional) {
				values[i] = positional[marks-1]
			}
		} else if at := slices.IndexFunc(args, func(arg driver.NamedValue) bool { return strings.EqualFold(arg.Name, name) }); at >= 0 {
			values[i] = args[at].Value
		} else {
			return nil, sqlerr.New(sqlerr.WrongArguments, "no argument is named %q", name)
		}
	}
	if marks != len(positional) {
		return nil, sqlerr.New(sqlerr.WrongArguments, "expected %d arguments, got %d", marks, len(positional))
	}
	params := make([]*expr.Expr, len(names))
	for i, arg := range values {
		t, value, problem := sqlValue(arg)
		if problem != "" {
			return nil, sqlerr.New(sqlerr.WrongArguments, "parameter %s %s", cmp.Or(names[i], strconv.Itoa(i+1)), problem)
		}
		params[i] = expr.Literal(t, value)
	}
	return params, nil
}

func sqlValue(arg driver.Value) (t vector.Type, value vector.Value, problem string) {
	switch arg := arg.(type) {
	case nil:
		return vector.NullType, vector.NullValue, ""
	case Typed:
		return arg.Type, arg.Value, ""
	case bool:
		return vector.BoolType, vector.BoolValue(arg), ""
	case int64:
		return vector.BigIntType, vector.IntValue(arg), ""
	case uint64:
		return vector.Type{Kind: vector.UBigInt}, vector.Value{Int: vector.Int128{Lo: arg}}, ""
	case float64:
		return vector.DoubleType, vector.Value{Float: arg}, ""
	case string:
		if !utf8.ValidString(arg) {
			problem = "is not valid UTF-8: pass bytes as a []byte"
		}
		return vector.TextType, vector.Value{Text: arg}, problem
	case []byte:
		if arg == nil {
			return vector.BinaryType, vector.NullValue, ""
		}
		return vector.BinaryType, vector.Value{Text: string(arg)}, ""
	case time.Time:
		return instant(arg)
	}
	return t, value, "has the unsupported type " + reflect.TypeOf(arg).String()
}

// instant keeps nanoseconds where there are any and they fit, so that a value
// read from a TIMESTAMP(9) finds its row again.
func instant(at time.Time) (t vector.Type, value vector.Value, problem string) {
	if year := at.UTC().Year(); year < 1 || year > 9999 {
		return t, value, "lies outside the years 1 to 9999"
	}
	if at.Nanosecond()%1000 != 0 && time.Unix(0, at.UnixNano()).Equal(at) {
		return vector.Type{Kind: vector.Timestamp, Scale: 9}, vector.IntValue(at.UnixNano()), ""
	}
	return vector.TimestampType, vector.IntValue(at.UnixMicro()), ""
}
