package sqlerr

import "slices"

var states = map[string][]Code{
	"21000": {OperandColumns, SubqueryRows},
	"21S01": {ValueCount},
	"22001": {TooLong},
	"22003": {OutOfRange},
	"22007": {BadValue},
	"23000": {NullNotAllowed, AmbiguousColumn, DuplicateKey},
	"25006": {ReadOnlyTransaction},
	"40001": {Deadlock},
	"42000": {Syntax, NotGrouped, DuplicateAlias, NotSupported, UnknownFunction,
		UnknownDatabase, DuplicateKeyName, InvalidDefault, MultiplePrimaryKeys, WrongAutoKey, UnknownKey, WrongVariableValue},
	"42S01": {TableExists},
	"42S02": {UnknownTable},
	"42S21": {DuplicateColumn},
	"42S22": {UnknownColumn},
	"70100": {Interrupted},
	"HY001": {OutOfMemory},
}

// SQLState returns the five characters that MySQL reports with the error's code.
func (e *Error) SQLState() string {
	for state, codes := range states {
		if slices.Contains(codes, e.Code) {
			return state
		}
	}
	return "HY000"
}
