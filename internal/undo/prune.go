package undo

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/agentsh/agentsh/internal/files"
)

const (
	buildingPrefix = ".building-"
	removingPrefix = ".removing-"
	// usageName is a file that spares most commands a listing of the store. Its first
	// line says when that was last pruned, and each later line the space of some entries.
	usageName = ".usage"

	blockSize = 4096
	day       = 24 * time.Hour
)

func noteUse(root string, used int64) {
	if file, err := os.OpenFile(filepath.Join(root, usageName), os.O_WRONLY|os.O_APPEND, 0); err == nil {
		_, _ = fmt.Fprintln(file, used)
		_ = file.Close()
	}
}

// period changes every hour, and with the setting.
func (s *Store) period() string { return fmt.Sprintf("%d/%d", time.Now().Unix()/3600, s.Days) }

func (s *Store) pruneIfDue(root string) {
	const mostLines = 1000
	text, _ := files.Read(filepath.Join(root, usageName))
	lines, total := strings.Fields(string(text)), int64(0)
	for _, line := range lines {
		used, _ := strconv.ParseInt(line, 10, 64)
		total += used
	}
	if len(lines) == 0 || lines[0] != s.period() || len(lines) > mostLines || total > s.MaxSize || shortOfSpace(root, 0) {
		s.prune(root)
	}
}

// Prune deletes the entries that are too old, or too many.
func (s *Store) Prune() {
	for _, root := range s.Roots() {
		s.prune(root)
	}
}

func (s *Store) prune(root string) {
	list, total := slots(root), int64(0)
	for _, slot := range list {
		total += slot.used
	}
	// Going a little below the limit spares the next commands this work.
	limit := s.MaxSize
	if total > limit {
		limit -= limit / 20
	}
	// Dropping small entries would cure no shortage, and only lose them.
	const worthFreeing = 1 << 20
	for i := len(list) - 1; i >= 0; i-- {
		old := time.Since(list[i].time) > time.Duration(s.Days)*day
		crowded := i > 0 && (total > limit || list[i].used >= worthFreeing && shortOfSpace(root, 0))
		if (old || crowded) && list[i].remove() == nil {
			total -= list[i].used
		}
	}
	// What a process left that was killed, and approvals that were never used.
	entries, _ := os.ReadDir(root)
	for _, entry := range entries {
		abandoned := strings.HasPrefix(entry.Name(), removingPrefix)
		if strings.HasPrefix(entry.Name(), buildingPrefix) || strings.HasPrefix(entry.Name(), approvalPrefix) {
			info, err := entry.Info()
			abandoned = err == nil && time.Since(info.ModTime()) > time.Hour
		}
		if abandoned {
			removeTree(filepath.Join(root, entry.Name()))
		}
	}
	_ = files.WriteCache(filepath.Join(root, usageName), fmt.Appendln(nil, s.period(), total))
}

// shortOfSpace reports whether the file system would have under a twentieth free,
// or under 1 GB if that is less, with so many more bytes on it.
func shortOfSpace(dir string, more int64) bool {
	free, total, err := files.Space(dir)
	return err == nil && free-more < min(total/20, 1e9)
}

// remove first takes the entry out of sight, so that nobody finds half of it.
func (s slot) remove() error {
	hidden := filepath.Join(filepath.Dir(s.folder), removingPrefix+s.id)
	if err := os.Rename(s.folder, hidden); err != nil {
		return err
	}
	removeTree(hidden)
	return nil
}

// removeTree also gets past kept folders that are read-only.
func removeTree(dir string) {
	if os.RemoveAll(dir) == nil {
		return
	}
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	_ = os.RemoveAll(dir)
}
