package mysql

import (
	"github.com/go-mysql-org/go-mysql/mysql"

	"github.com/volleysql/volley/vector"
)

const (
	utf8Collation   = 46 // utf8mb4_bin
	binaryCollation = 63
	anyDecimals     = 31
)

// columnTypes gives each kind its type on the wire, the width that it is shown in, and its bytes in a binary row if it is an integer.
var columnTypes = [...]struct {
	code  uint8
	width uint32
	bytes int
}{
	vector.Null:      {mysql.MYSQL_TYPE_NULL, 0, 0},
	vector.Bool:      {mysql.MYSQL_TYPE_TINY, 1, 1},
	vector.TinyInt:   {mysql.MYSQL_TYPE_TINY, 4, 1},
	vector.SmallInt:  {mysql.MYSQL_TYPE_SHORT, 6, 2},
	vector.Int:       {mysql.MYSQL_TYPE_LONG, 11, 4},
	vector.BigInt:    {mysql.MYSQL_TYPE_LONGLONG, 20, 8},
	vector.UTinyInt:  {mysql.MYSQL_TYPE_TINY, 3, 1},
	vector.USmallInt: {mysql.MYSQL_TYPE_SHORT, 5, 2},
	vector.UInt:      {mysql.MYSQL_TYPE_LONG, 10, 4},
	vector.UBigInt:   {mysql.MYSQL_TYPE_LONGLONG, 20, 8},
	vector.Decimal:   {mysql.MYSQL_TYPE_NEWDECIMAL, 1, 0},
	vector.Float:     {mysql.MYSQL_TYPE_FLOAT, 12, 0},
	vector.Double:    {mysql.MYSQL_TYPE_DOUBLE, 22, 0},
	vector.Date:      {mysql.MYSQL_TYPE_DATE, 10, 0},
	vector.Time:      {mysql.MYSQL_TYPE_TIME, 17, 0},
	vector.Datetime:  {mysql.MYSQL_TYPE_DATETIME, 26, 0},
	vector.Timestamp: {mysql.MYSQL_TYPE_TIMESTAMP, 26, 0},
	vector.Text:      {mysql.MYSQL_TYPE_VAR_STRING, 65532, 0},
	vector.Binary:    {mysql.MYSQL_TYPE_BLOB, 1<<32 - 1, 0},
	vector.JSON:      {mysql.MYSQL_TYPE_JSON, 1<<32 - 1, 0},
}

func describe(schema vector.Schema) []*mysql.Field {
	fields := make([]*mysql.Field, len(schema))
	for i, column := range schema {
		fields[i] = describeColumn(column)
	}
	return fields
}

func describeColumn(column vector.Field) *mysql.Field {
	t, name := column.Type, []byte(column.Name)
	field := &mysql.Field{
		Name: name, OrgName: name, Type: columnTypes[t.Kind].code, ColumnLength: columnTypes[t.Kind].width,
		Charset: binaryCollation, Flag: mysql.BINARY_FLAG,
	}
	switch t.Kind {
	case vector.UTinyInt, vector.USmallInt, vector.UInt, vector.UBigInt:
		field.Flag |= mysql.UNSIGNED_FLAG
	case vector.Decimal:
		field.Decimal = t.Scale
		field.ColumnLength += uint32(t.Precision + min(t.Scale, 1)) // a sign, the digits and a point
	case vector.Float, vector.Double:
		field.Decimal = anyDecimals
	case vector.Time, vector.Datetime, vector.Timestamp:
		field.Decimal = 6
	case vector.Text, vector.JSON:
		field.Charset, field.Flag = utf8Collation, 0
	case vector.Binary:
		field.Flag |= mysql.BLOB_FLAG
	}
	if column.NotNull {
		field.Flag |= mysql.NOT_NULL_FLAG
	}
	return field
}
