package volley

import (
	"cmp"

	"github.com/volleysql/volley/sql"
	"github.com/volleysql/volley/storage"
)

// snapshot is the catalog as one statement sees it: a name or a path stands for
// one version however often it is used, and that version stays readable until release.
type snapshot struct {
	db    *database
	named map[string]sql.Relation
	files map[string]*storage.Table
	// err is why the files behind a name could not be opened. The binder only hears that the name is unknown.
	err error
}

// Lookup implements sql.Catalog.
func (s *snapshot) Lookup(name string) (sql.Relation, bool) {
	key := storage.Fold(name)
	if relation, ok := s.named[key]; ok {
		return relation, true
	}
	if !s.db.catalog.Has(name) {
		return sql.Relation{}, false
	}
	entry, err := s.db.catalog.Lookup(name)
	if err != nil {
		s.err = cmp.Or(s.err, err)
		return sql.Relation{}, false
	}
	relation := sql.Relation{Table: entry.Table}
	if entry.Kind == storage.View {
		relation.View = &sql.View{Query: entry.Query, Columns: entry.Columns}
	}
	if s.named == nil {
		s.named = map[string]sql.Relation{}
	}
	s.named[key] = relation
	return relation, true
}

// Open implements sql.Catalog.
func (s *snapshot) Open(path string) (*storage.Table, error) {
	if table := s.files[path]; table != nil {
		return table, nil
	}
	table, err := s.db.files.Open(path)
	if err != nil {
		return nil, err
	}
	if s.files == nil {
		s.files = map[string]*storage.Table{}
	}
	s.files[path] = table
	return table, nil
}

// Names implements sql.Catalog.
func (s *snapshot) Names() (names []string) {
	for _, entry := range s.db.catalog.List() {
		names = append(names, entry.Name)
	}
	return names
}

// chunks lists the chunks of every table that the statement names.
func (s *snapshot) chunks() (chunks []*storage.Chunk) {
	for _, relation := range s.named {
		if relation.Table != nil {
			chunks = append(chunks, relation.Table.Chunks...)
		}
	}
	for _, table := range s.files {
		chunks = append(chunks, table.Chunks...)
	}
	return chunks
}

// move returns a snapshot that takes over s's versions.
func (s *snapshot) move() *snapshot {
	moved := *s
	s.named, s.files = nil, nil
	return &moved
}

func (s *snapshot) release() {
	for _, relation := range s.named {
		relation.Table.Release()
	}
	s.named, s.files = nil, nil
}
