package sqlerr

// The codes of statements that change tables or settings.
const (
	DatabaseExists      Code = 1007
	CannotWrite         Code = 1026
	UnknownDatabase     Code = 1049
	DuplicateKeyName    Code = 1061
	DuplicateKey        Code = 1062
	InvalidDefault      Code = 1067
	MultiplePrimaryKeys Code = 1068
	WrongAutoKey        Code = 1075
	UnknownKey          Code = 1091
	UnknownConnection   Code = 1094
	LockTimeout         Code = 1205
	Deadlock            Code = 1213 // or any other reason to run a transaction again
	WrongVariableValue  Code = 1231
	ReadOnlyVariable    Code = 1238
	Interrupted         Code = 1317
	ReadOnlyTransaction Code = 1792
	TimedOut            Code = 3024
)
