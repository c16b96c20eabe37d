package flight

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"
	"github.com/apache/arrow/go/v17/arrow/flight"
	"github.com/apache/arrow/go/v17/arrow/flight/flightsql"
	schemas "github.com/apache/arrow/go/v17/arrow/flight/flightsql/schema_ref"
	"github.com/apache/arrow/go/v17/arrow/memory"

	"github.com/volleysql/volley"
	"github.com/volleysql/volley/storage/write"
)

// Flight SQL's schemas are Volley's databases. They lie in the one catalog that has no name.

type chunks = <-chan flight.StreamChunk

// listing returns rows of values, each spelt as text, or as bytes for a binary column.
func listing(schema *arrow.Schema, rows [][]string, err error) (*arrow.Schema, chunks, error) {
	builder := array.NewRecordBuilder(memory.DefaultAllocator, schema)
	for _, row := range rows {
		for i, text := range row {
			switch column := builder.Field(i).(type) {
			case interface{ AppendString(string) }:
				column.AppendString(text)
			default:
				err = errors.Join(err, column.AppendValueFromString(text))
			}
		}
	}
	if err != nil {
		return nil, nil, err
	}
	one := make(chan flight.StreamChunk, 1)
	one <- flight.StreamChunk{Data: builder.NewRecord()}
	close(one)
	return schema, one, nil
}

// lookUp runs a query on the catalog, unless the client asks about a catalog with a name.
func lookUp(ctx context.Context, catalog *string, query string, args ...any) (rows [][]string, err error) {
	if catalog != nil && *catalog != "" {
		return nil, nil
	}
	err = volley.QueryBatches(ctx, sessionOf(ctx).conn, query, args, func(result *volley.Batches) error {
		for {
			batch, err := result.Next()
			if batch == nil {
				return err
			}
			for i := range batch.Len {
				row := make([]string, len(batch.Cols))
				for j, field := range result.Schema() {
					row[j] = field.Type.Format(batch.Cols[j].Value(i))
				}
				rows = append(rows, row)
			}
		}
	})
	return rows, err
}

func pattern(given *string) string {
	if given == nil {
		return "%"
	}
	return *given
}

func listingInfo(request *flight.FlightDescriptor, schema *arrow.Schema) (*flight.FlightInfo, error) {
	return flightInfo(request, schema, request.Cmd), nil
}

// GetFlightInfoCatalogs implements flightsql.Server.
func (*service) GetFlightInfoCatalogs(_ context.Context, request *flight.FlightDescriptor) (*flight.FlightInfo, error) {
	return listingInfo(request, schemas.Catalogs)
}

// DoGetCatalogs implements flightsql.Server.
func (*service) DoGetCatalogs(context.Context) (*arrow.Schema, chunks, error) {
	return listing(schemas.Catalogs, [][]string{{""}}, nil)
}

// GetFlightInfoSchemas implements flightsql.Server.
func (*service) GetFlightInfoSchemas(_ context.Context, _ flightsql.GetDBSchemas, request *flight.FlightDescriptor) (*flight.FlightInfo, error) {
	return listingInfo(request, schemas.DBSchemas)
}

// DoGetDBSchemas implements flightsql.Server.
func (*service) DoGetDBSchemas(ctx context.Context, filter flightsql.GetDBSchemas) (*arrow.Schema, chunks, error) {
	rows, err := lookUp(ctx, filter.GetCatalog(), `SELECT '', schema_name FROM information_schema.schemata
		WHERE schema_name ILIKE ? AND schema_name <> 'information_schema' ORDER BY 2`, pattern(filter.GetDBSchemaFilterPattern()))
	return listing(schemas.DBSchemas, rows, err)
}

func tablesSchema(filter flightsql.GetTables) *arrow.Schema {
	if filter.GetIncludeSchema() {
		return schemas.TablesWithIncludedSchema
	}
	return schemas.Tables
}

// GetFlightInfoTables implements flightsql.Server.
func (*service) GetFlightInfoTables(_ context.Context, filter flightsql.GetTables, request *flight.FlightDescriptor) (*flight.FlightInfo, error) {
	return listingInfo(request, tablesSchema(filter))
}

// DoGetTables implements flightsql.Server.
func (*service) DoGetTables(ctx context.Context, filter flightsql.GetTables) (*arrow.Schema, chunks, error) {
	rows, err := lookUp(ctx, filter.GetCatalog(), `SELECT '', table_schema, table_name, CASE table_type WHEN 'VIEW' THEN 'VIEW' ELSE 'TABLE' END
		FROM information_schema.tables WHERE table_schema ILIKE ? AND table_name ILIKE ? AND table_schema <> 'information_schema' ORDER BY 2, 3`,
		pattern(filter.GetDBSchemaFilterPattern()), pattern(filter.GetTableNameFilterPattern()))
	if types := filter.GetTableTypes(); len(types) > 0 {
		rows = slices.DeleteFunc(rows, func(row []string) bool { return !slices.Contains(types, row[3]) })
	}
	if filter.GetIncludeSchema() {
		for i, row := range rows {
			// A view that no longer binds is listed without columns.
			_, columns, failed := volley.Describe(ctx, sessionOf(ctx).conn, "SELECT * FROM "+quoteName(row[1])+"."+quoteName(row[2]))
			rows[i], err = append(row, string(serialize(write.ArrowSchema(columns)))), errors.Join(err, failed)
		}
	}
	return listing(tablesSchema(filter), rows, err)
}

func quoteName(name string) string { return "`" + strings.ReplaceAll(name, "`", "``") + "`" }

// GetFlightInfoTableTypes implements flightsql.Server.
func (*service) GetFlightInfoTableTypes(_ context.Context, request *flight.FlightDescriptor) (*flight.FlightInfo, error) {
	return listingInfo(request, schemas.TableTypes)
}

// DoGetTableTypes implements flightsql.Server.
func (*service) DoGetTableTypes(context.Context) (*arrow.Schema, chunks, error) {
	return listing(schemas.TableTypes, [][]string{{"TABLE"}, {"VIEW"}}, nil)
}

// GetFlightInfoPrimaryKeys implements flightsql.Server.
func (*service) GetFlightInfoPrimaryKeys(_ context.Context, _ flightsql.TableRef, request *flight.FlightDescriptor) (*flight.FlightInfo, error) {
	return listingInfo(request, schemas.PrimaryKeys)
}

// DoGetPrimaryKeys implements flightsql.Server.
func (*service) DoGetPrimaryKeys(ctx context.Context, table flightsql.TableRef) (*arrow.Schema, chunks, error) {
	rows, err := lookUp(ctx, table.Catalog, `SELECT '', table_schema, table_name, column_name, ordinal_position, constraint_name
		FROM information_schema.key_column_usage WHERE constraint_name = 'PRIMARY'
		AND lower(table_schema) = lower(coalesce(?, table_schema)) AND lower(table_name) = lower(?) ORDER BY 2, 5`, table.DBSchema, table.Table)
	return listing(schemas.PrimaryKeys, rows, err)
}

// Volley has no foreign keys, so the next three have no rows to fetch.

// GetFlightInfoImportedKeys implements flightsql.Server.
func (*service) GetFlightInfoImportedKeys(_ context.Context, _ flightsql.TableRef, request *flight.FlightDescriptor) (*flight.FlightInfo, error) {
	return flightInfo(request, schemas.ImportedKeys), nil
}

// GetFlightInfoExportedKeys implements flightsql.Server.
func (*service) GetFlightInfoExportedKeys(_ context.Context, _ flightsql.TableRef, request *flight.FlightDescriptor) (*flight.FlightInfo, error) {
	return flightInfo(request, schemas.ExportedKeys), nil
}

// GetFlightInfoCrossReference implements flightsql.Server.
func (*service) GetFlightInfoCrossReference(_ context.Context, _ flightsql.CrossTableRef, request *flight.FlightDescriptor) (*flight.FlightInfo, error) {
	return flightInfo(request, schemas.CrossReference), nil
}

func serverInfo() map[flightsql.SqlInfo]any {
	return map[flightsql.SqlInfo]any{
		flightsql.SqlInfoFlightSqlServerName:         "Volley",
		flightsql.SqlInfoFlightSqlServerArrowVersion: arrow.PkgVersion,
		flightsql.SqlInfoFlightSqlServerSql:          true,
		flightsql.SqlInfoFlightSqlServerSubstrait:    false,
		flightsql.SqlInfoFlightSqlServerTransaction:  int32(flightsql.SqlTransactionNone),
		flightsql.SqlInfoFlightSqlServerCancel:       false,
		flightsql.SqlInfoIdentifierQuoteChar:         `"`,
	}
}

func (s *service) describeServer() (err error) {
	s.Alloc = memory.DefaultAllocator
	for id, value := range serverInfo() {
		err = errors.Join(err, s.RegisterSqlInfo(id, value))
	}
	return err
}

type infoIDs []uint32

func (ids infoIDs) GetInfo() []uint32 { return ids }

// DoGetSqlInfo implements flightsql.Server. It leaves out what it does not know, where the library would fail.
//
//nolint:revive // the interface spells it so
func (s *service) DoGetSqlInfo(ctx context.Context, request flightsql.GetSqlInfo) (*arrow.Schema, chunks, error) {
	all := serverInfo()
	known := slices.DeleteFunc(slices.Clone(request.GetInfo()), func(id uint32) bool { return all[flightsql.SqlInfo(id)] == nil })
	if len(known) == 0 && len(request.GetInfo()) > 0 {
		return listing(schemas.SqlInfo, nil, nil)
	}
	return s.BaseServer.DoGetSqlInfo(ctx, infoIDs(known))
}
