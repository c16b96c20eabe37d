package dataset_test

import (
	"context"
	"database/sql"
	"fmt"
	"log"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"
	"github.com/apache/arrow/go/v17/arrow/memory"

	"github.com/volleysql/volley"
	"github.com/volleysql/volley/cluster"
	"github.com/volleysql/volley/dataset"
)

var wordSchema = arrow.NewSchema([]arrow.Field{{Name: "word", Type: arrow.BinaryTypes.String}}, nil)

// splitWords emits the words of each line that have at least so many bytes.
var splitWords = dataset.Register("splitWords", dataset.Deterministic, func(_ context.Context, shortest int, p *dataset.Partition) error {
	out := array.NewRecordBuilder(memory.DefaultAllocator, wordSchema)
	for record := range p.Records() {
		lines := record.Column(0).(*array.String)
		for i := range lines.Len() {
			for word := range strings.FieldsSeq(lines.Value(i)) {
				if len(word) >= shortest {
					out.Field(0).(*array.StringBuilder).Append(word)
				}
			}
		}
		if err := p.Emit(out.NewRecord()); err != nil {
			return err
		}
	}
	return nil
})

// A program that is its own executors begins like this, in main.
func TestMain(m *testing.M) {
	if cluster.IsChild() {
		check(cluster.RunExecutor(context.Background(), cluster.ExecutorConfig{Slots: 1}))
		return
	}
	os.Exit(m.Run())
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// A Go function turns lines into words, and SQL counts them.
func Example() {
	ctx := context.Background()
	connector := volley.NewConnector(volley.Config{})
	db := sql.OpenDB(connector)
	defer db.Close()
	session := dataset.NewSession(connector)
	defer session.Close()

	lines, err := session.Query("SELECT 'a stage ends at a shuffle' UNION ALL SELECT 'a shuffle starts the next stage at a shuffle'")
	check(err)
	check(lines.MapPartitions(wordSchema, splitWords.With(2)).CreateTable(ctx, "words"))

	var word string
	var times int
	check(db.QueryRow("SELECT word, count(*) FROM words GROUP BY 1 ORDER BY 2 DESC LIMIT 1").Scan(&word, &times))
	fmt.Println(word, times)
	// Output: shuffle 3
}

// The same function runs in two more copies of this program.
func Example_onExecutors() {
	ctx := context.Background()
	driver, err := cluster.Listen(cluster.Config{Token: "only for this example"})
	check(err)
	connector := volley.NewConnector(volley.Config{Cluster: driver})
	defer connector.Close()
	program, err := os.Executable()
	check(err)
	check(driver.Spawn(ctx, exec.Command(program), exec.Command(program)))
	session := dataset.NewSession(connector)
	defer session.Close()

	record, _, err := array.RecordFromJSON(memory.DefaultAllocator, wordSchema, strings.NewReader(`[{"word": "to be or"}, {"word": "not to be"}]`))
	check(err)
	lines, err := session.FromRecords(ctx, wordSchema, record)
	check(err)
	words := lines.MapPartitions(wordSchema, splitWords.With(1)).Repartition(4, "word").Cache()
	n, err := words.Union(words).Count(ctx)
	check(err)
	fmt.Println(n, "words on", len(driver.Executors()), "executors")
	// Output: 12 words on 2 executors
}
