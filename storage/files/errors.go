package files

import (
	"context"
	"errors"
	"fmt"
	"io/fs"

	"github.com/volleysql/volley/sqlerr"
)

// Error says which file err is about.
func Error(name string, err error) error { return readError("'"+name+"'", err) }

// ColumnError says which column of which file err is about.
func ColumnError(column, name string, err error) error {
	return readError(fmt.Sprintf("column %q of '%s'", column, name), err)
}

func readError(what string, err error) error {
	code := sqlerr.BadFile
	switch {
	case errors.Is(err, context.Canceled), errors.Is(err, context.DeadlineExceeded):
		return err
	case errors.Is(err, fs.ErrNotExist):
		code = sqlerr.FileNotFound
	}
	if known, ok := errors.AsType[*sqlerr.Error](err); ok {
		code = known.Code
	}
	if withPath, ok := errors.AsType[*fs.PathError](err); ok {
		err = withPath.Err
	}
	return sqlerr.New(code, "cannot read %s: %v", what, err)
}
