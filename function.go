package volley

import (
	"fmt"
	"slices"
	"strings"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"

	"github.com/volleysql/volley/exec/function"
	"github.com/volleysql/volley/sql"
	"github.com/volleysql/volley/storage/records"
	"github.com/volleysql/volley/storage/write"
	"github.com/volleysql/volley/vector"
)

// Function is a scalar function written in Go, which takes a batch of rows at a time.
type Function struct {
	// Params are what its arguments are cast to. There is at least one.
	Params []arrow.DataType
	Result arrow.DataType
	// Volatile is for a function that may give another result for the same arguments.
	Volatile bool
	// Call gets a column for each argument, NULLs included, which lasts only for the
	// call. It returns a value for each row, which Volley releases. Calls overlap in time.
	Call func(args arrow.Record) (arrow.Array, error)
}

// RegisterFunction makes a function known to every database in this process. On a
// cluster, the executors have to register it too. The name has to be unused.
func RegisterFunction(name string, f Function) error {
	if name = strings.ToLower(name); slices.Contains(sql.Functions(), name) {
		return fmt.Errorf("there is a function named %s already", name)
	}
	if len(f.Params) == 0 || f.Call == nil || f.Result == nil || slices.Contains(f.Params, nil) {
		return fmt.Errorf("the function %s needs Params, Result and Call", name)
	}
	fields := []arrow.Field{{Name: "the result of " + name, Type: f.Result}}
	for i, t := range f.Params {
		fields = append(fields, arrow.Field{Name: fmt.Sprint("argument ", i+1), Type: t})
	}
	schema, err := records.Schema(arrow.NewSchema(fields, nil))
	if err != nil {
		return err
	}
	overload := function.Overload{Params: schema[1:].Types(), Result: schema[0].Type, NewKernel: func() function.Kernel { return f.kernel(schema[:1], schema[1:]) }}
	if !f.Volatile {
		overload.Traits = function.Deterministic
	}
	return function.Register(name, overload)
}

func (f Function) kernel(result, params vector.Schema) function.Kernel {
	return func(_ *vector.Buffer, args []*vector.Vector, n int) (out *vector.Vector, err error) {
		var arena vector.Arena
		defer arena.Close()
		in, batch := write.NewRecords(&arena, params), &vector.Batch{Len: n}
		for _, arg := range args {
			batch.Cols = append(batch.Cols, *arg)
		}
		if err := in.Append(batch); err != nil {
			return nil, err
		}
		values, err := f.Call(in.Record())
		if err != nil {
			return nil, err
		}
		if values == nil || values.Len() != n {
			return nil, fmt.Errorf("%s does not have a value for each of %d rows", result[0].Name, n)
		}
		defer values.Release()
		record := array.NewRecord(arrow.NewSchema([]arrow.Field{{Type: values.DataType(), Nullable: true}}, nil), []arrow.Array{values}, int64(n))
		defer record.Release()
		err = records.EachBatch(record, result, func(batch *vector.Batch) error {
			if out = &batch.Cols[0]; out.Lane() == vector.TextLane {
				texts := vector.Values[string](out)
				for i, text := range texts {
					texts[i] = strings.Clone(text)
				}
			}
			return nil
		})
		return out, err
	}
}
