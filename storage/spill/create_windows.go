package spill

import (
	"crypto/rand"
	"os"
	"path/filepath"

	"golang.org/x/sys/windows"
)

// createUnnamed cannot remove an open file on Windows, so it has the system do so when the file is closed.
func createUnnamed(dir string) (*os.File, error) {
	name := filepath.Join(dir, "volley-spill-"+rand.Text())
	return os.OpenFile(name, os.O_RDWR|os.O_CREATE|os.O_EXCL|windows.O_FILE_FLAG_DELETE_ON_CLOSE, 0o600)
}
