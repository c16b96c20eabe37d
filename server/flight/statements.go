package flight

import (
	"context"
	"database/sql"
	"sync/atomic"
	"time"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/flight"
	"github.com/apache/arrow/go/v17/arrow/flight/flightsql"
	"github.com/apache/arrow/go/v17/arrow/ipc"
	"github.com/apache/arrow/go/v17/arrow/memory"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/volleysql/volley"
	"github.com/volleysql/volley/storage/write"
)

// begin admits a statement. Its context outlives the call, and lasts until ended is called or the session ends.
func (s *service) begin(own *session, text string) (_ context.Context, cancel func(), ended func(error), _ error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.draining {
		return nil, nil, nil, status.Error(codes.Unavailable, "the server is shutting down")
	}
	s.running.Add(1)
	ctx, cancel := context.WithCancel(own.ctx)
	ctx, noteEnd := s.monitor.Begin(ctx, "flight", text)
	return ctx, cancel, func(err error) {
		cancel()
		noteEnd(err)
		s.running.Done()
	}, nil
}

// result is a query whose rows have not been fetched.
type result struct {
	reader *volley.ArrowReader
	cancel func()
	ended  func(error)
}

func (r *result) close(err error) {
	r.reader.Release()
	r.ended(err)
}

var errNotFetched = status.Errorf(codes.NotFound, "the rows are gone: they can be fetched once, within %v of the query", idleResult)

func (s *service) start(call context.Context, text string, args []any, request *flight.FlightDescriptor) (*flight.FlightInfo, error) {
	own := sessionOf(call)
	ctx, cancel, ended, err := s.begin(own, text)
	if err != nil {
		return nil, err
	}
	defer context.AfterFunc(call, cancel)()
	r := &result{cancel: cancel, ended: ended}
	if r.reader, err = volley.QueryArrow(ctx, own.conn, text, args...); err != nil {
		ended(err)
		return nil, err
	}
	if r.reader.Schema().NumFields() == 0 {
		r.close(nil)
		return flightInfo(request, r.reader.Schema()), nil
	}
	handle := own.results.add(r)
	timeout := time.AfterFunc(idleResult, func() { own.abandon(handle) })
	context.AfterFunc(ctx, func() {
		timeout.Stop()
		own.abandon(handle)
	})
	ticket, err := flightsql.CreateStatementQueryTicket([]byte(handle))
	return flightInfo(request, r.reader.Schema(), ticket), err
}

func (s *session) abandon(handle string) {
	if r := s.results.take(handle); r != nil {
		r.close(errNotFetched)
	}
}

func flightInfo(request *flight.FlightDescriptor, schema *arrow.Schema, tickets ...[]byte) *flight.FlightInfo {
	info := &flight.FlightInfo{FlightDescriptor: request, Schema: serialize(schema), TotalRecords: -1, TotalBytes: -1}
	for _, ticket := range tickets {
		info.Endpoint = append(info.Endpoint, &flight.FlightEndpoint{Ticket: &flight.Ticket{Ticket: ticket}})
	}
	return info
}

func serialize(schema *arrow.Schema) []byte {
	return flight.SerializeSchema(schema, memory.DefaultAllocator)
}

func (s *session) fetch(handle string, stream flight.FlightService_DoGetServer) (err error) {
	r := s.results.take(handle)
	if r == nil {
		return errNotFetched
	}
	defer func() { r.close(err) }()
	defer context.AfterFunc(stream.Context(), r.cancel)()
	writer := flight.NewRecordWriter(stream, ipc.WithSchema(r.reader.Schema()))
	defer writer.Close()
	for r.reader.ReuseMemory = true; r.reader.Next(); {
		if err := writer.Write(r.reader.Record()); err != nil {
			return err
		}
	}
	return r.reader.Err()
}

// update runs a statement once for each list of arguments, and keeps all the changes or none.
func (s *service) update(call context.Context, text string, lists [][]any) (affected int64, err error) {
	own := sessionOf(call)
	ctx, cancel, ended, err := s.begin(own, text)
	if err != nil {
		return 0, err
	}
	defer func() { ended(err) }()
	defer context.AfterFunc(call, cancel)()
	state, err := volley.StateOf(own.conn)
	if err != nil {
		return 0, err
	}
	if len(lists) <= 1 || state.InTransaction || !state.Autocommit {
		return executeEach(ctx, own.conn.PrepareContext, text, lists)
	}
	tx, err := own.conn.BeginTx(ctx, nil)
	if err != nil {
		return 0, err
	}
	defer func() { _ = tx.Rollback() }() // does nothing after Commit
	if affected, err = executeEach(ctx, tx.PrepareContext, text, lists); err != nil {
		return 0, err
	}
	return affected, tx.Commit()
}

func executeEach(ctx context.Context, prepare func(context.Context, string) (*sql.Stmt, error), text string, lists [][]any) (affected int64, _ error) {
	statement, err := prepare(ctx, text)
	if err != nil {
		return 0, err
	}
	defer statement.Close()
	for _, args := range lists {
		done, err := statement.ExecContext(ctx, args...)
		if err != nil {
			return 0, err
		}
		rows, _ := done.RowsAffected() // never fails in Volley
		affected += rows
	}
	return affected, nil
}

// GetFlightInfoStatement implements flightsql.Server.
func (s *service) GetFlightInfoStatement(ctx context.Context, query flightsql.StatementQuery, request *flight.FlightDescriptor) (*flight.FlightInfo, error) {
	return s.start(ctx, query.GetQuery(), nil, request)
}

// DoPutCommandStatementUpdate implements flightsql.Server.
func (s *service) DoPutCommandStatementUpdate(ctx context.Context, update flightsql.StatementUpdate) (int64, error) {
	return s.update(ctx, update.GetQuery(), [][]any{nil})
}

// GetSchemaStatement implements flightsql.Server.
func (*service) GetSchemaStatement(ctx context.Context, query flightsql.StatementQuery, _ *flight.FlightDescriptor) (*flight.SchemaResult, error) {
	return schemaOf(ctx, query.GetQuery())
}

func schemaOf(ctx context.Context, text string) (*flight.SchemaResult, error) {
	_, schema, err := volley.Describe(ctx, sessionOf(ctx).conn, text)
	if err == nil && schema == nil {
		err = status.Error(codes.InvalidArgument, "only running this statement tells its columns, or what is wrong with it")
	}
	return &flight.SchemaResult{Schema: serialize(write.ArrowSchema(schema))}, err
}

type prepared struct {
	text string
	// args are those last bound, or nil.
	args atomic.Pointer[[]any]
}

func findPrepared(ctx context.Context, request flightsql.PreparedStatementQuery) (*prepared, error) {
	if p := sessionOf(ctx).prepared.find(string(request.GetPreparedStatementHandle())); p != nil {
		return p, nil
	}
	return nil, status.Error(codes.NotFound, "the session has no such prepared statement")
}

// CreatePreparedStatement implements flightsql.Server.
func (*service) CreatePreparedStatement(ctx context.Context, request flightsql.ActionCreatePreparedStatementRequest) (created flightsql.ActionCreatePreparedStatementResult, _ error) {
	own := sessionOf(ctx)
	count, schema, err := volley.Describe(ctx, own.conn, request.GetQuery())
	if err != nil {
		return created, err
	}
	params := make([]arrow.Field, count)
	for i := range params {
		params[i] = arrow.Field{Name: "?", Type: arrow.Null, Nullable: true} // which stands for any type
	}
	if created.ParameterSchema = arrow.NewSchema(params, nil); schema != nil {
		created.DatasetSchema = write.ArrowSchema(schema)
	}
	created.Handle = []byte(own.prepared.add(&prepared{text: request.GetQuery()}))
	return created, nil
}

// ClosePreparedStatement implements flightsql.Server.
func (*service) ClosePreparedStatement(ctx context.Context, request flightsql.ActionClosePreparedStatementRequest) error {
	sessionOf(ctx).prepared.take(string(request.GetPreparedStatementHandle()))
	return nil
}

// GetSchemaPreparedStatement implements flightsql.Server.
func (*service) GetSchemaPreparedStatement(ctx context.Context, query flightsql.PreparedStatementQuery, _ *flight.FlightDescriptor) (*flight.SchemaResult, error) {
	p, err := findPrepared(ctx, query)
	if err != nil {
		return nil, err
	}
	return schemaOf(ctx, p.text)
}

// DoPutPreparedStatementQuery implements flightsql.Server.
func (*service) DoPutPreparedStatementQuery(ctx context.Context, query flightsql.PreparedStatementQuery, params flight.MessageReader, _ flight.MetadataWriter) ([]byte, error) {
	p, err := findPrepared(ctx, query)
	if err != nil {
		return nil, err
	}
	p.args.Store(nil)
	lists, err := readArguments(params)
	if err != nil {
		return nil, err
	}
	if len(lists) != 1 {
		return nil, status.Errorf(codes.InvalidArgument, "a query takes one row of parameters, not %d", len(lists))
	}
	p.args.Store(&lists[0])
	return query.GetPreparedStatementHandle(), nil
}

// GetFlightInfoPreparedStatement implements flightsql.Server.
func (s *service) GetFlightInfoPreparedStatement(ctx context.Context, query flightsql.PreparedStatementQuery, request *flight.FlightDescriptor) (*flight.FlightInfo, error) {
	p, err := findPrepared(ctx, query)
	if err != nil {
		return nil, err
	}
	if args := p.args.Load(); args != nil {
		return s.start(ctx, p.text, *args, request)
	}
	return s.start(ctx, p.text, nil, request)
}

// DoPutPreparedStatementUpdate implements flightsql.Server.
func (s *service) DoPutPreparedStatementUpdate(ctx context.Context, update flightsql.PreparedStatementUpdate, params flight.MessageReader) (int64, error) {
	p, err := findPrepared(ctx, update)
	if err != nil {
		return 0, err
	}
	lists, err := readArguments(params)
	if err != nil {
		return 0, err
	}
	return s.update(ctx, p.text, lists)
}
