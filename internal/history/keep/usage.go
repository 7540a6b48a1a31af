package keep

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/guard/effect"
)

// usageName is a file that spares most commands a listing of the store. Its first line
// says when that was last pruned. Each later line is the space of some entries, or
// "SIZE NAME" for a kept file that a program may still be writing.
const usageName = ".usage"

func addToUsage(root string, words ...any) {
	if file, err := os.OpenFile(filepath.Join(root, usageName), os.O_WRONLY|os.O_APPEND, 0); err == nil {
		_, _ = fmt.Fprintln(file, words...)
		_ = file.Close()
	}
}

func noteUse(root string, s slot) {
	if s.class != large {
		addToUsage(root, s.used)
	}
}

// watchForGrowth notes the files of an entry that were written just now, as a server's log is.
func watchForGrowth(e *Entry, kept []effect.File) {
	const mostWatched, recently = 4, 10 * time.Minute
	for i, f := range kept[:min(len(kept), mostWatched)] {
		info, err := os.Lstat(e.copyOf(i))
		if err == nil && info.Mode().IsRegular() && f.Fate != effect.Overwritten && time.Since(info.ModTime()) < recently {
			addToUsage(filepath.Dir(e.folder), info.Size(), filepath.Join(filepath.Base(e.folder), strconv.Itoa(i)))
		}
	}
}

// period changes every hour, and with the setting.
func (s *Store) period() string { return fmt.Sprintf("%d/%d", time.Now().Unix()/3600, s.Days) }

func (s *Store) isPruningDue(root string, share int64) bool {
	const mostLines, mostLookedAt = 2000, 32
	text, _ := files.Read(filepath.Join(root, usageName))
	lines := strings.Split(string(text), "\n")
	if lines[0] != s.period() || len(lines) > mostLines {
		return true
	}
	var total int64
	for i, line := range lines[1:] {
		number, name, isWatched := strings.Cut(line, " ")
		size, _ := strconv.ParseInt(number, 10, 64)
		if !isWatched {
			total += size
		} else if i >= len(lines)-mostLookedAt && hasGrown(filepath.Join(root, name), size) {
			return true
		}
	}
	return total > share || files.Shortfall(root) > 0
}

// Used returns about the space that counts towards max_size. It lists the store only if its usage is not noted.
func (s *Store) Used() (used int64) {
	for _, root := range s.Roots() {
		text, err := files.Read(filepath.Join(root, usageName))
		_, sizes, _ := strings.Cut(string(text), "\n")
		for line := range strings.Lines(sizes) {
			size, _ := strconv.ParseInt(strings.TrimSpace(line), 10, 64)
			used += size
		}
		if err == nil {
			continue
		}
		for _, slot := range slotsIn(root) {
			if slot.class != large {
				used += slot.used
			}
		}
	}
	return used
}

// hasGrown overlooks a few more lines.
func hasGrown(path string, size int64) bool {
	const slack = 256 << 10
	info, err := os.Lstat(path)
	return err == nil && info.Mode().IsRegular() && info.Size() > size+slack
}
