package volley

import (
	"cmp"
	"fmt"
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
	// Cluster, if set, runs the tasks in its executor processes, and none in this one.
	Cluster Cluster

	variation variation
}

// maxParallelism is far above any machine's cores, and keeps a slip of the hand from exhausting the process.
const maxParallelism = 4096

// ParseDSN reads a data source name: "" for the defaults, or "?key=value&key=value".
func ParseDSN(dsn string) (Config, error) {
	var config Config
	folder, query, _ := strings.Cut(dsn, "?")
	if strings.Contains(folder, "=") {
		return config, fmt.Errorf("settings follow a question mark: write %q", "?"+dsn)
	}
	if folder != "" {
		return config, fmt.Errorf("a database folder (%q) is not supported yet: leave it out for a database in memory", folder)
	}
	settings, err := url.ParseQuery(query)
	if err != nil {
		return config, fmt.Errorf("reading the settings %q: %w", query, err)
	}
	for key, values := range settings {
		if len(values) > 1 {
			return config, fmt.Errorf("the setting %s is given twice", key)
		}
		if err := config.Set(key, values[0]); err != nil {
			return config, err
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
	case "time_zone", "sql_mode", "database", "read_only", "allow_path":
		return fmt.Errorf("the setting %s is not supported yet", key)
	default:
		return fmt.Errorf("unknown setting %q: the settings are memory_limit, threads, executors and cache", key)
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
		c.MemoryLimit = int64(availableMemory() / 5 * 4)
	}
	c.Executors = cmp.Or(c.Executors, 1)
	c.Threads = max(cmp.Or(c.Threads, runtime.GOMAXPROCS(0)), c.Executors)
	return c, nil
}

func availableMemory() uint64 {
	size, err := memlimit.FromSystem()
	if err != nil {
		size = 4 << 30
	}
	if container, err := memlimit.FromCgroup(); err == nil {
		size = min(size, container)
	}
	return size
}
