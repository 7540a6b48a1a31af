//go:build unix

package relay

import (
	"os"
	"path/filepath"
	"time"
)

func (n Name) stdout() string  { return string(n) + ".out" }
func (n Name) stderr() string  { return string(n) + ".err" }
func (n Name) control() string { return string(n) + ".flush" }
func (n Name) log() string     { return string(n) + ".log" }

func (n Name) removePipes() {
	for _, path := range []string{n.stdout(), n.stderr(), n.control()} {
		_ = os.Remove(path)
	}
}

// prune removes what earlier jobs have left in the store.
func prune(store string) {
	const keptFor = 7 * 24 * time.Hour
	entries, _ := os.ReadDir(store)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > keptFor {
			_ = os.Remove(filepath.Join(store, entry.Name()))
		}
	}
}
