package repl

import (
	"errors"
	"io/fs"
	"os"
	"strconv"
	"strings"
)

const historyLength = 1000

// history holds what was typed, a whole statement to an entry. Its file has a
// quoted entry to a line and is only appended to, so shells can share it.
type history struct {
	path    string // empty when nothing is saved
	entries []string
}

func (h *history) load() error {
	if h.path == "" {
		return nil
	}
	saved, err := os.ReadFile(h.path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for line := range strings.Lines(string(saved)) {
		// A line that a crash cut short is skipped.
		if entry, err := strconv.Unquote(strings.TrimSpace(line)); err == nil {
			h.entries = append(h.entries, entry)
		}
	}
	h.entries = h.entries[max(0, len(h.entries)-historyLength):]
	return err
}

func (h *history) add(entry string) error {
	entry = strings.TrimSpace(entry)
	if entry == "" || len(h.entries) > 0 && entry == h.entries[len(h.entries)-1] {
		return nil
	}
	h.entries = append(h.entries, entry)
	if h.path == "" {
		return nil
	}
	file, err := os.OpenFile(h.path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteString(strconv.Quote(entry) + "\n")
	return errors.Join(err, file.Close())
}
