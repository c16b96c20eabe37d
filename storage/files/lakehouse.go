package files

import (
	"slices"
	"strings"

	"github.com/volleysql/volley/sqlerr"
)

// tableMarkers are the folders by which table formats are known. Such a table's
// files keep rows that its log has deleted.
var tableMarkers = []struct{ folder, format string }{
	{"_delta_log", "a Delta Lake"},
	{".hoodie", "a Hudi"},
	{"metadata", "an Iceberg"},
}

// tableAt returns a refusal if a folder with these entries is such a table.
func (l *lister) tableAt(name, path string, entries []Info) error {
	for _, marker := range tableMarkers {
		found := slices.ContainsFunc(entries, func(e Info) bool { return e.Name == marker.folder })
		if found && marker.folder == "metadata" { // too common a name to go by
			inside, _ := l.system.List(l.ctx, Join(path, marker.folder))
			found = slices.ContainsFunc(inside, func(e Info) bool { return strings.Contains(e.Name, ".metadata.json") })
		}
		if found {
			return Error(name, sqlerr.New(sqlerr.NotSupported,
				"it is %s table, whose files may hold deleted rows: export it as plain Parquet", marker.format))
		}
	}
	return nil
}

// tableAbove returns a refusal if a folder is a partition, or the data, of such a table.
func (l *lister) tableAbove(folder *visit) error {
	for above, name := Split(folder.Path); name == "data" || strings.Contains(name, "="); above, name = Split(above) {
		var entries []Info
		for _, marker := range tableMarkers {
			if info, err := l.system.Stat(l.ctx, Join(above, marker.folder)); err == nil {
				entries = append(entries, info)
			}
		}
		if err := l.tableAt(folder.Name, above, entries); err != nil {
			return err
		}
	}
	return nil
}
