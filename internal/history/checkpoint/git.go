package checkpoint

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"time"

	"github.com/agentsh/agentsh/internal/files"
	"github.com/agentsh/agentsh/internal/gitcmd"
	"github.com/agentsh/agentsh/internal/history/gitstate"
	"github.com/agentsh/agentsh/internal/places"
)

// repository asks git about a work tree, but only once the files that hold the answer have changed.
// Without git, or where it fails, every answer is empty.
type repository struct {
	root string
	// notes starts the paths of the files that remember the answers. If it is empty, there are none.
	notes string
	// deadline is zero if there is none.
	deadline time.Time
}

// repositoryOf returns a project's own. Its notes lie beside the project's index on a shelf, which may be "".
func repositoryOf(project Project, sh shelf, deadline time.Time) repository {
	r := repository{root: project.Path, deadline: deadline}
	if sh != "" {
		r.notes = sh.of(project, "git")
	}
	return r
}

// nested returns the repository of a folder in this one.
func (r repository) nested(root string) repository {
	if r.notes != "" && root != r.root {
		r.notes += "-" + KeyOf(strings.TrimPrefix(root, r.root))
	}
	r.root = root
	return r
}

func (s *Store) repositoryOf(project Project) repository {
	return repositoryOf(project, s.indexedShelf(project), time.Time{})
}

// indexedShelf returns the first that has an index of the project, or "".
func (s *Store) indexedShelf(project Project) shelf {
	for _, sh := range s.shelves() {
		if files.Exists(sh.of(project, "index")) {
			return sh
		}
	}
	return ""
}

// Head returns the commit that a project has checked out, or "".
func (s *Store) Head(project Project) string {
	refs, _, _ := s.repositoryOf(project).texts()
	return gitstate.CommitIn(refs)
}

// Tracked returns a test of whether git's index has a path of the project.
func (s *Store) Tracked(project Project) func(path string) bool {
	list, _ := s.repositoryOf(project).tracked()
	return list.Has
}

// tracked also reports whether the deadline has come first.
func (r repository) tracked() (list gitcmd.Tracked, isLate bool) {
	text, isLate := r.recallOfIndex("tracked", func() (string, error) {
		list, err := gitcmd.AskTracked(r.root, r.deadline)
		return string(list), err
	})
	return gitcmd.Tracked(text), isLate
}

// asAdded is what git's index says of a file: the second of its last change, and its size.
type asAdded string

func (a asAdded) matches(n *node) bool {
	return string(a) == fmt.Sprint(uint32(n.changed/1e9), uint32(n.Size))
}

// filesAsAdded is only a hint. git does not promise this format, but its other ways to tell a changed file run filters.
func (r repository) filesAsAdded() map[string]asAdded {
	text, _ := r.recallOfIndex("as-added", r.askAsAdded)
	list := map[string]asAdded{}
	for item := range strings.SplitSeq(text, "\x00") {
		if was, path, isIt := strings.Cut(item, "\t"); isIt {
			list[path] = asAdded(was)
		}
	}
	return list
}

// askAsAdded returns "SECOND SIZE\tPATH\x00" for each. It shortens git's answer as that comes,
// which takes 25 MB for 150,000 files.
func (r repository) askAsAdded() (string, error) {
	answer, fromGit := io.Pipe()
	go func() {
		fromGit.CloseWithError(gitcmd.RunInert(r.root, r.deadline, nil, fromGit, "ls-files", "-z", "--debug"))
	}()
	var text strings.Builder
	for reader := bufio.NewReader(answer); ; {
		path, err := reader.ReadString(0)
		if errors.Is(err, io.EOF) {
			return text.String(), nil
		}
		if err != nil {
			return "", err
		}
		details := ""
		for err == nil && !strings.Contains(details, "size: ") {
			var line string
			line, err = reader.ReadString('\n')
			details += line
		}
		fmt.Fprintf(&text, "%s %s\t%s", between(details, "ctime: ", ":"), between(details, "size: ", "\t"), path)
	}
}

func between(text, before, after string) string {
	_, rest, _ := strings.Cut(text, before)
	part, _, _ := strings.Cut(rest, after)
	return part
}

// recallOfIndex need not look at the shared part of a split index: that is named by its content, in the index.
func (r repository) recallOfIndex(subject string, ask func() (string, error)) (answer string, isLate bool) {
	index, err := statusOf(filepath.Join(places.GitDir(r.root), "index"))
	if err != nil {
		return "", false
	}
	return r.recall(subject, index, ask)
}

// recall returns the answer that was noted when its source had this status, or else asks.
func (r repository) recall(subject string, source status, ask func() (string, error)) (answer string, isLate bool) {
	const largest = 1 << 30
	path, heading := r.notes+"."+subject, fmt.Sprintf("%x\n", source.stamp)
	// A power cut may leave only the start of a note.
	const end = "\nend\n"
	if r.notes != "" {
		note, _ := files.ReadUpTo(path, largest)
		rest, isCurrent := strings.CutPrefix(string(note), heading)
		if answer, isWhole := strings.CutSuffix(rest, end); isCurrent && isWhole {
			return answer, false
		}
	}
	isSettled := source.isSettledAt(time.Now())
	answer, err := ask()
	switch {
	case errors.Is(err, gitcmd.ErrLate):
		return "", true
	case errors.Is(err, gitcmd.ErrMissing):
	case isSettled && r.notes != "":
		_ = files.WriteCache(path, []byte(heading+answer+end))
	}
	return answer, false
}
