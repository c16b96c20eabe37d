package main

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/volleysql/volley"
)

// addSettings gives each key of the data source name a flag.
func addSettings(root *cobra.Command, config *volley.Config) {
	for key, usage := range map[string]string{
		"memory_limit": "use at most this `size` for tables, caches and queries (default 80% of memory)",
		"threads":      "run this `number` of tasks at once (default one a core)",
		"executors":    "run this `number` of executors in the process (default 1)",
		"cache":        "whether to keep the columns decoded from files: `on|off` (default on)",
		"temp_dir":     "keep what does not fit in memory in this `folder` (default the system's)",
		"time_zone":    "read and show instants in this `zone` (default UTC)",
		"sql_mode":     "start with this `list` of modes",
		"database":     "start in the database of this `name` (default main)",
		"allow_path":   "let SQL reach only this `path` and those of --data; may be repeated",
	} {
		root.PersistentFlags().Func(strings.ReplaceAll(key, "_", "-"), usage, func(value string) error {
			return config.Set(key, value)
		})
	}
	root.PersistentFlags().BoolVar(&config.ReadOnly, "read-only", false, "refuse to change tables or files")
}
