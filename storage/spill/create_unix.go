//go:build !windows

package spill

import "os"

func createUnnamed(dir string) (*os.File, error) {
	f, err := os.CreateTemp(dir, "volley-spill-")
	if err != nil {
		return nil, err
	}
	if err := os.Remove(f.Name()); err != nil {
		_ = f.Close()
		return nil, err
	}
	return f, nil
}
