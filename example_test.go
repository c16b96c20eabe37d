package volley_test

import (
	"context"
	"database/sql"
	"fmt"

	"github.com/volleysql/volley"
	"github.com/volleysql/volley/vector"
)

func Example() {
	db, err := sql.Open("volley", "?memory_limit=1GB")
	if err != nil {
		panic(err)
	}
	defer db.Close()
	_, err = db.Exec(`CREATE TABLE trips (city TEXT, fare DECIMAL(6,2));
		INSERT INTO trips VALUES ('Oslo', 12.50), ('Lima', 3.20), ('Oslo', 7.25)`)
	if err != nil {
		panic(err)
	}
	var total string
	if err := db.QueryRow("SELECT sum(fare) FROM trips WHERE city = ?", "Oslo").Scan(&total); err != nil {
		panic(err)
	}
	fmt.Println(total)
	// Output: 19.75
}

func ExampleConnector_CreateTable() {
	connector := volley.NewConnector(volley.Config{})
	db := sql.OpenDB(connector)
	defer db.Close()

	schema := vector.Schema{{Name: "part", Type: vector.BigIntType}, {Name: "side", Type: vector.TextType}}
	err := connector.CreateTable(context.Background(), "halves", schema, 3, func(part int, add func(*vector.Batch) error) error {
		return add(&vector.Batch{Len: 2, Cols: []vector.Vector{
			vector.OfUnboundedInts([]int64{int64(part), int64(part)}),
			vector.OfStrings([]string{"left", "right"}),
		}})
	})
	if err != nil {
		panic(err)
	}
	var rows, sum int
	if err := db.QueryRow("SELECT count(*), sum(part) FROM halves WHERE side = 'left'").Scan(&rows, &sum); err != nil {
		panic(err)
	}
	fmt.Println(rows, sum)
	// Output: 3 3
}
