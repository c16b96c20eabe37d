package volley

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/volleysql/volley/sql"
	"github.com/volleysql/volley/sqlerr"
	"github.com/volleysql/volley/storage"
	"github.com/volleysql/volley/vector"
)

// DefaultSQLMode is the sql_mode of Volley's own dialect.
const DefaultSQLMode = "PIPES_AS_CONCAT,ANSI_QUOTES,ONLY_FULL_GROUP_BY,NO_BACKSLASH_ESCAPES,STRICT_TRANS_TABLES"

// session is what SET and USE change. A copy shares nothing that changes.
type session struct {
	database string
	zone     *time.Location
	zoneName string

	// The rest of this group follows from modes.
	modes                   string
	mode                    sql.Mode
	looseGrouping, keepZero bool

	autocommit, readOnly, nextReadOnly bool
	timeLimit, lockTimeout             time.Duration
	// inert has the values given to variables that change nothing.
	inert map[string]string
}

func newSession(config *Config) (session, error) {
	s := session{database: cmp.Or(config.Database, storage.DefaultDatabase), autocommit: true, lockTimeout: 50 * time.Second}
	err := cmp.Or(s.setZone(cmp.Or(config.TimeZone, "UTC")), s.setModes(cmp.Or(config.SQLMode, DefaultSQLMode)))
	return s, err
}

func (s *session) setZone(name string) (err error) {
	if s.zoneName = name; strings.EqualFold(name, "SYSTEM") {
		name = "UTC"
	}
	s.zone, err = vector.LoadZone(name)
	return err
}

// sqlModes lists MySQL's modes in its order, but for those that would ask for what Volley does not do.
// Volley is always strict, and reads the modes that setModes names.
var sqlModes = strings.Fields(`REAL_AS_FLOAT PIPES_AS_CONCAT ANSI_QUOTES IGNORE_SPACE ONLY_FULL_GROUP_BY NO_UNSIGNED_SUBTRACTION
	NO_DIR_IN_CREATE ANSI NO_AUTO_VALUE_ON_ZERO NO_BACKSLASH_ESCAPES STRICT_TRANS_TABLES STRICT_ALL_TABLES NO_ZERO_IN_DATE NO_ZERO_DATE
	ERROR_FOR_DIVISION_BY_ZERO TRADITIONAL NO_AUTO_CREATE_USER NO_ENGINE_SUBSTITUTION`)

func (s *session) setModes(list string) error {
	on := map[string]bool{}
	for _, name := range strings.FieldsFunc(strings.ToUpper(list), func(r rune) bool { return r == ',' || r == ' ' }) {
		if on[name] = true; !slices.Contains(sqlModes, name) {
			return sqlerr.New(sqlerr.WrongVariableValue, "the sql_mode %s is not supported", name)
		}
	}
	if on["ANSI"] {
		on["PIPES_AS_CONCAT"], on["ANSI_QUOTES"], on["ONLY_FULL_GROUP_BY"] = true, true, true
	}
	s.modes = strings.Join(slices.DeleteFunc(slices.Clone(sqlModes), func(name string) bool { return !on[name] }), ",")
	s.mode = sql.Mode{DoubleQuotedText: !on["ANSI_QUOTES"], PipesAsOr: !on["PIPES_AS_CONCAT"], BackslashEscapes: !on["NO_BACKSLASH_ESCAPES"]}
	s.looseGrouping, s.keepZero = !on["ONLY_FULL_GROUP_BY"], on["NO_AUTO_VALUE_ON_ZERO"]
	return nil
}

// set makes all of the assignments or none.
func (c *conn) set(ctx context.Context, command *sql.Set) error {
	next := c.session
	next.inert = maps.Clone(next.inert)
	for _, assignment := range command.Assignments {
		v, known := variables[assignment.Name]
		if !known {
			return sqlerr.New(sqlerr.UnknownVariable, "unknown variable %s", assignment.Name)
		} else if v.set == nil {
			return sqlerr.New(sqlerr.ReadOnlyVariable, "the variable %s cannot be changed", assignment.Name)
		}
		value, err := c.valueOf(ctx, assignment, v)
		if err != nil {
			return err
		}
		if err := v.set(&next, value); err != nil {
			if _, typed := errors.AsType[*Error](err); !typed {
				err = sqlerr.New(sqlerr.WrongVariableValue, "%s: %v", assignment.Name, err)
			}
			return err
		}
	}
	if next.autocommit && !c.autocommit {
		if err := c.commit(ctx); err != nil {
			return err
		}
	}
	c.session = next
	return nil
}

// valueOf returns the value of an assignment as text.
func (c *conn) valueOf(ctx context.Context, assignment sql.Assignment, v variable) (string, error) {
	if assignment.Value == nil {
		return v.get(&c.db.defaults, &c.db.config), nil
	}
	chunks, err := c.db.allRows(ctx, assignment.Value, forChange)
	if err != nil {
		return "", err
	}
	defer releaseAll(chunks)
	col := chunks[0].Cols[0]
	return col.Type.Format(col.Value(0)), nil
}
