package server_test

import (
	"context"
	"strings"
	"testing"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"
	"github.com/apache/arrow/go/v17/arrow/flight"
	"github.com/apache/arrow/go/v17/arrow/flight/flightsql"
	"github.com/apache/arrow/go/v17/arrow/memory"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/status"
)

type flightClient struct {
	*flightsql.Client
	// ctx holds the session's token.
	ctx context.Context
}

func (s *running) dialFlight(transport credentials.TransportCredentials) *flightsql.Client {
	client := must(flightsql.NewClient(s.Flight.Addr().String(), nil, nil, grpc.WithTransportCredentials(transport)))
	s.t.Cleanup(func() { client.Close() })
	return client
}

func (s *running) flightClient() flightClient {
	client := s.dialFlight(insecure.NewCredentials())
	return flightClient{client, must(client.Client.AuthenticateBasicToken(s.t.Context(), "root", password))}
}

// rows returns a result as lines of values.
func (c flightClient) rows(info *flight.FlightInfo, err error) string {
	var lines []string
	for _, endpoint := range must(info, err).Endpoint {
		reader := must(c.DoGet(c.ctx, endpoint.Ticket))
		for reader.Next() {
			lines = append(lines, recordLines(reader.Record())...)
		}
		check(reader.Err())
	}
	return strings.Join(lines, "\n")
}

func recordLines(record arrow.Record) (lines []string) {
	for row := range int(record.NumRows()) {
		var values []string
		for _, column := range record.Columns() {
			values = append(values, column.ValueStr(row))
		}
		lines = append(lines, strings.Join(values, "|"))
	}
	return lines
}

func recordOf(rows string, types ...arrow.DataType) arrow.Record {
	fields := make([]arrow.Field, len(types))
	for i, t := range types {
		fields[i] = arrow.Field{Name: string(rune('a' + i)), Type: t, Nullable: true}
	}
	record, _, err := array.RecordFromJSON(memory.DefaultAllocator, arrow.NewSchema(fields, nil), strings.NewReader(rows))
	return must(record, err)
}

func TestFlightParametersMakeTheRoundTrip(t *testing.T) {
	c := start(t).flightClient()
	sent := recordOf(`[{"a": -5, "b": 200, "c": "it's \\' --", "d": "AP8=", "e": "-12345678901234567890.25", "f": "1969-12-31",
		"g": "2024-02-29 01:02:03.25", "h": "2024-02-29 01:02:03.123456789", "i": "23:59:58", "j": true, "k": 0.5}]`,
		arrow.PrimitiveTypes.Int32, arrow.PrimitiveTypes.Uint8, arrow.BinaryTypes.LargeString, arrow.BinaryTypes.Binary,
		&arrow.Decimal128Type{Precision: 22, Scale: 2}, arrow.FixedWidthTypes.Date32, &arrow.TimestampType{Unit: arrow.Millisecond},
		arrow.FixedWidthTypes.Timestamp_ns, arrow.FixedWidthTypes.Time64us, arrow.FixedWidthTypes.Boolean, arrow.PrimitiveTypes.Float32, arrow.BinaryTypes.String)
	statement := must(c.Prepare(c.ctx, "SELECT ?"+strings.Repeat(", ?", 11)))
	expect(t, statement.ParameterSchema().NumFields(), 12)
	statement.SetParameters(sent)
	expect(t, c.rows(statement.Execute(c.ctx)), recordLines(sent)[0])
	check(statement.Close(c.ctx))
}

func TestFlightUpdatesAllRowsOrNone(t *testing.T) {
	c := start(t).flightClient()
	must(c.Execute(c.ctx, "CREATE TABLE t (x TINYINT)")) // whose result is never fetched
	insert := must(c.Prepare(c.ctx, "INSERT INTO t VALUES (?)"))
	insert.SetParameters(recordOf(`[{"a": 1}, {"a": 2}]`, arrow.PrimitiveTypes.Int64))
	expect(t, must(insert.ExecuteUpdate(c.ctx)), 2)
	insert.SetParameters(recordOf(`[{"a": 3}, {"a": 1000}]`, arrow.PrimitiveTypes.Int64))
	_, err := insert.ExecuteUpdate(c.ctx)
	expect(t, status.Code(err), codes.InvalidArgument)
	expect(t, must(must(c.Prepare(c.ctx, "INSERT INTO t VALUES (4)")).ExecuteUpdate(c.ctx)), 1)
	expect(t, c.rows(c.Execute(c.ctx, "SELECT x FROM t ORDER BY x")), "1\n2\n4")
}

func TestFlightListsTheCatalog(t *testing.T) {
	c := start(t).flightClient()
	must(c.ExecuteUpdate(c.ctx, "CREATE DATABASE shop; USE shop; CREATE TABLE t (x INT PRIMARY KEY); CREATE VIEW v AS SELECT 1"))
	expect(t, c.rows(c.GetDBSchemas(c.ctx, &flightsql.GetDBSchemasOpts{DbSchemaFilterPattern: new("sh%")})), "|shop")
	expect(t, c.rows(c.GetTables(c.ctx, &flightsql.GetTablesOpts{})), "|shop|t|TABLE\n|shop|v|VIEW")
	expect(t, c.rows(c.GetTables(c.ctx, &flightsql.GetTablesOpts{TableTypes: []string{"VIEW"}})), "|shop|v|VIEW")
	expect(t, c.rows(c.GetTables(c.ctx, &flightsql.GetTablesOpts{Catalog: new("other")})), "")
	expect(t, c.rows(c.GetPrimaryKeys(c.ctx, flightsql.TableRef{Table: "t"})), "|shop|t|x|1|PRIMARY")
	expect(t, c.rows(c.GetSqlInfo(c.ctx, []flightsql.SqlInfo{flightsql.SqlInfoFlightSqlServerName, 99999})), `0|[0,"Volley"]`)
	schema := must(flight.DeserializeSchema(must(c.GetExecuteSchema(c.ctx, "SELECT x FROM t")).Schema, memory.DefaultAllocator))
	expect(t, schema.Field(0).Type.ID(), arrow.INT32)
}

func TestFlightResultsBelongToTheirSession(t *testing.T) {
	s := start(t)
	c, other := s.flightClient(), s.flightClient()
	info := must(c.Execute(c.ctx, "SELECT 1"))
	_, err := other.DoGet(other.ctx, info.Endpoint[0].Ticket)
	expect(t, strings.Contains(err.Error(), "the rows are gone"), true)
	expect(t, c.rows(info, nil), "1")

	must(c.Execute(c.ctx, manyRows))
	must(c.CloseSession(c.ctx, &flight.CloseSessionRequest{}))
	s.awaitQuery(manyRows, "failed")
	_, err = c.Execute(c.ctx, "SELECT 1")
	expect(t, status.Code(err), codes.Unauthenticated)
}
