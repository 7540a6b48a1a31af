//go:build unix

package relay

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestALogKeepsTheNewestOutputWithinItsLimit(t *testing.T) {
	path := filepath.Join(t.TempDir(), "job.log")
	l, err := openLog(path)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = l.file.Close() }()
	for _, data := range [][]byte{bytes.Repeat([]byte("a"), logLimit), bytes.Repeat([]byte("b"), logLimit), []byte("newest")} {
		_, _ = l.Write(data)
	}
	newest, _ := os.ReadFile(path)
	older, _ := os.ReadFile(path + ".old")
	if string(newest) != "newest" || len(older) != logLimit || older[0] != 'b' {
		t.Errorf("the log has %d bytes, and the one before %d", len(newest), len(older))
	}
}

func TestOnlyOldLogsArePruned(t *testing.T) {
	store := t.TempDir()
	for name, days := range map[string]int{"old.log": 8, "new.log": 6} {
		path := filepath.Join(store, name)
		if err := os.WriteFile(path, nil, 0o600); err != nil {
			t.Fatal(err)
		}
		_ = os.Chtimes(path, time.Time{}, time.Now().AddDate(0, 0, -days))
	}
	prune(store)
	if left, _ := os.ReadDir(store); len(left) != 1 || left[0].Name() != "new.log" {
		t.Errorf("left: %v", left)
	}
}
