package measure

import (
	"strconv"
	"strings"
)

// Entry is one or more statements that are timed together.
type Entry struct{ Name, SQL string }

// Entries reads a script in which a line "-- name" begins each entry. It puts a number, from 1, before each name.
func Entries(script string) (entries []Entry) {
	for i, text := range strings.Split("\n"+script, "\n-- ")[1:] {
		name, statements, _ := strings.Cut(text, "\n")
		entries = append(entries, Entry{Name: strconv.Itoa(i+1) + " " + strings.TrimSpace(name), SQL: statements})
	}
	return entries
}
