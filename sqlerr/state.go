package sqlerr

import "slices"

var states = map[string][]Code{
	"21000": {OperandColumns, SubqueryRows},
	"21S01": {ValueCount},
	"22001": {TooLong},
	"22003": {OutOfRange},
	"22007": {BadValue},
	"23000": {NullNotAllowed, AmbiguousColumn, 1062},
	"3D000": {1046},
	"40001": {1213},
	"42000": {Syntax, NotGrouped, DuplicateAlias, NotSupported, UnknownFunction, 1049, 1061, 1068, 1091, 1231},
	"42S01": {TableExists},
	"42S02": {UnknownTable},
	"42S21": {DuplicateColumn},
	"42S22": {UnknownColumn},
	"70100": {1317},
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
