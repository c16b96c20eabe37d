// Package sqlerr defines the errors that are the user's to fix: bad SQL, bad
// data, or a limit reached. They are never retried, and carry MySQL's error
// code. Every other package may import this one.
package sqlerr

import (
	"errors"
	"fmt"
)

// Code is a MySQL error number.
type Code uint16

// The codes in use.
const (
	FileNotFound    Code = 1017
	BadFile         Code = 1033
	OutOfMemory     Code = 1037
	NullNotAllowed  Code = 1048
	TableExists     Code = 1050
	AmbiguousColumn Code = 1052
	UnknownColumn   Code = 1054
	NotGrouped      Code = 1055
	DuplicateColumn Code = 1060
	Syntax          Code = 1064
	DuplicateAlias  Code = 1066
	Other           Code = 1105
	MisplacedAgg    Code = 1111
	ValueCount      Code = 1136
	UnknownTable    Code = 1146
	UnknownVariable Code = 1193
	WrongArguments  Code = 1210
	NotSupported    Code = 1235
	OperandColumns  Code = 1241
	SubqueryRows    Code = 1242
	ReadOnly        Code = 1290
	BadValue        Code = 1292
	UnknownFunction Code = 1305
	TooLong         Code = 1406
	OutOfRange      Code = 1690
)

// Error is a mistake in a statement or in its data.
type Error struct {
	Code    Code
	Message string
	// Line and Column count from 1, in characters. They are 0 when the error
	// has no place in the statement.
	Line, Column int
	// Excerpt is the line of the statement, and under it a caret at the place.
	Excerpt string
}

// New returns an Error with a formatted message.
func New(code Code, format string, args ...any) *Error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return e.Message
	}
	return fmt.Sprintf("line %d, column %d: %s\n%s", e.Line, e.Column, e.Message, e.Excerpt)
}

// Has reports whether err is or wraps an Error with the given code.
func Has(err error, code Code) bool {
	found, ok := errors.AsType[*Error](err)
	return ok && found.Code == code
}
