package mysql

import (
	"cmp"
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/go-mysql-org/go-mysql/mysql"
	wire "github.com/go-mysql-org/go-mysql/server"
	"github.com/go-mysql-org/go-mysql/stmt"

	"github.com/volleysql/volley"
	language "github.com/volleysql/volley/sql"
	"github.com/volleysql/volley/sqlerr"
)

// session answers the commands of one client.
type session struct {
	server    *Server
	ctx       context.Context
	encrypted bool
	// wire and conn are nil until the client has logged in.
	wire  *wire.Conn
	conn  *sql.Conn
	state volley.State
}

// open gives the session a new connection to the database.
func (s *session) open() (err error) {
	s.close()
	database := s.state.Database
	if s.conn, err = s.server.db.Conn(volley.WithConnectionID(s.ctx, s.wire.ConnectionID())); err != nil {
		return err
	}
	// Some clients escape values with backslashes whatever the status says.
	if err := s.exec("SET sql_mode = replace(@@sql_mode, 'NO_BACKSLASH_ESCAPES', '')"); err != nil || database == "" {
		return err
	}
	return s.UseDB(database)
}

func (s *session) close() {
	if s.conn != nil {
		s.conn.Close()
	}
}

func (s *session) exec(statement string) error {
	_, err := s.conn.ExecContext(s.ctx, statement)
	return s.finish(err)
}

// finish follows each statement. It brings the status that the client is told up to date.
func (s *session) finish(failure error) error {
	state, err := volley.StateOf(s.conn)
	if err == nil {
		s.state = state
		s.wire.SetWarnings(s.warnings())
		s.setStatus(mysql.SERVER_STATUS_AUTOCOMMIT, state.Autocommit)
		s.setStatus(mysql.SERVER_STATUS_IN_TRANS, state.InTransaction)
		s.setStatus(mysql.SERVER_STATUS_NO_BACKSLASH_ESCAPED, !state.Mode.BackslashEscapes)
	}
	return withCode(cmp.Or(failure, err))
}

func (s *session) warnings() uint16 { return uint16(min(len(s.state.Warnings), math.MaxUint16)) }

// alive reports whether the session has been spared by KILL.
func (s *session) alive() (valid bool) {
	err := s.conn.Raw(func(conn any) error {
		valid = conn.(driver.Validator).IsValid()
		return nil
	})
	return err == nil && valid
}

func (s *session) setStatus(flag uint16, on bool) {
	if s.wire.UnsetStatus(flag); on {
		s.wire.SetStatus(flag)
	}
}

func withCode(err error) error {
	if mistake, ok := errors.AsType[*volley.Error](err); ok {
		return mysql.NewError(uint16(mistake.Code), err.Error())
	}
	if errors.Is(err, context.Canceled) {
		return mysql.NewDefaultError(mysql.ER_QUERY_INTERRUPTED)
	}
	return err
}

func quoteName(name string) string { return "`" + strings.ReplaceAll(name, "`", "``") + "`" }

// UseDB implements wire.Handler.
func (s *session) UseDB(name string) error {
	if s.conn == nil {
		s.state.Database = name
		return nil
	}
	return s.exec("USE " + quoteName(name))
}

// HandleChangeUser implements wire.ChangeUserHandler.
func (s *session) HandleChangeUser(_, database string) error {
	s.state.Database = strings.Clone(database)
	return s.open()
}

// HandleQuery implements wire.Handler.
func (s *session) HandleQuery(text string) (*mysql.Result, error) { return s.run(text, nil, textRows) }

// HandleMultiQuery implements wire.MultiResultHandler.
func (s *session) HandleMultiQuery(script string, more func(*mysql.Result) error) (*mysql.Result, error) {
	for {
		pieces := language.SplitIn(script, s.state.Mode)
		if len(pieces) <= 1 {
			return s.HandleQuery(script)
		}
		if !s.wire.HasCapability(mysql.CLIENT_MULTI_STATEMENTS) {
			return nil, errSeveralStatements
		}
		// A statement may change how the rest are read, which are then split again.
		mode, next := s.state.Mode, 0
		for ; next < len(pieces)-1 && s.state.Mode == mode; next++ {
			result, err := s.HandleQuery(pieces[next].Text)
			if err == nil {
				err = more(result)
			}
			if err != nil {
				return nil, err
			}
		}
		script = script[pieces[next].Offset:]
	}
}

var errSeveralStatements = mysql.NewError(uint16(sqlerr.Syntax),
	"send one statement at a time: several need the client's option for multiple statements, and cannot be prepared")

// run sends a statement's rows, and returns what ends the answer.
func (s *session) run(text string, args []any, format rowFormat) (answer *mysql.Result, err error) {
	ctx, ended := s.server.monitor.Begin(s.ctx, "mysql", text)
	err = volley.QueryBatches(ctx, s.conn, text, args, func(result *volley.Batches) (err error) {
		if len(result.Schema()) > 0 {
			answer, err = sendRows(s.wire, result, format)
			return err
		}
		affected, err := result.Result().RowsAffected()
		id, _ := result.Result().LastInsertId() // 0 where there is none
		answer = &mysql.Result{AffectedRows: uint64(affected), InsertId: uint64(id)}
		return err
	})
	ended(err)
	if err = s.finish(err); err == nil {
		answer.Warnings = s.warnings()
	}
	return answer, err
}

// HandleFieldList implements wire.Handler.
func (s *session) HandleFieldList(table, _ string) ([]*mysql.Field, error) {
	var fields []*mysql.Field
	err := volley.QueryBatches(s.ctx, s.conn, "SELECT * FROM "+quoteName(table)+" LIMIT 0", nil, func(result *volley.Batches) error {
		fields = describe(result.Schema())
		return nil
	})
	for _, field := range fields {
		field.Table = []byte(table)
		field.Data = append(field.Dump(), nullCell) // its default value
	}
	return fields, withCode(err)
}

// HandleStmtPrepare implements wire.Handler.
func (s *session) HandleStmtPrepare(text string) (params, columns int, details any, err error) {
	if len(language.SplitIn(text, s.state.Mode)) > 1 {
		return 0, 0, nil, errSeveralStatements
	}
	params, schema, err := volley.Describe(s.ctx, s.conn, text)
	if params > maxParams {
		err = mysql.NewDefaultError(mysql.ER_PS_MANY_PARAM)
	}
	prepared := &stmt.PreparedStmt{}
	for _, field := range describe(schema) {
		prepared.RawColumnFields = append(prepared.RawColumnFields, field.Dump())
	}
	return params, len(schema), prepared, withCode(err)
}

// HandleStmtExecute implements wire.Handler.
func (s *session) HandleStmtExecute(_ any, text string, args []any) (*mysql.Result, error) {
	params := make([]any, len(args))
	for i, arg := range args {
		var err error
		if params[i], err = parameter(arg); err != nil {
			return nil, mysql.NewError(uint16(sqlerr.WrongArguments), fmt.Sprintf("parameter %d: %v", i+1, err))
		}
	}
	return s.run(text, params, binaryRows)
}

// HandleStmtClose implements wire.Handler.
func (*session) HandleStmtClose(any) error { return nil }

// HandleOtherCommand implements wire.Handler.
func (s *session) HandleOtherCommand(command byte, data []byte) error {
	switch {
	case command == mysql.COM_RESET_CONNECTION:
		return cmp.Or(s.wire.ResetStmts(), s.open())
	case command == mysql.COM_SET_OPTION && len(data) == 2:
		if s.wire.UnsetCapability(mysql.CLIENT_MULTI_STATEMENTS); data[0] == mysql.MYSQL_OPTION_MULTI_STATEMENTS_ON {
			s.wire.SetCapability(mysql.CLIENT_MULTI_STATEMENTS)
		}
		return nil
	}
	return mysql.NewDefaultError(mysql.ER_UNKNOWN_COM_ERROR)
}
