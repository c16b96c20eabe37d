package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/volleysql/volley"
	"github.com/volleysql/volley/storage/files"
)

// fileTable is a name for a file, a glob or a folder.
type fileTable struct{ name, path string }

func addFileTables(connector *volley.Connector, value string) error {
	tables, err := fileTables(value)
	if err != nil {
		return err
	}
	for _, table := range tables {
		if err := connector.CreateFileTable(table.name, table.path); err != nil {
			return err
		}
	}
	return nil
}

// fileTables reads the value of one --data flag.
func fileTables(value string) ([]fileTable, error) {
	info, err := os.Stat(value)
	// A path may hold an equals sign too, as in year=2025.
	if name, path, named := strings.Cut(value, "="); err != nil && named && !strings.ContainsAny(name, `/\`) {
		if name == "" {
			return nil, errors.New("the name before = is empty")
		}
		if _, err := os.Stat(path); err != nil && !isGlob(path) && !files.IsURL(path) {
			return nil, err
		}
		return []fileTable{{name, path}}, nil
	}
	switch {
	case err != nil && isGlob(value):
		return nil, fmt.Errorf("a pattern needs a name for its table, as in --data 'trips=%s'", value)
	case err != nil:
		return nil, err
	case info.IsDir():
		return folderTables(value)
	}
	return []fileTable{{stem(value), value}}, nil
}

func folderTables(folder string) (tables []fileTable, err error) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		name, path := entry.Name(), filepath.Join(folder, entry.Name())
		if strings.HasPrefix(name, ".") || strings.HasPrefix(name, "_") {
			continue
		}
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			tables = append(tables, fileTable{name, path})
		} else if volley.IsDataFile(name) {
			tables = append(tables, fileTable{stem(name), path})
		}
	}
	if len(tables) == 0 {
		return nil, errors.New("the folder holds no data file and no sub-folder")
	}
	return tables, nil
}

// stem is a file's name without its extension, nor that of a compression.
func stem(path string) string {
	name := filepath.Base(path)
	bare := strings.TrimSuffix(name, filepath.Ext(name))
	if !strings.EqualFold(filepath.Ext(name), files.Extension(name)) {
		bare = strings.TrimSuffix(bare, filepath.Ext(bare))
	}
	return bare
}

func isGlob(path string) bool { return strings.ContainsAny(path, "*?[") }
