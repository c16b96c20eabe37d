package parquet

import (
	"io"

	format "github.com/apache/arrow/go/v17/parquet"
	"github.com/apache/arrow/go/v17/parquet/metadata"

	"github.com/volleysql/volley/storage/files"
)

// countDictionaries takes the distinct counts that the first row group lacks from
// the headers of its dictionaries, where those hold every value.
func countDictionaries(file io.ReaderAt, meta *metadata.FileMetaData, fields []field, parts []files.Part) {
	if len(parts) == 0 || meta.RowGroups[0].NumRows == 0 {
		return
	}
	var start [64]byte
	first, _ := parts[0].Source.(*source)
	for i, field := range fields {
		if field.refusal != "" || field.root.Kind != leafNode || parts[0].Distinct[i] > 0 {
			continue
		}
		pages := meta.RowGroups[0].Columns[field.root.First].MetaData.EncodingStats
		complete := len(pages) > 0
		for _, page := range pages {
			complete = complete && (pageKind(page.PageType) == dictionaryPage || usesDictionary(format.Encoding(page.Encoding)))
		}
		if !complete {
			continue
		}
		n, _ := file.ReadAt(start[:], first.Extents[field.root.First].Offset) // a failure costs only the estimate
		if header, _, err := readPageHeader(start[:n]); err == nil && header.kind == dictionaryPage {
			parts[0].Distinct[i] = int64(min(header.values, first.Rows))
		}
	}
}
