package volley

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"net/url"
	"runtime"
	"strconv"
	"strings"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"github.com/dustin/go-humanize"
)

// Config describes a database. The zero value of each field picks its default.
type Config struct {
	// Folder keeps the tables and views between runs. The default is a database in memory.
	Folder string
	// MemoryLimit bounds, in bytes, the tables, caches and running queries
	// together. The default is 80% of the machine's or the container's memory.
	MemoryLimit int64
	// Threads is the number of tasks that run at once. The default is GOMAXPROCS.
	Threads int
	// Executors is the number of executors in this process, each with its own
	// cache. They share the memory and the threads, but each gets one thread at
	// least. The default is 1.
	Executors int
	// NoCache stops queries from keeping the columns that they decode from files.
	NoCache bool
	// TempDir is the folder for what does not fit in memory. The default is the system's.
	TempDir string
	// TimeZone, SQLMode and Database are what each connection starts with.
	// The defaults are UTC, [DefaultSQLMode] and main.
	TimeZone, SQLMode, Database string
	// ReadOnly refuses every statement that changes a table or a file, but for temporary tables.
	ReadOnly bool
	// AllowPaths lists the files, folders and URLs that statements may read and write. If there
	// are any, or RestrictFiles is set, they can reach no others but those of [Connector.CreateFileTable].
	AllowPaths    []string
	RestrictFiles bool
	// Stdin, if set, is what the path '-' reads.
	Stdin io.Reader
	// Cluster, if set, runs the tasks in its executor processes, and none in this one.
	Cluster Cluster

	variation variation
}

// maxParallelism is far above any machine's cores, and keeps a slip of the hand from exhausting the process.
const maxParallelism = 4096

// ParseDSN reads a data source name: "[folder][?key=value&key=value]".
func ParseDSN(dsn string) (Config, error) {
	var config Config
	folder, query, _ := strings.Cut(dsn, "?")
	if strings.Contains(folder, "=") {
		return config, fmt.Errorf("settings follow a question mark: write %q", "?"+dsn)
	}
	if folder != ":memory:" {
		config.Folder = folder
	}
	// A plus stays one, as in time_zone=+02:00.
	settings, err := url.ParseQuery(strings.ReplaceAll(query, "+", "%2B"))
	if err != nil {
		return config, fmt.Errorf("reading the settings %q: %w", query, err)
	}
	for key, values := range settings {
		if len(values) > 1 && key != "allow_path" {
			return config, fmt.Errorf("the setting %s is given twice", key)
		}
		for _, value := range values {
			if err := config.Set(key, value); err != nil {
				return config, err
			}
		}
	}
	return config, nil
}

// Set changes the field that a key of the data source name stands for.
func (c *Config) Set(key, value string) (err error) {
	switch key {
	case "memory_limit":
		c.MemoryLimit, err = parseSize(value)
	case "threads":
		c.Threads, err = parseCount(value)
	case "executors":
		c.Executors, err = parseCount(value)
	case "cache":
		var on bool
		on, err = parseSwitch(value)
		c.NoCache = !on
	case "temp_dir":
		c.TempDir = value
	case "time_zone":
		c.TimeZone, err = value, new(session).setZone(value)
	case "sql_mode":
		c.SQLMode, err = cmp.Or(value, ","), new(session).setModes(value) // a list of no modes is not the default
	case "database":
		c.Database = value
	case "read_only":
		c.ReadOnly, err = parseSwitch(cmp.Or(value, "on"))
	case "allow_path":
		if c.RestrictFiles = true; value != "" {
			c.AllowPaths = append(c.AllowPaths, value)
		}
	default:
		return fmt.Errorf("unknown setting %q: the settings are memory_limit, threads, executors, cache, "+
			"temp_dir, time_zone, sql_mode, database, read_only and allow_path", key)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", key, err)
	}
	return nil
}

func parseSize(text string) (int64, error) {
	size, err := humanize.ParseBytes(text)
	// A comma may be a decimal point, and 1,5GB must not become 15GB.
	if err != nil || size == 0 || size > math.MaxInt64 || strings.Contains(text, ",") {
		return 0, fmt.Errorf("%q is not a size such as 500MB or 1.5GiB", text)
	}
	return int64(size), nil
}

func parseCount(text string) (int, error) {
	count, err := strconv.Atoi(text)
	if err != nil || count < 1 || count > maxParallelism {
		return 0, fmt.Errorf("%q is not a whole number from 1 to %d", text, maxParallelism)
	}
	return count, nil
}

func parseSwitch(text string) (bool, error) {
	switch strings.ToLower(text) {
	case "on", "true", "1":
		return true, nil
	case "off", "false", "0":
		return false, nil
	}
	return false, fmt.Errorf("%q is neither on nor off", text)
}

// withDefaults checks c, and fills in its zero fields.
func (c Config) withDefaults() (Config, error) {
	if c.MemoryLimit < 0 || min(c.Threads, c.Executors) < 0 || max(c.Threads, c.Executors) > maxParallelism {
		return c, fmt.Errorf("MemoryLimit (%d), Threads (%d) and Executors (%d) cannot be negative, nor the last two above %d",
			c.MemoryLimit, c.Threads, c.Executors, maxParallelism)
	}
	if c.MemoryLimit == 0 {
		c.MemoryLimit = DefaultMemoryLimit()
	}
	c.RestrictFiles = c.RestrictFiles || len(c.AllowPaths) > 0
	c.Executors = cmp.Or(c.Executors, 1)
	c.Threads = max(cmp.Or(c.Threads, runtime.GOMAXPROCS(0)), c.Executors)
	return c, nil
}

// DefaultMemoryLimit returns 80% of the machine's or the container's memory.
func DefaultMemoryLimit() int64 {
	size, err := memlimit.FromSystem()
	if err != nil {
		size = 4 << 30
	}
	if container, err := memlimit.FromCgroup(); err == nil {
		size = min(size, container)
	}
	return int64(size / 5 * 4)
}
