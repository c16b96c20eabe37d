package volley

import (
	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/storage"
)

// Error is a mistake in a statement or in its data, or a limit that was
// reached. It has MySQL's error code (see [sqlerr.Code]) and, where one
// applies, a place in the statement. Match it with errors.As.
type Error = sqlerr.Error

var errClosed = storage.ErrClosed

func unsupported(subject string) error {
	return sqlerr.New(sqlerr.NotSupported, "%s not supported yet", subject)
}
