package toolenv

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/agentsh/agentsh/internal/detect/proc"
	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/places"
)

// How long a file lasts. A person gets fresh tokens with each new terminal, and an agent should
// not keep stale ones for days. Nothing shows when a hidden run ends, so its files go sooner.
const (
	visibleLifetime = 8 * time.Hour
	hiddenLifetime  = time.Hour
)

// namePattern is that of a file in a store: its run's pid and start, and a hash.
const namePattern = "%d-%d-%s"

// shelf is the part of a tool's store that belongs to one run.
type shelf struct {
	dirs places.Dirs
	root string
	run  Run
}

func shelfFor(dirs places.Dirs, tool string, run Run) (shelf, error) {
	s := shelf{dirs: dirs, run: run}
	err := dirs.WriteInStore(tool, func(root string) error {
		if !files.MayWrite(root) {
			return fs.ErrPermission
		}
		s.root = root
		return nil
	})
	return s, err
}

func digest(parts ...any) [sha256.Size]byte {
	return sha256.Sum256(fmt.Appendf(nil, "%#v", parts))
}

func (s shelf) path(subject any) string {
	sum := digest("name", s.run, subject)
	return filepath.Join(s.root, fmt.Sprintf(namePattern, s.run.PID, s.run.Start, hex.EncodeToString(sum[:12])))
}

// entry is a private file, since it may hold secrets. key is a hash of all that it holds for.
type entry struct {
	path     string
	key      [sha256.Size]byte
	lifetime time.Duration
}

// entry returns the one about a subject. It opens only while the stamps are the same.
func (s shelf) entry(subject any, stamps ...uint64) entry {
	return entry{s.path(subject), digest("key", s.run, subject, stamps), lifetimeOf(s.run)}
}

func lifetimeOf(run Run) time.Duration {
	if run.isVisible() {
		return visibleLifetime
	}
	return hiddenLifetime
}

func isOlder(path string, lifetime time.Duration) bool {
	info, err := os.Stat(path)
	return err != nil || time.Since(info.ModTime()).Abs() > lifetime
}

// read finds nothing in a file that was written under another key.
func (e entry) read(value any) (found bool) {
	text, err := files.ReadCache(e.path)
	if err != nil || isOlder(e.path, e.lifetime) {
		return false
	}
	text, hasKey := bytes.CutPrefix(text, e.key[:])
	return hasKey && json.Unmarshal(text, value) == nil
}

// write may fail, and the tool is then asked again.
func (e entry) write(value any) {
	if text, err := json.Marshal(value); err == nil {
		_ = files.WriteCache(e.path, append(e.key[:], text...))
	}
}

func (e entry) remove() { _ = os.Remove(e.path) }

// waitForTurn returns at once on a file system that has no locks.
func waitForTurn(ctx context.Context, path string) (release func()) {
	lock := flock.New(path)
	_, _ = lock.TryLockContext(ctx, 10*time.Millisecond)
	return func() { _ = lock.Close() }
}

func (s shelf) sweep() { sweep(s.dirs, s.run.isVisible()) }

// Sweep removes what was stored for runs that have ended.
func Sweep(dirs places.Dirs) { sweep(dirs, true) }

// sweep goes by age alone if it cannot see the processes outside a sandbox.
func sweep(dirs places.Dirs, seesProcesses bool) {
	for _, tool := range []string{"direnv", "mise"} {
		roots, _ := dirs.Stores(tool)
		for _, root := range roots {
			entries, _ := os.ReadDir(root)
			for _, entry := range entries {
				if path := filepath.Join(root, entry.Name()); isLeftOver(path, seesProcesses) {
					_ = os.Remove(path)
				}
			}
		}
	}
}

func isLeftOver(path string, seesProcesses bool) bool {
	var run Run
	_, err := fmt.Sscanf(filepath.Base(path), namePattern, &run.PID, &run.Start, new(string))
	switch {
	case err != nil:
		// Another command may be writing it under a temporary name.
		return isOlder(path, time.Minute)
	case isOlder(path, lifetimeOf(run)):
		return true
	case !run.isVisible() || !seesProcesses:
		return false
	}
	start, err := proc.StartOf(run.PID)
	return err != nil || start != run.Start
}
