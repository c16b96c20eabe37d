package volley

import (
	"bytes"
	"database/sql"
	"errors"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/volleysql/volley/sqlerr"
)

func TestDatabasesAndTemporaryTables(t *testing.T) {
	db := open(t, Config{})
	a, b := db.another(), db.another()
	a.do("CREATE TABLE t AS SELECT 'main' s; CREATE VIEW v AS SELECT * FROM t; CREATE DATABASE Shop; USE shop; CREATE TABLE t AS SELECT 'shop' s")
	a.expect("SELECT database(), t.s, v.s FROM t, main.v", "Shop|shop|main")
	b.do("CREATE TEMP TABLE t AS SELECT 'temp' s; INSERT INTO shop.t SELECT * FROM t; CREATE TEMP VIEW w AS SELECT * FROM t")
	b.expect("SELECT t.s, v.s, w.s FROM t, v, w", "temp|main|temp")
	b.expectError("CREATE VIEW lasting AS SELECT * FROM w", sqlerr.Other, "temporary")
	a.expect("SELECT * FROM t ORDER BY 1", "shop", "temp")
	a.expect("SHOW FULL TABLES FROM main", "t|BASE TABLE", "v|VIEW")
	b.expect("SHOW TABLES LIKE 'W%'", "w")
	a.expect("SHOW DATABASES", "information_schema", "main", "Shop")
	a.expect("SELECT table_schema, table_name, column_name, data_type FROM INFORMATION_SCHEMA.COLUMNS ORDER BY 1, 2",
		"Shop|t|s|text", "main|t|s|text", "main|v|s|text")
	a.expectError("DELETE FROM information_schema.tables", sqlerr.ReadOnly)
	a.expectError("CREATE TABLE nowhere.t (a INT)", sqlerr.UnknownDatabase)
	a.expectError("USE nowhere", sqlerr.UnknownDatabase)
	a.expectError("DROP TEMPORARY TABLE t", sqlerr.UnknownTable)
	a.do("DROP DATABASE shop; DROP TABLE main.t")
	if err := b.Close(); err != nil {
		t.Error(err)
	}
	db.expectMemory(0, "closing the connection with the temporary table")
}

func TestSetAndVariables(t *testing.T) {
	db := open(t, Config{}).another()
	db.do("SET NAMES utf8mb4 COLLATE utf8mb4_general_ci; SET character_set_results = NULL, session_track_schema = 1")
	db.do("SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED; SET @@session.time_zone = '+02:00'")
	db.expect("SELECT @@autocommit, @@time_zone, @@max_allowed_packet, version()", "1|+02:00|67108864|8.0.40-Volley")
	db.expect("SHOW VARIABLES WHERE Variable_name = 'autocommit'", "autocommit|ON")
	db.expectError("SELECT a, b FROM (SELECT 1 a, 2 b) t GROUP BY a", sqlerr.NotGrouped)
	db.do("SET sql_mode = (SELECT REPLACE(@@sql_mode, 'ONLY_FULL_GROUP_BY', ''))")
	db.expect("SELECT a, b FROM (SELECT 1 a, 2 b) t GROUP BY a", "1|2")
	db.expectError(`SET sql_mode = ''; SELECT 1 || 0`, sqlerr.NotSupported, "call of its own")
	db.expect(`SELECT "a\tb", 1 || 0`, "a\tb|true")
	db.expectError("SET sql_mode = DEFAULT, time_zone = 'Mars/Base'", sqlerr.BadValue)
	db.expect("SELECT @@sql_mode", "(empty)")
	db.expectError("SET NAMES latin1", sqlerr.WrongVariableValue)
	db.expectError("SET read_only = 0", sqlerr.ReadOnlyVariable)
	db.expectError("SET nothing = 0", sqlerr.UnknownVariable)
	db.expectError("SET GLOBAL time_zone = 'UTC'", sqlerr.NotSupported)
}

func TestShowCreateMakesTheSameTable(t *testing.T) {
	const create = "CREATE TABLE `my t` (\n" +
		"  `id` bigint unsigned NOT NULL AUTO_INCREMENT,\n" +
		"  `s` varchar(5) DEFAULT 'it''s' COMMENT 'a name',\n" +
		"  `at` timestamp(6) NOT NULL DEFAULT CURRENT_TIMESTAMP,\n" +
		"  `d` decimal(9,2) DEFAULT -1.5,\n" +
		"  PRIMARY KEY (`id`),\n  UNIQUE KEY `s` (`s`,`d`),\n  KEY `when` (`at`)\n" +
		") ENGINE=InnoDB AUTO_INCREMENT=7 DEFAULT CHARSET=utf8mb4"
	db := open(t, Config{}).another()
	db.do(create + "; CREATE VIEW v (n) AS SELECT 1")
	db.expect(`SHOW CREATE TABLE "my t"`, "my t|"+strings.ReplaceAll(create, "`", `"`))
	db.do("SET sql_mode = ''")
	db.expect("SHOW CREATE TABLE `my t`", "my t|"+create)
	db.expect("SHOW CREATE TABLE v", "v|CREATE VIEW `v` (`n`) AS SELECT 1|utf8mb4|utf8mb4_bin")
	db.expect("SHOW INDEX FROM `my t` WHERE Key_name = 'when'", "my t|1|when|1|at|NULL|NULL|NULL|NULL||HASH|||YES|NULL")
}

func TestValuesMakeTheRoundTrip(t *testing.T) {
	at := time.Date(2025, 3, 1, 9, 0, 0, 0, time.FixedZone("", 9*3600))
	for _, zone := range []string{"UTC", "America/Lima", "+05:45"} {
		db := open(t, Config{TimeZone: zone, Folder: t.TempDir()})
		db.do("CREATE TABLE t (ts TIMESTAMP, dt DATETIME, b BLOB, u BIGINT UNSIGNED, d DECIMAL(38,10), s TEXT, j JSON)")
		const decimal = "1234567890123456789012345678.0123456789"
		db.do("INSERT INTO t VALUES (:at, @at, ?, :u, ?, :none, '[1]')", []byte{0xAA, 0, 0xBB}, decimal,
			sql.Named("u", uint64(math.MaxUint64)), sql.Named("at", at), sql.Named("none", nil), sql.Named("unused", 1))
		var ts, dt time.Time
		var b []byte
		var u uint64
		var d, j string
		var s sql.NullString
		err := db.QueryRow("SELECT * FROM t WHERE ts = ? AND dt = ?", at.UTC(), at).Scan(&ts, &dt, &b, &u, &d, &s, &j)
		if err != nil || ts.Unix() != 1740787200 || !dt.Equal(at) || !bytes.Equal(b, []byte{0xAA, 0, 0xBB}) ||
			u != math.MaxUint64 || d != decimal || s.Valid || j != "[1]" {
			t.Errorf("in %s: %v", zone, []any{ts, dt, b, u, d, s, j, err})
		}
		db.expectError("SELECT :absent", sqlerr.WrongArguments, "absent")
	}
	db := open(t, Config{TimeZone: "America/New_York"})
	db.expect("SELECT CAST('2024-03-10 02:30:00' AS DATETIME)", "2024-03-10 02:30:00") // which clocks there skip
}

func TestReadOnlyAndAllowPath(t *testing.T) {
	top := t.TempDir()
	inside, outside := filepath.Join(top, "in"), filepath.Join(top, "out.csv")
	if err := errors.Join(os.Mkdir(inside, 0o700), os.WriteFile(outside, []byte("n\n7\n"), 0o600)); err != nil {
		t.Fatal(err)
	}
	config, err := ParseDSN(filepath.Join(inside, "db") + "?database=shop&time_zone=+02:00&allow_path=" + inside)
	if err != nil {
		t.Fatal(err)
	}
	db := open(t, config)
	paths := strings.NewReplacer("IN/", inside+"/", "OUT", outside).Replace
	db.do(paths("CREATE TABLE t AS SELECT 1 n; COPY t TO 'IN/t.csv'"))
	db.expect(paths("SELECT n, database() FROM 'IN/t.csv'"), "1|shop")
	for _, statement := range []string{"SELECT * FROM 'OUT'", "SELECT * FROM 'IN/../out.csv'", "SELECT * FROM 'IN/db/data'", "COPY t TO 'OUT.new.csv'"} {
		db.expectError(paths(statement), sqlerr.ReadOnly, "allow_path")
	}

	config.ReadOnly = true
	reader := open(t, config)
	if err := reader.connector.CreateFileTable("f", outside); err != nil {
		t.Fatal(err)
	}
	for _, statement := range []string{"INSERT INTO t VALUES (2)", "DROP TABLE f", "CREATE DATABASE d", "COPY t TO 'IN/u.csv'"} {
		reader.expectError(paths(statement), sqlerr.ReadOnly, "read_only")
	}
	reader.expect("CREATE TEMP TABLE x AS SELECT * FROM t UNION ALL SELECT * FROM f; SELECT sum(n) FROM x", "8")
}
