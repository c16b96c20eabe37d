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
	} {
		root.PersistentFlags().Func(strings.ReplaceAll(key, "_", "-"), usage, func(value string) error {
			return config.Set(key, value)
		})
	}
}
