package volley

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/volleysql/volley/exec/expr"
	"github.com/volleysql/volley/sql"
	"github.com/volleysql/volley/vector"
)

// variable is an @@name. Its value is text: a number's digits, or ON or OFF for a switch.
type variable struct {
	get func(*session, *Config) string
	// set is nil for one that cannot be changed.
	set func(s *session, value string) error
}

const (
	version      = "8.0.40-Volley"
	characterSet = "utf8mb4"
	collation    = "utf8mb4_bin"
)

var variables = func() map[string]variable {
	all := map[string]variable{
		"sql_mode":           {func(s *session, _ *Config) string { return s.modes }, (*session).setModes},
		"time_zone":          {func(s *session, _ *Config) string { return s.zoneName }, (*session).setZone},
		"autocommit":         switchVariable(func(s *session) []*bool { return []*bool{&s.autocommit} }),
		"tx_read_only":       switchVariable(func(s *session) []*bool { return []*bool{&s.readOnly, &s.nextReadOnly} }),
		sql.NextReadOnly:     switchVariable(func(s *session) []*bool { return []*bool{&s.nextReadOnly} }),
		"max_execution_time": durationVariable(time.Millisecond, func(s *session) *time.Duration { return &s.timeLimit }),
		"lock_wait_timeout":  durationVariable(time.Second, func(s *session) *time.Duration { return &s.lockTimeout }),
		"tx_isolation":       {fixed("REPEATABLE-READ").get, checkIsolation},

		"read_only":    {get: func(_ *session, c *Config) string { return onOrOff(c.ReadOnly) }},
		"cache":        {get: func(_ *session, c *Config) string { return onOrOff(!c.NoCache) }},
		"memory_limit": {get: func(_ *session, c *Config) string { return strconv.FormatInt(c.MemoryLimit, 10) }},
		"threads":      {get: func(_ *session, c *Config) string { return strconv.Itoa(c.Threads) }},
	}
	for alias, name := range map[string]string{
		"transaction_read_only": "tx_read_only", "innodb_lock_wait_timeout": "lock_wait_timeout", "timezone": "time_zone",
		"transaction_isolation": "tx_isolation", "tx_isolation_one_shot": "tx_isolation",
	} {
		all[alias] = all[name]
	}
	for name, value := range map[string]string{
		"version": version, "version_comment": "Volley", "license": "", "system_time_zone": "UTC", "lower_case_table_names": "2",
		"max_allowed_packet": "67108864", "net_buffer_length": "16384", "auto_increment_increment": "1", "auto_increment_offset": "1",
		"init_connect": "", "performance_schema": "OFF", "query_cache_size": "0", "query_cache_type": "OFF",
		"default_storage_engine": "InnoDB", "sql_auto_is_null": "OFF", "sql_safe_updates": "OFF", "sql_select_limit": "18446744073709551615",
	} {
		all[name] = fixed(value)
	}
	for name, value := range map[string]string{
		"wait_timeout": "28800", "interactive_timeout": "28800", "net_read_timeout": "30", "net_write_timeout": "60",
		"session_track_schema": "OFF", "session_track_system_variables": "", "session_track_state_change": "OFF", "sql_notes": "ON",
		"foreign_key_checks": "ON", "unique_checks": "ON", "sql_quote_show_create": "ON", "group_concat_max_len": "4294967295",
	} {
		all[name] = inert(name, value)
	}
	for _, of := range []string{"client", "connection", "results", "server", "database"} {
		all["character_set_"+of] = variable{fixed(characterSet).get, checkCharacterSet}
	}
	for _, of := range []string{"connection", "server", "database"} {
		all["collation_"+of] = variable{fixed(collation).get, checkCharacterSet}
	}
	return all
}()

// fixed is a variable that takes only the value it has.
func fixed(value string) variable {
	return variable{func(*session, *Config) string { return value }, func(_ *session, given string) error {
		if on, err := parseSwitch(given); strings.EqualFold(given, value) || err == nil && onOrOff(on) == value {
			return nil
		}
		return fmt.Errorf("it is always %q", value)
	}}
}

// inert is a variable that clients set, and that changes no result here.
func inert(name, initial string) variable {
	return variable{func(s *session, _ *Config) string { return cmp.Or(s.inert[name], initial) }, func(s *session, value string) error {
		if s.inert == nil {
			s.inert = map[string]string{}
		}
		s.inert[name] = value
		return nil
	}}
}

func switchVariable(fields func(*session) []*bool) variable {
	return variable{func(s *session, _ *Config) string { return onOrOff(*fields(s)[0]) }, func(s *session, value string) error {
		on, err := parseSwitch(value)
		for _, field := range fields(s) {
			*field = on
		}
		return err
	}}
}

func durationVariable(unit time.Duration, field func(*session) *time.Duration) variable {
	return variable{func(s *session, _ *Config) string { return strconv.FormatInt(int64(*field(s)/unit), 10) }, func(s *session, value string) error {
		n, err := strconv.ParseUint(value, 10, 32)
		if err != nil {
			return fmt.Errorf("%q is not a whole number from 0 to 4294967295", value)
		}
		*field(s) = time.Duration(n) * unit
		return nil
	}}
}

func onOrOff(on bool) string {
	if on {
		return "ON"
	}
	return "OFF"
}

// checkIsolation takes the levels that a snapshot is at least as strong as.
func checkIsolation(_ *session, level string) error {
	switch strings.ToUpper(level) {
	case "READ-UNCOMMITTED", "READ-COMMITTED", "REPEATABLE-READ":
		return nil
	case "SERIALIZABLE":
		return errSerializable
	}
	return fmt.Errorf("%q is no isolation level", level)
}

func checkCharacterSet(_ *session, name string) error {
	if name = strings.ToLower(name); !strings.HasPrefix(name, "utf8") && name != "null" && name != "binary" {
		return fmt.Errorf("all text is UTF-8, so %s is not supported", name)
	}
	return nil
}

// variable returns the value of @@name, or of a function of the connection.
func (c *conn) variable(name string) (*expr.Expr, bool) {
	text := func(value string) (*expr.Expr, bool) {
		return expr.Literal(vector.TextType, vector.Value{Text: value}), true
	}
	number := func(n uint64) (*expr.Expr, bool) {
		t := vector.BigIntType
		if int64(n) < 0 {
			t.Kind = vector.UBigInt
		}
		return expr.Literal(t, vector.Value{Int: vector.Int128{Lo: n}}), true
	}
	switch name {
	case "database()", "schema()", "current_database()", "current_schema()":
		return text(c.database)
	case "version()":
		return text(version)
	case "user()", "current_user()", "session_user()", "system_user()":
		return text("root@localhost")
	case "connection_id()":
		return number(c.id)
	case "last_insert_id()", "last_insert_id":
		return number(c.lastInsertID)
	}
	v, ok := variables[name]
	if !ok {
		return nil, false
	}
	value := v.get(&c.session, &c.db.config)
	if on := slices.Index([]string{"OFF", "ON"}, value); on >= 0 {
		return number(uint64(on))
	}
	if n, err := strconv.ParseUint(value, 10, 64); err == nil {
		return number(n)
	}
	return text(value)
}

func (c *conn) listVariables() (rows [][]string) {
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		if name != sql.NextReadOnly && name != "tx_isolation_one_shot" {
			rows = append(rows, []string{name, variables[name].get(&c.session, &c.db.config)})
		}
	}
	return rows
}
