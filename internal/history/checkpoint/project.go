package checkpoint

import (
	"crypto/sha256"
	"encoding/hex"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/agentsh/agentsh/internal/files"
)

// Project is a folder that has steps, or is to get some. Package history decides which that is.
type Project struct {
	Path string
	// Key names its files in the store, and outlasts a change of Path.
	Key string
}

// KeyOf returns the key for a text that identifies a project.
func KeyOf(identity string) string {
	sum := sha256.Sum256([]byte(identity))
	return hex.EncodeToString(sum[:8])
}

func (sh shelf) projects() (list []Project) {
	entries, _ := os.ReadDir(sh.path("projects"))
	for _, entry := range entries {
		if root, err := files.Read(sh.path("projects", entry.Name(), "root")); err == nil && filepath.IsAbs(string(root)) {
			list = append(list, Project{string(root), entry.Name()})
		}
	}
	return list
}

// Projects returns all that have been recorded, each at its last known path.
func (s *Store) Projects() (list []Project) {
	for _, sh := range s.shelves() {
		for _, project := range sh.projects() {
			if !slices.ContainsFunc(list, func(other Project) bool { return other.Key == project.Key }) {
				list = append(list, project)
			}
		}
	}
	return list
}

// Has reports whether a project has been recorded.
func (s *Store) Has(project Project) bool {
	return slices.ContainsFunc(s.shelves(), func(sh shelf) bool { return files.Exists(sh.of(project, "steps")) })
}

// Rekey gives the steps of one key to another that has none. Where the store cannot be written, they stay.
func (s *Store) Rekey(from, to Project) {
	for _, sh := range s.shelves() {
		_ = os.Rename(sh.of(from, ""), sh.of(to, ""))
	}
}

// NotePath remembers where a recorded project is now.
func (s *Store) NotePath(project Project) {
	for _, sh := range s.shelves() {
		if files.Exists(sh.of(project, "root")) {
			_ = sh.notePath(project)
		}
	}
}

func (sh shelf) notePath(project Project) error {
	was, _ := files.Read(sh.of(project, "root"))
	if string(was) == project.Path {
		return nil
	}
	if len(was) > 0 && files.Fold(string(was)) != files.Fold(project.Path) {
		line := strconv.Quote(string(was)) + " " + newestTime(sh.log(project)).Format(time.RFC3339Nano)
		_ = appendLine(sh.of(project, "was"), []byte(line))
	}
	return files.WriteCache(sh.of(project, "root"), []byte(project.Path))
}

// EarlierPaths returns those that a project had before it was renamed.
func (s *Store) EarlierPaths(project Project) (paths []string) {
	for line := range strings.Lines(s.readNote(project, "was")) {
		if path, _ := parseEarlierPath(line); path != "" && path != project.Path {
			paths = append(paths, path)
		}
	}
	return paths
}

// LastSeenAt returns the time of a project's last checkpoint at a path, or zero if that is not known.
func (s *Store) LastSeenAt(project Project, path string) (last time.Time) {
	if path == project.Path {
		return newestTime(s.Steps(project))
	}
	for line := range strings.Lines(s.readNote(project, "was")) {
		if earlier, until := parseEarlierPath(line); earlier == path {
			last = until
		}
	}
	return last
}

// parseEarlierPath reads a line of the file was: a quoted path, and then a time, which may lack.
func parseEarlierPath(line string) (path string, until time.Time) {
	quoted, _ := strconv.QuotedPrefix(line)
	path, _ = strconv.Unquote(quoted)
	until, _ = time.Parse(time.RFC3339Nano, strings.TrimSpace(line[len(quoted):]))
	return path, until
}

func newestTime(steps iter.Seq[*Step]) time.Time {
	for step := range steps {
		if !step.IsDamaged {
			return step.Time
		}
	}
	return time.Time{}
}

// NoteRepository remembers the checkout of which a project is a linked worktree.
func (s *Store) NoteRepository(project Project, checkout string) {
	if s.RepositoryOf(project) == checkout {
		return
	}
	if sh, err := s.writable(project); err == nil {
		_ = files.WriteCache(sh.of(project, "repository"), []byte(checkout))
	}
}

// RepositoryOf returns what NoteRepository has been told, or "".
func (s *Store) RepositoryOf(project Project) string { return s.readNote(project, "repository") }

func (s *Store) readNote(project Project, name string) string {
	for _, sh := range s.shelves() {
		if text, err := files.Read(sh.of(project, name)); err == nil {
			return string(text)
		}
	}
	return ""
}
